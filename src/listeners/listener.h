/* What an engine says about its native code, and the interface of whoever listens. Linux x86-64. */
#ifndef SPN_LISTENER_H
#define SPN_LISTENER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPN_MAX_UNWIND_RULES 64
#define SPN_MAX_MESSAGE 1024

/* A source function whose code is in a native one: that function itself, or an inlined call. */
typedef struct spn_frame {
    const char *name;
    const char *file;
    uint32_t defined_line;
    uint32_t parent;    /* the index of the caller, which comes earlier; unused in the first */
    uint32_t call_line; /* in the caller */
} spn_frame;

/* It holds from its offset to the next one's, or to the end of the code. */
typedef struct spn_line {
    uint32_t offset;
    uint32_t frame;
    uint32_t line;
} spn_line;

typedef struct spn_unwind {
    /* DWARF call frame instructions, from the state just after a call. */
    uint8_t rules[SPN_MAX_UNWIND_RULES];
    size_t size;
    size_t prologue_size;
} spn_unwind;

/* Everything here is borrowed for one call. Texts have no control characters. */
typedef struct spn_code {
    const char *symbol;
    const uint8_t *start;
    size_t size;
    const spn_frame *frames;
    size_t frame_count;    /* 0 for code with no source */
    const spn_line *lines; /* by rising offset, from 0 */
    size_t line_count;     /* 0 only if `frame_count` is */
    spn_unwind unwind;
    /* It is in a file that names its functions and cannot unwind them. It has no source. */
    bool is_in_a_file;
} spn_code;

/* What went wrong, and what the user can do about it. */
typedef struct spn_problem {
    char text[SPN_MAX_MESSAGE];
} spn_problem;

/* Calls never overlap, though they may come from any thread. */
typedef struct spn_listener {
    const char *name;
    /* `folder` is for those that write a file. Whatever fails returns false. */
    bool (*open)(void **state, const char *folder, spn_problem *problem);
    /* May leave a note for `code_freed`. After a failure, no more code is loaded. */
    bool (*code_loaded)(void *state, const spn_code *code, void **note, spn_problem *problem);
    /* Null if the tool cannot be told. */
    void (*code_freed)(void *state, const uint8_t *start, void *note);
    /* Code that is still loaded is not freed first, since it may still run. May be null. */
    void (*close)(void *state);
    /* Whether it hears of code that `is_in_a_file`, which most tools take for one function. */
    bool wants_code_in_files;
} spn_listener;

extern const spn_listener spn_perf_map_listener;
extern const spn_listener spn_jitdump_listener;
extern const spn_listener spn_gdb_listener;
extern const spn_listener spn_vtune_listener;
extern const spn_listener spn_oprofile_listener;

/* Null if there is none of that name. */
const spn_listener *spn_listener_named(const char *name);

/* Describes a problem, and returns false. */
__attribute__((format(printf, 2, 3))) bool spn_fail(spn_problem *problem, const char *format, ...);

/* Where the line at `index` stops holding. */
static inline uint32_t spn_line_end(const spn_code *code, size_t index) {
    return index + 1 < code->line_count ? code->lines[index + 1].offset : (uint32_t)code->size;
}

#endif

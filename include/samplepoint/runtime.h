/*
 * What a language runtime calls so that it can be sampled. Every moment belongs to one of two
 * kinds of work:
 *
 *   Metered work, such as bytecode and quick builtins, pays for itself in fuel. When the fuel runs
 *   out, the sampler looks at the clock, and blames the running stack if a sample is due.
 *
 *   Timed work, such as I/O, the collector and calls to the host, is bracketed by a pair of calls
 *   that look at the clock. Time outside any LMF record is timed too, and shows as [idle].
 *
 * Fuel only decides when to look; the clock alone decides when to record. Any call in this header
 * may walk the stack and run a sink, so make it only where the guest's frames are consistent.
 */
#ifndef SAMPLEPOINT_RUNTIME_H
#define SAMPLEPOINT_RUNTIME_H

#include "base.h"

/* ---- Describing stacks ---------------------------------------------------------------------- */

/*
 * Lines and columns count from 1, and 0 is unknown. A column counts bytes of UTF-8 from the start
 * of its line, leaving out a BOM, since a lexer has that for free. Source maps count UTF-16 units:
 * the two agree on ASCII, and otherwise a tool converts with the text that `source_hash` names.
 */

typedef struct sp_frame {
    uint64_t id;          /* equal ids mean equal descriptions, for ever: see sp_frame_id */
    const void *function; /* yours; given back to the callbacks during this sample only */
    const void *position; /* yours; given back to `line` and `column` */
} sp_frame;

/* The values are part of the trace format. */
typedef enum sp_tier {
    SP_TIER_INTERPRETER = 0,
    SP_TIER_COMPILED = 1
} sp_tier;

/* The strings need no terminator and may hold any bytes. The sampler copies them at once. */
typedef struct sp_function_info {
    const char *name; /* cut after 256 bytes */
    size_t name_size;
    const char *chunk; /* null for a builtin or host function; the last 512 bytes are kept */
    size_t chunk_size;
    uint32_t first_line;
    uint32_t last_line;
    sp_tier tier;          /* one function has a different id in each tier */
    uint32_t first_column; /* where the definition starts: it tells apart those on one line */
    uint64_t source_hash;  /* of the whole chunk's text, from sp_source_hash; 0 is unknown */
} sp_function_info;

typedef struct sp_walk sp_walk;

/* The part of one guest thread's stack that lies between two LMF records. */
typedef struct sp_stack_segment {
    const void *thread;
    const void *top;      /* the innermost frame, or null for the thread's current one */
    const void *position; /* where `top` is, or null when the frame itself knows */
    const void *base;     /* the frame below the outermost one */
} sp_stack_segment;

/* One static instance for each runtime. The callbacks must not change or allocate guest state. */
typedef struct sp_runtime {
    const char *name;
    /* Calls sp_walk_add for each frame of the segment, innermost first. */
    void (*walk)(sp_walk *walk, const sp_stack_segment *segment);
    /* Fills in the zeroed `info`. Called inside sp_walk_add, when a session first meets an id. */
    void (*describe)(const void *function, sp_function_info *info);
    /* The line that the frame is at, or 0. May be null. Not called for builtins. */
    uint32_t (*line)(const sp_frame *frame);
    /* The bytes in use by an open instance: see sp_instance_opened. May be null. */
    size_t (*heap_size)(const void *instance);
    bool has_compiler; /* whether it calls sp_compiled, and has frames of SP_TIER_COMPILED */
    /* The column that the frame is at, or 0. May be null. Called only right after `line`. */
    uint32_t (*column)(const sp_frame *frame);
    /* For finding leaks: see heap.h. May be null, and needs `heap_size`. */
    const struct sp_heap_walker *heap_walker;
} sp_runtime;

SP_API void sp_walk_add(sp_walk *walk, const sp_frame *frame);

/* Mixes bytes into an id. Start from 0, and mix in all that `describe` reports. */
SP_API uint64_t sp_frame_id(uint64_t id, const void *bytes, size_t size);

/*
 * Hashes a chunk's text, so that a tool can tell whether a file is the one that ran. It ignores a
 * BOM, the text of a first line that starts with #, and whether lines end in LF, CR LF or CR.
 * Start from `= {0}`, and add the text in pieces of any size. The fields are private.
 */
typedef struct sp_source_hasher {
    uint64_t hash;
    uint8_t stage;
    bool follows_return;
} sp_source_hasher;

SP_API void sp_source_hasher_add(sp_source_hasher *hasher, const void *bytes, size_t size);

/* The hash of the text so far. It is 0 only without SAMPLEPOINT_PERF. */
SP_API uint64_t sp_source_hash(const sp_source_hasher *hasher);

/* ---- The LMF chain -------------------------------------------------------------------------- */

/* A last-managed-frame record. It lives on the C stack, and only these functions write to it. */
typedef struct sp_lmf {
    struct sp_lmf *previous;
    const sp_runtime *runtime;
    const void *thread;
    const void *frame;
    const void *position;
    const char *label;
} sp_lmf;

/*
 * Starts metered work: the frames that `thread` pushes above `frame` are now running. Push one on
 * entry from the host and on resuming a coroutine. A hook's slow path pushes one whose `position`
 * says exactly where `frame` is; everywhere else `position` is null. `thread` and `frame`
 * are never null: give a thread that has no frames any other fixed pointer.
 */
SP_API void sp_lmf_push_guest(sp_lmf *record, const sp_runtime *runtime, const void *thread,
                              const void *frame, const void *position);

#define SP_LABEL_GC "[gc]"
#define SP_LABEL_COMPILE "[compile]"
#define SP_LABEL_MARSHAL "[marshal]" /* values being copied between the host and the guest */

/* Starts timed work. It shows as a frame named `label`, or if that is null as its caller. */
SP_API void sp_lmf_push_timed(sp_lmf *record, const char *label);

/* Ends the work that `record` started. */
SP_API void sp_lmf_pop(sp_lmf *record);

/* The newest record. Save it at a setjmp. */
static inline sp_lmf *sp_lmf_newest(void);

/* Drops every record newer than `saved`. Call it before a longjmp, while they are still alive. */
SP_API void sp_lmf_unwind(sp_lmf *saved);

/* Whether the newest record is a guest record of `thread`, which then needs no other. */
static inline bool sp_lmf_is_running(const void *thread);

/* ---- Fuel ----------------------------------------------------------------------------------- */

/*
 * Pays for work that the current frame has just done, and records a sample if one is due. One unit
 * is roughly a nanosecond, and `cost` is from 0 to 2^30.
 */
static inline void sp_fuel_spend(int32_t cost);

/*
 * Only pays, so it may be called anywhere, and returns whether the fuel has run out. A hook that
 * knows its position better than its frame does then calls sp_should_record_sample, and if that
 * says yes, pushes a record with the position, calls sp_record_sample and pops the record.
 */
static inline bool sp_fuel_debit(int32_t cost);

/* Looks at the clock and refills the fuel. */
SP_API bool sp_should_record_sample(void);

/* Blames the current stack for the time that sp_should_record_sample found due. */
SP_API void sp_record_sample(void);

/*
 * Times the work from here to the next spend, even of 0, which must come while the same frame is
 * on top. It suits work of over a few microseconds that has no single place to pop a record.
 */
SP_API void sp_time_until_spend(void);

/* ---- The heap ------------------------------------------------------------------------------- */

/* The current frame has allocated, or grown something by, `size` bytes. `type` is copied. */
static inline void sp_allocated(size_t size, const char *type);

/* The collector has finished a cycle of some `kind`, such as "minor", that left `heap_size`. */
SP_API void sp_collected(const char *kind, size_t heap_size);

/* ---- For counters. These never walk the stack or run a sink. -------------------------------- */

/* One interpreter of `runtime` now exists. Its heap counts until sp_instance_closes. */
SP_API void sp_instance_opened(const sp_runtime *runtime, const void *instance);

/* Call it before the instance is freed. It does nothing for one that is not open. */
SP_API void sp_instance_closes(const void *instance);

/* A function has been compiled to generated code for the first time. */
SP_API void sp_compiled(void);

#ifdef SAMPLEPOINT_PERF
#include "on/runtime.h"
#else
#include "off/runtime.h"
#endif

#endif

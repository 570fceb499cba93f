/*
 * Tiny, a stack language that exists to be profiled.
 *
 *     : square dup * ;             defines a word
 *     10 times i square print end  loops, with i counting from 0
 *
 * The other operators are + mod and drop. A program starts at the word `main`.
 */
#ifndef TINY_H
#define TINY_H

#include <samplepoint/runtime.h>

enum {
    MAX_NAME = 32,
    MAX_CODE = 256,
    MAX_WORDS = 64,
    MAX_DEPTH = 64
};

typedef enum opcode {
    OP_ADD,
    OP_MULTIPLY,
    OP_MODULO,
    OP_DUPLICATE,
    OP_DROP,
    OP_INDEX,
    OP_PRINT,
    OP_TIMES, /* the operand is the length of the loop */
    OP_END,   /* likewise */
    OP_RETURN,
    OP_NUMBER,
    OP_CALL /* the operand is the word's index */
} opcode;

typedef struct instruction {
    opcode opcode;
    uint32_t operand;
    uint32_t line;
} instruction;

typedef struct word {
    char name[MAX_NAME];
    const char *file;
    uint32_t first_line;
    uint32_t last_line;
    uint64_t id;
    instruction code[MAX_CODE];
    uint32_t size;
} word;

typedef struct program {
    word words[MAX_WORDS];
    uint32_t word_count;
} program;

typedef struct call_frame {
    const word *word;
    const instruction *current;
    const struct call_frame *caller;
} call_frame;

typedef struct loop {
    uint32_t index;
    uint32_t count;
} loop;

typedef struct machine {
    const program *program;
    const call_frame *frame; /* the innermost, or null */
    uint32_t values[MAX_DEPTH];
    size_t value_count;
    loop loops[MAX_DEPTH];
    size_t loop_count;
} machine;

/* main.c */
_Noreturn void tiny_fail(const char *file, uint32_t line, const char *message);

/* compile.c */
void tiny_compile(program *program, const char *path);
const word *tiny_find_word(const program *program, const char *name);

/* run.c */
void tiny_run(machine *machine, const word *word);

/* frames.c */
extern const sp_runtime tiny_runtime;
uint64_t tiny_word_id(const word *word);

#endif

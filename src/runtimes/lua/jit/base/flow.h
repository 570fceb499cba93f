/*
 * The control flow of one function, shaped for wasm: loops that nest, and jumps forward.
 *
 * Wasm cannot jump into the middle of a loop. A `goto` that does is left to the interpreter.
 */
#ifndef SPL_FLOW_H
#define SPL_FLOW_H

#include <stdbool.h>

#include "lobject.h"

/* As a loop: the function's own level. */
#define SPL_OUTSIDE (-1)
#define SPL_NO_JUMP (-1)

typedef struct spl_flow_point {
    int loop;        /* the head of the innermost loop around this point, other than its own */
    int loop_end;    /* for the head of a loop, its last instruction; else SPL_OUTSIDE */
    bool is_landing; /* a jump from before it lands here */
} spl_flow_point;

typedef struct spl_flow {
    int size;
    bool has_loops;
    spl_flow_point *points; /* one for each instruction */
} spl_flow;

typedef enum spl_flow_result {
    SPL_FLOW_OK,
    SPL_FLOW_NO_MEMORY,
    SPL_FLOW_MALFORMED /* a precompiled chunk that Lua's compiler did not make */
} spl_flow_result;

bool spl_is_well_formed(const Proto *proto);

spl_flow_result spl_flow_build(spl_flow *flow, const Proto *proto);
void spl_flow_free(spl_flow *flow);

/* How many instructions form one with that at `pc`: a test has its jump, arithmetic its MMBIN. */
int spl_width_at(const Proto *proto, int pc);

/* Where the instruction at `pc` may go besides onwards, or SPL_NO_JUMP. */
int spl_jump_at(const Proto *proto, int pc);

bool spl_falls_through(Instruction instruction);

static inline bool spl_flow_enters_loop(const spl_flow *flow, int source, int target) {
    return flow->points[target].loop > source;
}

static inline bool spl_flow_is_loop(const spl_flow *flow, int pc) {
    return flow->points[pc].loop_end != SPL_OUTSIDE;
}

#endif

/*
 * The control flow of one function, shaped for wasm: loops that nest, and jumps forward.
 *
 * Wasm cannot jump into the middle of a loop, which `goto` and entering a running loop from the
 * interpreter both need. Such a jump goes to the loop's head, which passes it on inwards.
 */
#ifndef SPL_FLOW_H
#define SPL_FLOW_H

#include <stdbool.h>

#include "lobject.h"

/* As a loop: the function's own level. As the source of a jump: the function's entry. */
#define SPL_OUTSIDE (-1)
#define SPL_NO_JUMP (-1)

typedef struct spl_flow_point {
    int loop;        /* the head of the innermost loop around this point, other than its own */
    int loop_end;    /* for the head of a loop, its last instruction; else SPL_OUTSIDE */
    bool has_label;  /* a jump from before it lands here */
    bool is_entered; /* a jump lands here that has to be passed on, or that is an entry */
} spl_flow_point;

typedef struct spl_flow {
    int size;
    spl_flow_point *points; /* one for each instruction */
} spl_flow;

typedef enum spl_flow_result {
    SPL_FLOW_OK,
    SPL_FLOW_NO_MEMORY,
    SPL_FLOW_MALFORMED /* a precompiled chunk that Lua's compiler did not make */
} spl_flow_result;

spl_flow_result spl_flow_build(spl_flow *flow, const Proto *proto);
void spl_flow_free(spl_flow *flow);

/* How many instructions form one with that at `pc`: a test has its jump, arithmetic its MMBIN. */
int spl_width_at(const Proto *proto, int pc);

/* Where the instruction at `pc` may go besides onwards, or SPL_NO_JUMP. */
int spl_jump_at(const Proto *proto, int pc);

/* Where a jump forward must go first: `target`, or the head of the outermost loop in its way. */
int spl_flow_first_hop(const spl_flow *flow, int source, int target);

static inline bool spl_flow_is_loop(const spl_flow *flow, int pc) {
    return flow->points[pc].loop_end != SPL_OUTSIDE;
}

#endif

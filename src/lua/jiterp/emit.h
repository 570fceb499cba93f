/* Turns one Lua function into the body of one wasm function, a spl_compiled_code. */
#ifndef SPL_EMIT_H
#define SPL_EMIT_H

#include "emitter.h"

#define SPL_NO_CODE UINT32_MAX

/*
 * `wasm_offsets` gets, for each instruction, where its code begins in the body, or SPL_NO_CODE if
 * it is part of the one before. Running out of memory shows in `body`.
 */
void spl_emit_function(const global_State *lua, const Proto *proto, const spl_flow *flow,
                       spl_wasm *body, uint32_t *wasm_offsets);

/* ---- Between the emit_*.c files. Each emits the current instruction unless it says more. ---- */

/* emit_control.c */
void emit_entries(spl_emitter *emitter);
void emit_labels_before(spl_emitter *emitter);
void emit_loop_ends_before(spl_emitter *emitter, int next_pc);
void emit_blocks_of(spl_emitter *emitter, int loop);
void emit_hand_back(spl_emitter *emitter);
void emit_load_base(spl_emitter *emitter);
/* Pays for the run up to here, and `extra_cost`: the enter and leave hooks. */
void emit_end_of_run(spl_emitter *emitter, int extra_cost);
/* Takes the instruction's jump, always or if the i32 on top is not 0: the samplepoint. */
void emit_jump(spl_emitter *emitter);
void emit_jump_if(spl_emitter *emitter);

/* emit_operators.c */
void emit_arithmetic(spl_emitter *emitter);
void emit_negation(spl_emitter *emitter);
void emit_not(spl_emitter *emitter);

/* emit_tests.c */
void emit_comparison(spl_emitter *emitter);
void emit_truth_test(spl_emitter *emitter);

/* emit_tables.c */
void emit_get_field(spl_emitter *emitter);
void emit_get_indexed(spl_emitter *emitter);
void emit_get_method(spl_emitter *emitter);
void emit_set_field(spl_emitter *emitter);
void emit_set_indexed(spl_emitter *emitter);
void emit_set_upvalue(spl_emitter *emitter);

/* emit_loops.c */
void emit_for_prepare(spl_emitter *emitter);
void emit_for_loop(spl_emitter *emitter);
void emit_iterator_prepare(spl_emitter *emitter);
void emit_iterator_loop(spl_emitter *emitter);

/* emit_calls.c */
void emit_call(spl_emitter *emitter);
void emit_tail_call(spl_emitter *emitter);
void emit_return(spl_emitter *emitter);

#endif

/* Turns a plan into the body of one wasm function, a spl_compiled_code. */
#ifndef SPL_EMIT_H
#define SPL_EMIT_H

#include "paths.h"
#include "sites.h"
#include "tolls.h"
#include "values.h"

/* Fills in the sites of `version`. Running out of memory shows in `body`. */
void spl_emit_function(const global_State *lua, const spl_plan *plan, spl_version *version,
                       spi_bytes *body);

/* ---- Between the emit_*.c files. Each emits the current instruction unless it says more. ---- */

/* instruction.c */
void spl_move_cursor(spl_emitter *emitter, int pc);
void emit_instruction(spl_emitter *emitter);

/* The type that the instruction's result is guarded to have, or TYPES_ANY. */
static inline spl_types spl_expected_result(const spl_emitter *emitter) {
    return emitter->at.may_exit ? emitter->at.seen->result : TYPES_ANY;
}

/* control.c */
/* All of a unit's instructions. An inlinee's returns go to `returned`. */
void emit_unit(spl_emitter *emitter, const spl_unit *unit, spl_merge *returned);
/* Takes the instruction's jump, always or if the i32 on top is not 0. */
void emit_jump(spl_emitter *emitter);
void emit_jump_if(spl_emitter *emitter);
/* For a jump that the interpreter does not make. */
void emit_bare_jump(spl_emitter *emitter);

/* instrumenting.c, in the training build. They stand where the interpreter has its own hooks. */
void emit_instrumented_step(spl_emitter *emitter);
void emit_instrumented_branch(spl_emitter *emitter, bool has_jumped);
#define EMIT_STEP(emitter) SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_ANY, emit_instrumented_step(emitter))
#define EMIT_BRANCH(emitter, has_jumped) \
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_ANY, emit_instrumented_branch(emitter, has_jumped))

/* loop_heads.c */
/* From the interpreter into a running loop. */
void emit_entries(spl_emitter *emitter);
void emit_loop_head(spl_emitter *emitter);
void emit_passing_inwards(spl_emitter *emitter);
void emit_jump_back(spl_emitter *emitter, int head);

/* emit.c */
void emit_load_base(spl_emitter *emitter);
void emit_check_room(spl_emitter *emitter);

/* operators.c */
void emit_arithmetic(spl_emitter *emitter);
bool spl_is_square(const spl_binary *arithmetic);
void emit_negation(spl_emitter *emitter);
void emit_not(spl_emitter *emitter);
void emit_length(spl_emitter *emitter);
/* Pushes an f64 for an operand that is likely to be of `types`, or fails. */
void emit_as_float(spl_emitter *emitter, spl_operand operand, spl_types types);
/* Puts a string in LOCAL_KEY and pushes its length as an i64. */
void emit_string_length(spl_emitter *emitter, spl_operand string);

/* conditions.c */
void emit_comparison(spl_emitter *emitter);
void emit_truth_test(spl_emitter *emitter);
/* For operands that are likely to be of these types. Sets LOCAL_CONDITION, or fails. */
void emit_compare_numbers(spl_emitter *emitter, const spl_binary *test, spl_types left,
                          spl_types right);

/* lookups.c. These look in LOCAL_TABLE, and point LOCAL_POINTER at the value or fail. */
void emit_look_up(spl_emitter *emitter, spl_operand key);
void emit_look_up_method_of_string(spl_emitter *emitter, spl_operand key);
/* Only for an entry that can simply be overwritten. Any other goes to `otherwise`. */
void emit_find_writable(spl_emitter *emitter, spl_operand key, spl_landing otherwise);
/* Adds a constant key if its own node has never been used, and else goes to `otherwise`. */
void emit_add_field(spl_emitter *emitter, spl_operand key, spl_landing otherwise);

/* heap.c */
void emit_read(spl_emitter *emitter);
void emit_write(spl_emitter *emitter);
void emit_get_upvalue(spl_emitter *emitter);
void emit_set_upvalue(spl_emitter *emitter);
void emit_new_table(spl_emitter *emitter);
void emit_set_list(spl_emitter *emitter);
/* Puts a table in LOCAL_TABLE, or fails. */
void emit_take_table(spl_emitter *emitter, spl_operand operand);

/* loops.c */
void emit_for_prepare(spl_emitter *emitter);
void emit_for_loop(spl_emitter *emitter);
void emit_iterator_prepare(spl_emitter *emitter);
void emit_iterator_call(spl_emitter *emitter);

/* calls.c */
void emit_call(spl_emitter *emitter);
void emit_return(spl_emitter *emitter);
void emit_close_variables(spl_emitter *emitter);
/* Fails if the last argument gave another number of values than was seen. */
void emit_expect_argument_count(spl_emitter *emitter);

/* recursion.c */
bool spl_is_plain_recursion(const spl_emitter *emitter);
void emit_recursive_call(spl_emitter *emitter);

/* builtins.c */
bool spl_can_emit_intrinsic(const spl_emitter *emitter);
/* Fails unless A holds the intrinsic that was seen, which then gets a site. */
void emit_expect_intrinsic(spl_emitter *emitter);
/* Leaves the results from A on, and returns how many there are. */
int emit_intrinsic(spl_emitter *emitter);

#endif

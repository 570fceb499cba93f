/* The two `for` loops. */
#include "lprefix.h"

#include "emit.h"

#include "jit/base/intrinsics.h"

static void emit_above_a(spl_emitter *emitter, int above, spl_types type) {
    emit_payload(emitter, spl_above_a(emitter, above), type);
}

static void emit_expect_loop_of(spl_emitter *emitter, spl_types type) {
    for (int above = FOR_INDEX; above <= FOR_STEP; above++) {
        emit_expect(emitter, spl_above_a(emitter, above), type);
    }
}

/* ---- Numeric ---- */

/* The step, if the instruction before has loaded it as an integer, and else 0. */
static int constant_step(const spl_emitter *emitter) {
    const spl_cursor *at = &emitter->at;
    if (at->pc == 0 || at->unit->flow.points[at->pc].is_landing) {
        return 0;
    }
    Instruction load = at->unit->proto->code[at->pc - 1];
    bool loads_step =
        GET_OPCODE(load) == OP_LOADI && GETARG_A(load) == spl_above_a(emitter, FOR_STEP).index;
    return loads_step ? GETARG_sBx(load) : 0;
}

static void emit_count_rounds(spl_emitter *emitter, int step) {
    int higher = step > 0 ? FOR_LIMIT : FOR_INDEX;
    int lower = step > 0 ? FOR_INDEX : FOR_LIMIT;
    emit_expect_loop_of(emitter, TYPE_INTEGER);
    emit_above_a(emitter, higher, TYPE_INTEGER);
    emit_above_a(emitter, lower, TYPE_INTEGER);
    emit(emitter, WASM_I64_LT_S);
    emit_set(emitter, LOCAL_CONDITION);

    emit_above_a(emitter, higher, TYPE_INTEGER);
    emit_above_a(emitter, lower, TYPE_INTEGER);
    emit(emitter, WASM_I64_SUB);
    if (step != 1 && step != -1) {
        emit_with_i64(emitter, WASM_I64_DIV_U, step > 0 ? step : -step);
    }
    emit_define(emitter, spl_above_a(emitter, FOR_LIMIT), TYPE_INTEGER);
    emit_move(emitter, spl_above_a(emitter, FOR_VARIABLE), spl_above_a(emitter, FOR_INDEX));
}

void emit_for_prepare(spl_emitter *emitter) {
    int step = constant_step(emitter);
    spl_attempt attempt;
    emit_try(emitter, &attempt);
    if (step != 0) {
        emit_count_rounds(emitter, step);
    } else {
        emit_fail(emitter);
    }
    if (emit_else(emitter, &attempt)) {
        if (step != 0 && emitter->at.may_exit) {
            emit_exit(emitter);
        } else {
            emit_call_out_for_result(emitter, IMPORT_for_prepare);
            emit_set(emitter, LOCAL_CONDITION);
        }
    }
    emit_end_try(emitter, &attempt);
    emit_get(emitter, LOCAL_CONDITION);
    emit_jump_if(emitter);
}

static void emit_integer_step(spl_emitter *emitter, spl_merge *finished) {
    emit_above_a(emitter, FOR_LIMIT, TYPE_INTEGER);
    emit(emitter, WASM_I64_EQZ);
    emit_goto_if(emitter, finished);
    emit_above_a(emitter, FOR_LIMIT, TYPE_INTEGER);
    emit_with_i64(emitter, WASM_I64_SUB, 1);
    emit_define(emitter, spl_above_a(emitter, FOR_LIMIT), TYPE_INTEGER);
    emit_above_a(emitter, FOR_INDEX, TYPE_INTEGER);
    emit_above_a(emitter, FOR_STEP, TYPE_INTEGER);
    emit(emitter, WASM_I64_ADD);
}

static void emit_float_step(spl_emitter *emitter, spl_merge *finished) {
    emit_above_a(emitter, FOR_INDEX, TYPE_FLOAT);
    emit_above_a(emitter, FOR_STEP, TYPE_FLOAT);
    emit(emitter, WASM_F64_ADD);
    emit_tee(emitter, LOCAL_FLOAT);
    emit_above_a(emitter, FOR_LIMIT, TYPE_FLOAT);
    emit(emitter, WASM_F64_LE);
    emit_get(emitter, LOCAL_FLOAT);
    emit_above_a(emitter, FOR_LIMIT, TYPE_FLOAT);
    emit(emitter, WASM_F64_GE);
    emit_above_a(emitter, FOR_STEP, TYPE_FLOAT);
    spl_wasm_f64(emitter->wasm, 0);
    emit(emitter, WASM_F64_GT);
    emit(emitter, WASM_SELECT);
    emit(emitter, WASM_I32_EQZ);
    emit_goto_if(emitter, finished);
    emit_get(emitter, LOCAL_FLOAT);
}

/* Falls through if the loop is not over `type`. */
static void emit_round_over(spl_emitter *emitter, spl_types type, spl_merge *finished) {
    spl_attempt attempt;
    emit_try(emitter, &attempt);
    emit_expect_loop_of(emitter, type);
    (type == TYPE_INTEGER ? emit_integer_step : emit_float_step)(emitter, finished);
    emit_define(emitter, spl_above_a(emitter, FOR_INDEX), type);
    emit_move(emitter, spl_above_a(emitter, FOR_VARIABLE), spl_above_a(emitter, FOR_INDEX));
    emit_jump(emitter);
    emit_else(emitter, &attempt);
    emit_end_try(emitter, &attempt);
}

void emit_for_loop(spl_emitter *emitter) {
    spl_types seen = emitter->at.may_exit ? emitter->at.seen->left : TYPES_NUMBER;
    spl_types types = spl_likely_types(emitter, spl_above_a(emitter, FOR_STEP), seen);
    spl_merge *finished = emit_open_merge(emitter, SPL_ALL_ABOVE);
    if (types & TYPE_INTEGER) {
        emit_round_over(emitter, TYPE_INTEGER, finished);
    }
    if (types & TYPE_FLOAT) {
        emit_round_over(emitter, TYPE_FLOAT, finished);
    }
    if (emitter->state.is_reachable) {
        emit_exit(emitter);
    }
    emit_close_merge(emitter, finished);
}

/* ---- Generic. Each of these goes to `finished`, or falls through with the next values. ---- */

static void emit_end_of_round(spl_emitter *emitter, int results) {
    for (int index = results; index < GETARG_C(emitter->at.instruction); index++) {
        emit_define(emitter, spl_above_a(emitter, ITERATOR_FIRST_RESULT + index), TYPE_NIL);
    }
    emit_move(emitter, spl_above_a(emitter, ITERATOR_CONTROL),
              spl_above_a(emitter, ITERATOR_FIRST_RESULT));
}

/* The index is worked out in the register of the first result, which is dead until then. */
static void emit_ipairs_round(spl_emitter *emitter, spl_merge *finished) {
    spl_operand index = spl_above_a(emitter, ITERATOR_FIRST_RESULT);
    emit_take_table(emitter, spl_above_a(emitter, 1));
    emit_expect(emitter, spl_above_a(emitter, ITERATOR_CONTROL), TYPE_INTEGER);
    emit_above_a(emitter, ITERATOR_CONTROL, TYPE_INTEGER);
    emit_with_i64(emitter, WASM_I64_ADD, 1);
    emit_define(emitter, index, TYPE_INTEGER);

    /* Every such loop ends, whether or not that was seen. */
    const spl_observation *seen = emitter->at.seen;
    spl_observation with_end = *seen;
    with_end.seen |= SEEN_ELSEWHERE;
    emitter->at.seen = &with_end;
    emit_look_up(emitter, index);
    emitter->at.seen = seen;

    emit_basic_type_at(emitter, SPL_POINTED_VALUE);
    emit(emitter, WASM_I32_EQZ);
    emit_goto_if(emitter, finished);
    emit_define_from(emitter, spl_above_a(emitter, ITERATOR_FIRST_RESULT + 1), SPL_POINTED_VALUE,
                     spl_expected_result(emitter) & ~TYPE_NIL);
    emit_end_of_round(emitter, 2);
}

static void emit_next_round(spl_emitter *emitter, spl_merge *finished) {
    int loop = spl_slot_of(emitter, spl_above_a(emitter, 0));
    emit_take_table(emitter, spl_above_a(emitter, 1));
    emit_save_slot(emitter, loop + ITERATOR_CONTROL);
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_get(emitter, LOCAL_BASE);
    emit_with_i32(emitter, WASM_I32_ADD, (int32_t)spl_address_of_slot(loop).offset);
    emit_call_import(emitter, IMPORT_next);
    emit_tee(emitter, LOCAL_CONDITION);
    emit_with_i32(emitter, WASM_I32_LT_S, 0);
    emit_fail_if(emitter);

    spl_forget(emitter, loop + ITERATOR_FIRST_RESULT, SPL_ALL_ABOVE);
    emit_get(emitter, LOCAL_CONDITION);
    emit(emitter, WASM_I32_EQZ);
    emit_goto_if(emitter, finished);
    emit_end_of_round(emitter, 2);
}

static void emit_called_round(spl_emitter *emitter, spl_merge *finished) {
    emit_call_out(emitter, IMPORT_call_iterator);
    emit_has_type(emitter, spl_above_a(emitter, ITERATOR_FIRST_RESULT), TYPE_NIL);
    emit_goto_if(emitter, finished);
    emit_end_of_round(emitter, GETARG_C(emitter->at.instruction));
}

static void emit_end_of_inline_round(spl_emitter *emitter, spl_attempt *attempt,
                                     spl_merge *finished) {
    if (emit_else_call(emitter, attempt, emitter->at.may_exit)) {
        emit_called_round(emitter, finished);
    }
    emit_end_try(emitter, attempt);
}

/* As in emit_intrinsic_call, a failure is the builtin's time once the function is known. */
static void emit_round(spl_emitter *emitter, spl_merge *finished) {
    const spl_observation *seen = emitter->at.seen;
    spl_intrinsic intrinsic = seen->seen & SEEN_MANY_CALLS ? INTRINSIC_NONE : seen->intrinsic;
    if (intrinsic != INTRINSIC_IPAIRS_STEP && intrinsic != INTRINSIC_NEXT) {
        emit_called_round(emitter, finished);
        return;
    }
    emitter->at.may_exit &= intrinsic == INTRINSIC_IPAIRS_STEP;
    spl_attempt right_function;
    emit_try(emitter, &right_function);
    emit_expect_intrinsic(emitter);

    spl_attempt usual_table;
    emit_try(emitter, &usual_table);
    (intrinsic == INTRINSIC_NEXT ? emit_next_round : emit_ipairs_round)(emitter, finished);
    emit_end_of_inline_round(emitter, &usual_table, finished);
    emit_end_of_inline_round(emitter, &right_function, finished);
}

static int height_after_loop(const spl_emitter *emitter) {
    return spl_slot_of(emitter, spl_above_a(emitter, ITERATOR_FIRST_RESULT));
}

/* Lua jumps to the call at the loop's end. Making that call here keeps the jump out of the loop. */
void emit_iterator_prepare(spl_emitter *emitter) {
    spl_attempt attempt;
    emitter->at.may_exit &= emitter->at.seen->left == TYPE_NIL;
    emit_try(emitter, &attempt);
    emit_expect(emitter, spl_above_a(emitter, ITERATOR_CLOSING), TYPE_NIL);
    emit_fallback(emitter, &attempt, IMPORT_mark_to_close);
    if (!emitter->state.is_reachable) {
        return;
    }

    EMIT_BRANCH(emitter, true);
    spl_cursor prepare = emitter->at;
    spl_merge *begun = emit_open_merge(emitter, SPL_ALL_ABOVE);
    spl_merge *empty = emit_open_merge(emitter, height_after_loop(emitter));
    spl_move_cursor(emitter, prepare.pc + 1 + GETARG_Bx(prepare.instruction));
    emitter->at.site = spl_add_site(emitter, SITE_FIRST_CALL, SPL_COST_COMPILED_STEP);
    EMIT_STEP(emitter);
    emit_round(emitter, empty);
    EMIT_BRANCH(emitter, true);
    emit_goto(emitter, begun);
    emit_close_merge(emitter, empty);
    EMIT_BRANCH(emitter, false);
    emitter->at = prepare;
    emit_bare_jump(emitter);
    emit_close_merge(emitter, begun);
}

void emit_iterator_call(spl_emitter *emitter) {
    spl_merge *finished = emit_open_merge(emitter, height_after_loop(emitter));
    emit_round(emitter, finished);
    emit_jump(emitter);
    emit_close_merge(emitter, finished);
}

/* Calls and returns, real and inlined. */
#include "lprefix.h"

#include "emit.h"

/* Where a function's results go: over the function itself, just below its registers. */
#define FIRST_RESULT (-1)

static bool is_inlinee(const spl_emitter *emitter) {
    return emitter->at.unit->node != NULL;
}

/* Makes `count` values from `first` on into as many as are `wanted`. */
static void emit_adjust(spl_emitter *emitter, int first, int count, int wanted) {
    for (int index = count; index < wanted; index++) {
        emit_define(emitter, spl_register_operand(first + index), TYPE_NIL);
    }
    int end = first + (wanted == LUA_MULTRET ? count : wanted);
    if (wanted == LUA_MULTRET) {
        emit_set_top(emitter, spl_register_operand(end));
    }
    spl_forget(emitter, spl_slot_of(emitter, spl_register_operand(end)), SPL_ALL_ABOVE);
}

static void emit_move_down_from_a(spl_emitter *emitter, int count) {
    for (int index = 0; index < count; index++) {
        emit_move(emitter, spl_register_operand(FIRST_RESULT + index), spl_above_a(emitter, index));
    }
}

/* ---- Closing. Any generic `for` asks for it, though it seldom has a value to close. ---- */

static bool may_have_open_upvalues(const spl_emitter *emitter, int first_register) {
    for (int index = first_register; index <= UINT8_MAX; index++) {
        if (emitter->at.unit->liveness.is_captured[index]) {
            return true;
        }
    }
    return false;
}

static void emit_expect_nothing_to_close(spl_emitter *emitter, int first_register) {
    int slot = spl_slot_of(emitter, spl_register_operand(first_register));
    emit_load(emitter, WASM_I32_LOAD, LOCAL_STATE, offsetof(lua_State, tbclist));
    emit_get(emitter, LOCAL_BASE);
    emit_with_i32(emitter, WASM_I32_ADD, (int32_t)spl_address_of_slot(slot).offset);
    emit(emitter, WASM_I32_GE_U);
    emit_fail_if(emitter);
}

void emit_close_variables(spl_emitter *emitter) {
    int first = GETARG_A(emitter->at.instruction);
    if (may_have_open_upvalues(emitter, first)) {
        emit_call_out(emitter, IMPORT_close);
        return;
    }
    spl_attempt attempt;
    emit_try(emitter, &attempt);
    emit_expect_nothing_to_close(emitter, first);
    emit_fallback(emitter, &attempt, IMPORT_close);
}

/* ---- Returns ---- */

static void emit_leave_by_helper(spl_emitter *emitter, spl_import helper) {
    if (is_inlinee(emitter)) {
        emit_call_out(emitter, helper);
        spl_forget(emitter, emitter->at.unit->base + FIRST_RESULT, SPL_ALL_ABOVE);
        emit_goto(emitter, emitter->at.returned);
    } else {
        emit_save_all(emitter);
        emit_address(emitter, emitter->at.site);
        emit_set(emitter, LOCAL_SCRATCH);
        emit_last_call_out(emitter, helper);
        emitter->state.is_reachable = false;
    }
}

static void emit_inlined_return(spl_emitter *emitter, int count) {
    int wanted = emitter->at.unit->node->results;
    emit_move_down_from_a(emitter, wanted != LUA_MULTRET && wanted < count ? wanted : count);
    emit_adjust(emitter, FIRST_RESULT, count, wanted);
    emit_goto(emitter, emitter->at.returned);
}

static void emit_wanted_results(spl_emitter *emitter) {
    emit_load(emitter, WASM_I32_LOAD16_S, LOCAL_FRAME, offsetof(CallInfo, nresults));
}

/* Lua keeps spare slots above every frame, so one nil may be added whether it is wanted or not. */
static void emit_check_wanted_results(spl_emitter *emitter, int count) {
    emit_wanted_results(emitter);
    emit_with_i32(emitter, WASM_I32_LE_S, count > 0 ? count : 1);
    emit_fail_unless(emitter);
}

static bool leaves_varargs(Instruction instruction) {
    OpCode opcode = GET_OPCODE(instruction);
    return (opcode == OP_RETURN || opcode == OP_TAILCALL) && GETARG_C(instruction) != 0;
}

/* A vararg function runs above its extra arguments, and C says how many fixed ones lie between. */
static void emit_place_of_results(spl_emitter *emitter) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, func));
    if (leaves_varargs(emitter->at.instruction)) {
        emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, u.l.nextraargs));
        emit_with_i32(emitter, WASM_I32_ADD, GETARG_C(emitter->at.instruction));
        emit_with_i32(emitter, WASM_I32_MUL, sizeof(StackValue));
        emit(emitter, WASM_I32_SUB);
    }
}

static void emit_real_return(spl_emitter *emitter, int count) {
    emit_pay_and_check(emitter, false);
    emit_close(emitter);
    emit_store_fuel(emitter);

    emit_place_of_results(emitter);
    emit_set(emitter, LOCAL_POINTER);
    for (int index = 0; index < count; index++) {
        spl_address result = {LOCAL_POINTER, (size_t)index * sizeof(StackValue)};
        emit_store(emitter, result, spl_above_a(emitter, index));
    }
    if (count == 0) {
        emit_store(emitter, SPL_POINTED_VALUE, spl_tag_operand(LUA_VNIL));
    }

    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_POINTER);
    emit_i32(emitter, count);
    emit_wanted_results(emitter);
    emit_wanted_results(emitter);
    emit_with_i32(emitter, WASM_I32_EQ, LUA_MULTRET);
    emit(emitter, WASM_SELECT);
    emit_with_i32(emitter, WASM_I32_MUL, sizeof(StackValue));
    emit(emitter, WASM_I32_ADD);
    emit_access(emitter, WASM_I32_STORE, offsetof(lua_State, top));

    emit_get(emitter, LOCAL_STATE);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, previous));
    emit_access(emitter, WASM_I32_STORE, offsetof(lua_State, ci));
    emit_i32(emitter, SPL_RETURNED);
    emit(emitter, WASM_RETURN);
    emitter->state.is_reachable = false;
}

static bool asks_for_closing(Instruction instruction) {
    OpCode opcode = GET_OPCODE(instruction);
    return (opcode == OP_RETURN || opcode == OP_TAILCALL) && TESTARG_k(instruction);
}

/* Whether the instruction leaves a chunk, whose end a host may await, or may close upvalues. */
static bool has_more_to_undo(const spl_emitter *emitter) {
    Instruction instruction = emitter->at.instruction;
    bool leaves_chunk = leaves_varargs(instruction) && emitter->at.unit->proto->linedefined == 0;
    return leaves_chunk || (asks_for_closing(instruction) && may_have_open_upvalues(emitter, 0));
}

void emit_return(spl_emitter *emitter) {
    Instruction instruction = emitter->at.instruction;
    int count = GETARG_B(instruction) - 1;
    if (count == LUA_MULTRET || has_more_to_undo(emitter)) {
        emit_leave_by_helper(emitter, IMPORT_return);
    } else if (is_inlinee(emitter)) {
        emit_inlined_return(emitter, count);
    } else {
        spl_attempt attempt;
        emit_try(emitter, &attempt);
        if (asks_for_closing(instruction)) {
            emit_expect_nothing_to_close(emitter, 0);
        }
        emit_check_wanted_results(emitter, count);
        emit_real_return(emitter, count);
        if (emit_else(emitter, &attempt)) {
            emit_leave_by_helper(emitter, IMPORT_return);
        }
        emit_end_try(emitter, &attempt);
    }
}

/* ---- Calls ---- */

static bool is_tail_call(const spl_emitter *emitter) {
    return spl_opcode(emitter) == OP_TAILCALL;
}

static void emit_real_call(spl_emitter *emitter) {
    if (is_tail_call(emitter)) {
        emit_leave_by_helper(emitter,
                             is_inlinee(emitter) ? IMPORT_inlinee_tail_call : IMPORT_tail_call);
    } else {
        bool is_builtin = spl_is_within(emitter->at.seen->result, TYPE_BUILTIN | TYPE_C_CLOSURE);
        emit_call_out(emitter, is_builtin ? IMPORT_call_builtin : IMPORT_call);
    }
}

void emit_expect_argument_count(spl_emitter *emitter) {
    if (GETARG_B(emitter->at.instruction) != 0) {
        return;
    }
    int end = spl_slot_of(emitter, spl_above_a(emitter, 1 + emitter->at.seen->arguments));
    emit_load(emitter, WASM_I32_LOAD, LOCAL_STATE, offsetof(lua_State, top));
    emit_get(emitter, LOCAL_BASE);
    emit_with_i32(emitter, WASM_I32_ADD, (int32_t)spl_address_of_slot(end).offset);
    emit(emitter, WASM_I32_NE);
    emit_fail_if(emitter);
}

static void emit_inlinee(spl_emitter *emitter, const spl_unit *inlinee, spl_merge *returned) {
    int arguments = emitter->at.seen->arguments;
    int parameters = inlinee->proto->numparams;
    if (is_tail_call(emitter)) {
        emit_move_down_from_a(emitter, 1 + (arguments < parameters ? arguments : parameters));
        emit_adjust(emitter, 0, arguments, parameters);
        emit_unit(emitter, inlinee, emitter->at.returned);
    } else {
        emit_adjust(emitter, spl_above_a(emitter, 1).index, arguments, parameters);
        emit_unit(emitter, inlinee, returned);
    }
}

/* The inlinees of one call, and where the code of each begins. */
typedef struct choice {
    int count;
    const spl_unit *inlinees[SPL_MAX_CALLEES];
    spl_merge *entries[SPL_MAX_CALLEES];
} choice;

/* Any closure of a function will do, since its upvalues are read from the closure. */
static void emit_choose_inlinee(spl_emitter *emitter, const choice *among) {
    emit_expect(emitter, spl_above_a(emitter, 0), TYPE_LUA_FUNCTION);
    emit_expect_argument_count(emitter);
    emit_payload(emitter, spl_above_a(emitter, 0), TYPE_LUA_FUNCTION);
    emit_access(emitter, WASM_I32_LOAD, offsetof(LClosure, p));
    emit_access(emitter, WASM_I32_LOAD, offsetof(Proto, tiering));
    emit_set(emitter, LOCAL_POINTER);
    for (int index = 0; index < among->count; index++) {
        emit_get(emitter, LOCAL_POINTER);
        emit_address(emitter, among->inlinees[index]->node->code);
        emit(emitter, WASM_I32_EQ);
        emit_goto_if(emitter, among->entries[index]);
    }
    emit_fail(emitter);
}

static void emit_end_of_inline_call(spl_emitter *emitter, spl_attempt *attempt, bool may_exit) {
    if (emit_else_call(emitter, attempt, may_exit)) {
        emit_real_call(emitter);
    }
    emit_end_try(emitter, attempt);
}

static bool expects_other_callee(const spl_observation *seen, int inlined) {
    return seen->has_other_callees || (inlined < SPL_MAX_CALLEES && seen->callees[inlined] != NULL);
}

static void emit_inlined_call(spl_emitter *emitter, const spl_unit *first) {
    choice among = {0};
    for (const spl_unit *inlinee = first; inlinee != NULL; inlinee = inlinee->alternative) {
        among.inlinees[among.count++] = inlinee;
    }
    spl_merge *returned = emit_open_merge(emitter, SPL_ALL_ABOVE);
    for (int index = among.count - 1; index >= 0; index--) {
        among.entries[index] = emit_open_merge(emitter, SPL_ALL_ABOVE);
    }

    spl_attempt attempt;
    emit_try(emitter, &attempt);
    emit_choose_inlinee(emitter, &among);
    bool may_exit = emitter->at.may_exit && !expects_other_callee(emitter->at.seen, among.count);
    emit_end_of_inline_call(emitter, &attempt, may_exit);
    emit_goto(emitter, returned);

    for (int index = 0; index < among.count; index++) {
        emit_close_merge(emitter, among.entries[index]);
        if (emitter->state.is_reachable) {
            emit_inlinee(emitter, among.inlinees[index], returned);
        }
    }
    emit_close_merge(emitter, returned);
}

static void emit_intrinsic_results(spl_emitter *emitter, int count) {
    if (!is_tail_call(emitter)) {
        int wanted = GETARG_C(emitter->at.instruction) - 1;
        emit_adjust(emitter, spl_above_a(emitter, 0).index, count, wanted);
    } else if (is_inlinee(emitter)) {
        emit_inlined_return(emitter, count);
    } else {
        emit_real_return(emitter, count);
    }
}

/* Once the function is known to be the builtin, a failed attempt is that builtin's time too. */
static void emit_intrinsic_call(spl_emitter *emitter) {
    const bool is_trusted = emitter->at.may_exit;
    spl_attempt right_function;
    emit_try(emitter, &right_function);
    emit_expect_argument_count(emitter);
    if (is_tail_call(emitter) && !is_inlinee(emitter)) {
        emit_check_wanted_results(emitter, 1);
    }
    emit_expect_intrinsic(emitter);

    spl_attempt usual_arguments;
    emit_try(emitter, &usual_arguments);
    emit_intrinsic_results(emitter, emit_intrinsic(emitter));
    emit_end_of_inline_call(emitter, &usual_arguments, emitter->at.may_exit);
    emit_end_of_inline_call(emitter, &right_function, is_trusted);
}

void emit_call(spl_emitter *emitter) {
    const spl_unit *inlinee = emitter->at.unit->inlinees[emitter->at.pc];
    if (inlinee != NULL) {
        emit_inlined_call(emitter, inlinee);
    } else if (spl_can_emit_intrinsic(emitter) && !has_more_to_undo(emitter)) {
        emit_intrinsic_call(emitter);
    } else if (spl_is_plain_recursion(emitter)) {
        emit_recursive_call(emitter);
    } else {
        emit_real_call(emitter);
    }
}

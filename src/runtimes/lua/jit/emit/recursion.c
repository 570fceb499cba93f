/* A function's calls of itself, which push the frame inline and need no helper. */
#include "lprefix.h"

#include "emit.h"

#include "jit/base/dispatch.h"

bool spl_is_plain_recursion(const spl_emitter *emitter) {
    const spl_observation *seen = emitter->at.seen;
    const Proto *proto = emitter->at.unit->proto;
    return spl_opcode(emitter) == OP_CALL && emitter->at.unit->node == NULL &&
           seen->callees[0] == proto->tiering && !(seen->seen & SEEN_MANY_CALLS) &&
           !proto->is_vararg && seen->arguments >= proto->numparams;
}

static void emit_above_function(spl_emitter *emitter, int above) {
    int slot = spl_slot_of(emitter, spl_above_a(emitter, above));
    emit_get(emitter, LOCAL_BASE);
    emit_with_i32(emitter, WASM_I32_ADD, (int32_t)spl_address_of_slot(slot).offset);
}

static void emit_nesting(spl_emitter *emitter) {
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_LOAD, (uintptr_t)&spl_nesting);
}

static void emit_add_to_nesting(spl_emitter *emitter, int depth) {
    emit_i32(emitter, 0);
    emit_nesting(emitter);
    emit_with_i32(emitter, WASM_I32_ADD, depth);
    emit_access(emitter, WASM_I32_STORE, (uintptr_t)&spl_nesting);
}

/* Leaves the spare CallInfo in LOCAL_TABLE. */
static void emit_expect_self_and_room(spl_emitter *emitter, const Proto *proto) {
    emit_expect(emitter, spl_above_a(emitter, 0), TYPE_LUA_FUNCTION);
    emit_payload(emitter, spl_above_a(emitter, 0), TYPE_LUA_FUNCTION);
    emit_access(emitter, WASM_I32_LOAD, offsetof(LClosure, p));
    emit_address(emitter, proto);
    emit(emitter, WASM_I32_NE);
    emit_fail_if(emitter);
    emit_expect_argument_count(emitter);

    emit_above_function(emitter, 1 + emitter->at.seen->arguments + proto->maxstacksize);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_STATE, offsetof(lua_State, stack_last));
    emit(emitter, WASM_I32_GE_U);
    emit_fail_if(emitter);
    emit_nesting(emitter);
    emit_with_i32(emitter, WASM_I32_GE_S, SPL_MAX_NESTING - spl_nesting_of(proto));
    emit_fail_if(emitter);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, next));
    emit_tee(emitter, LOCAL_TABLE);
    emit_fail_unless(emitter);
}

static void emit_set_field(spl_emitter *emitter, spl_local frame, spl_wasm_opcode store,
                           size_t offset, int32_t value) {
    emit_get(emitter, frame);
    emit_i32(emitter, value);
    emit_access(emitter, store, offset);
}

static void emit_push_frame(spl_emitter *emitter, const Proto *proto) {
    const size_t saved_position = offsetof(CallInfo, u.l.savedpc);
    emit_set_field(emitter, LOCAL_FRAME, WASM_I32_STORE, saved_position,
                   (int32_t)(uintptr_t)emitter->at.site->position);
    emit_set_field(emitter, LOCAL_TABLE, WASM_I32_STORE, saved_position,
                   (int32_t)(uintptr_t)proto->code);
    emit_set_field(emitter, LOCAL_TABLE, WASM_I32_STORE16, offsetof(CallInfo, nresults),
                   GETARG_C(emitter->at.instruction) - 1);
    emit_set_field(emitter, LOCAL_TABLE, WASM_I32_STORE16, offsetof(CallInfo, callstatus),
                   CIST_FRESH | SPL_CIST_COMPILED);
    emit_get(emitter, LOCAL_TABLE);
    emit_above_function(emitter, 0);
    emit_access(emitter, WASM_I32_STORE, offsetof(CallInfo, func));
    emit_get(emitter, LOCAL_TABLE);
    emit_above_function(emitter, 1 + proto->maxstacksize);
    emit_access(emitter, WASM_I32_STORE, offsetof(CallInfo, top));
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_access(emitter, WASM_I32_STORE, offsetof(lua_State, ci));
}

/* As spl_run_nested does. */
static void emit_run_frame(spl_emitter *emitter, const Proto *proto) {
    emit_add_to_nesting(emitter, spl_nesting_of(proto));
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    spl_wasm_indexed(emitter->wasm, WASM_CALL, emitter->own_index);
    emit_forget_computed(emitter);
    emit_tee(emitter, LOCAL_CONDITION);
    emit_if(emitter);
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_get(emitter, LOCAL_CONDITION);
    emit_call_import(emitter, IMPORT_dispatch);
    emit_close(emitter);
    emit_add_to_nesting(emitter, -spl_nesting_of(proto));

    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, u.l.trap));
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_LOAD8_U, (uintptr_t)&spl_innermost_catcher.status);
    emit(emitter, WASM_I32_OR);
    emit_br_if(emitter, emitter->to_interpreter);
}

void emit_recursive_call(spl_emitter *emitter) {
    const Proto *proto = emitter->at.unit->proto;
    spl_attempt attempt;
    emit_save_all(emitter);
    emit_try(emitter, &attempt);
    emit_expect_self_and_room(emitter, proto);
    emit_pay_and_check(emitter, false);
    emit_close(emitter);
    emit_store_fuel(emitter);
    emit_push_frame(emitter, proto);
    emit_run_frame(emitter, proto);
    emit_coming_back(emitter);
    if (emit_else(emitter, &attempt)) {
        emit_call_out(emitter, IMPORT_call);
    }
    emit_end_try(emitter, &attempt);
}

/* Calls and returns, with the enter and leave hooks. */
#include "lprefix.h"

#include "emit.h"

void emit_call(spl_emitter *emitter) {
    emit_end_of_run(emitter, SPL_COST_COMPILED_CALL);
    emit_helper(emitter, SPL_HELPER_call);
}

static void emit_last_helper(spl_emitter *emitter, spl_helper helper) {
    emit_helper_at(emitter, helper, emitter->pc);
    emit(emitter, WASM_RETURN);
}

void emit_tail_call(spl_emitter *emitter) {
    emit_end_of_run(emitter, SPL_COST_COMPILED_CALL);
    emit_last_helper(emitter, SPL_HELPER_tail_call);
}

/* Unless the caller wants more results than there are, which then need padding with nils. */
static void emit_quick_return(spl_emitter *emitter, int results) {
    spl_label slow = emit_block(emitter);
    emit_load(emitter, WASM_I32_LOAD16_S, LOCAL_FRAME, offsetof(CallInfo, nresults));
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_with_i32(emitter, WASM_I32_GE_S, results + 1);
    emit_br_if(emitter, slow);

    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, func));
    emit_set(emitter, LOCAL_POINTER);
    emit_get(emitter, LOCAL_STATE);
    if (results == 1) {
        emit_copy(emitter, SPL_POINTED_SLOT, spl_slot_a(emitter, 0));
        emit_get(emitter, LOCAL_BASE);
        emit_get(emitter, LOCAL_POINTER);
        emit_get(emitter, LOCAL_SCRATCH);
        emit(emitter, WASM_SELECT); /* a caller that wants no result does not keep it */
    } else {
        emit_get(emitter, LOCAL_POINTER);
    }
    emit_access(emitter, WASM_I32_STORE, offsetof(lua_State, top));

    emit_get(emitter, LOCAL_STATE);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, previous));
    emit_access(emitter, WASM_I32_STORE, offsetof(lua_State, ci));
    emit_i32(emitter, SPL_RETURNED);
    emit(emitter, WASM_RETURN);
    emit_close(emitter);
}

void emit_return(spl_emitter *emitter) {
    OpCode opcode = GET_OPCODE(emitter->instruction);
    emit_end_of_run(emitter, 0);
    if (opcode != OP_RETURN) {
        emit_quick_return(emitter, opcode == OP_RETURN1 ? 1 : 0);
    }
    emit_last_helper(emitter, SPL_HELPER_return);
}

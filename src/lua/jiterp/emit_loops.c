/* The two `for` loops. */
#include "lprefix.h"

#include "emit.h"

/* The registers of a numeric loop, above A. For integers the limit becomes a count of rounds. */
enum {
    FOR_INDEX,
    FOR_LIMIT,
    FOR_STEP,
    FOR_VARIABLE
};

static void emit_integer_above_a(spl_emitter *emitter, int above) {
    emit_value(emitter, WASM_I64_LOAD, spl_slot_a(emitter, above));
}

static void emit_float_above_a(spl_emitter *emitter, int above) {
    emit_value(emitter, WASM_F64_LOAD, spl_slot_a(emitter, above));
}

/* Inline for integers that count up by one. */
void emit_for_prepare(spl_emitter *emitter) {
    spl_label decided = emit_open(emitter, WASM_BLOCK, WASM_I32);
    spl_label slow = emit_block(emitter);
    for (int above = FOR_INDEX; above <= FOR_STEP; above++) {
        emit_unless_tag(emitter, spl_slot_a(emitter, above), LUA_VNUMINT, slow);
    }
    emit_integer_above_a(emitter, FOR_STEP);
    emit_with_i64(emitter, WASM_I64_NE, 1);
    emit_br_if(emitter, slow);

    emit_copy(emitter, spl_slot_a(emitter, FOR_VARIABLE), spl_slot_a(emitter, FOR_INDEX));
    emit_integer_above_a(emitter, FOR_INDEX);
    emit_integer_above_a(emitter, FOR_LIMIT);
    emit(emitter, WASM_I64_GT_S);

    emit_get(emitter, LOCAL_BASE);
    emit_integer_above_a(emitter, FOR_LIMIT);
    emit_integer_above_a(emitter, FOR_INDEX);
    emit(emitter, WASM_I64_SUB);
    emit_access(emitter, WASM_I64_STORE, spl_slot_a(emitter, FOR_LIMIT).offset);
    emit_br(emitter, decided);
    emit_close(emitter);

    emit_helper_at(emitter, SPL_HELPER_for_prepare, emitter->pc);
    emit_close(emitter);
    emit_jump_if(emitter);
}

static void emit_integer_step(spl_emitter *emitter, spl_label finished) {
    emit_integer_above_a(emitter, FOR_LIMIT);
    emit_tee(emitter, LOCAL_INTEGER);
    emit(emitter, WASM_I64_EQZ);
    emit_br_if(emitter, finished);
    emit_get(emitter, LOCAL_BASE);
    emit_get(emitter, LOCAL_INTEGER);
    emit_with_i64(emitter, WASM_I64_SUB, 1);
    emit_access(emitter, WASM_I64_STORE, spl_slot_a(emitter, FOR_LIMIT).offset);

    emit_get(emitter, LOCAL_BASE);
    emit_integer_above_a(emitter, FOR_INDEX);
    emit_integer_above_a(emitter, FOR_STEP);
    emit(emitter, WASM_I64_ADD);
    emit_tee(emitter, LOCAL_INTEGER);
    emit_access(emitter, WASM_I64_STORE, spl_slot_a(emitter, FOR_INDEX).offset);
    emit_get(emitter, LOCAL_BASE);
    emit_get(emitter, LOCAL_INTEGER);
    emit_store_integer(emitter, spl_slot_a(emitter, FOR_VARIABLE));
}

static void emit_float_step(spl_emitter *emitter, spl_label finished) {
    emit_float_above_a(emitter, FOR_INDEX);
    emit_float_above_a(emitter, FOR_STEP);
    emit(emitter, WASM_F64_ADD);
    emit_tee(emitter, LOCAL_FLOAT);
    emit_float_above_a(emitter, FOR_LIMIT);
    emit(emitter, WASM_F64_LE);
    emit_get(emitter, LOCAL_FLOAT);
    emit_float_above_a(emitter, FOR_LIMIT);
    emit(emitter, WASM_F64_GE);
    emit_float_above_a(emitter, FOR_STEP);
    spl_wasm_f64(emitter->wasm, 0);
    emit(emitter, WASM_F64_GT);
    emit(emitter, WASM_SELECT);
    emit_br_unless(emitter, finished);

    emit_get(emitter, LOCAL_BASE);
    emit_get(emitter, LOCAL_FLOAT);
    emit_access(emitter, WASM_F64_STORE, spl_slot_a(emitter, FOR_INDEX).offset);
    emit_copy(emitter, spl_slot_a(emitter, FOR_VARIABLE), spl_slot_a(emitter, FOR_INDEX));
}

void emit_for_loop(spl_emitter *emitter) {
    spl_label finished = emit_block(emitter);
    emit_has_tag(emitter, spl_slot_a(emitter, FOR_STEP), LUA_VNUMINT);
    emit_if(emitter);
    emit_integer_step(emitter, finished);
    emit(emitter, WASM_ELSE);
    emit_float_step(emitter, finished);
    emit_close(emitter);
    emit_jump(emitter);
    emit_close(emitter);
}

static void emit_keep_control_value(spl_emitter *emitter) {
    emit_copy(emitter, spl_slot_a(emitter, ITERATOR_CONTROL),
              spl_slot_a(emitter, ITERATOR_FIRST_RESULT));
}

/* Lua jumps to the call at the loop's end. Making that call here keeps the jump out of the loop. */
void emit_iterator_prepare(spl_emitter *emitter) {
    emit_type(emitter, spl_slot_a(emitter, ITERATOR_CLOSING));
    emit_if(emitter);
    emit_helper(emitter, SPL_HELPER_mark_to_close);
    emit_close(emitter);

    int call_pc = emitter->pc + 1 + GETARG_Bx(emitter->instruction);
    emit_helper_at(emitter, SPL_HELPER_call_iterator, call_pc);
    emit_br_if(emitter, emitter->to_interpreter);

    emit_type(emitter, spl_slot_a(emitter, ITERATOR_FIRST_RESULT));
    emit(emitter, WASM_I32_EQZ);
    emit_jump_if(emitter);
    emit_keep_control_value(emitter);
}

void emit_iterator_loop(spl_emitter *emitter) {
    emit_type(emitter, spl_slot_a(emitter, ITERATOR_FIRST_RESULT));
    emit_if(emitter);
    emit_keep_control_value(emitter);
    emit_jump(emitter);
    emit_close(emitter);
}

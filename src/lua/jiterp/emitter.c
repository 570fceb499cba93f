#include "lprefix.h"

#include "emitter.h"

#define TYPE_BITS 0x0F

spl_label emit_open(spl_emitter *emitter, spl_wasm_opcode opcode, spl_wasm_type result) {
    emit(emitter, opcode);
    spl_wasm_byte(emitter->wasm, result);
    return ++emitter->depth;
}

void emit_close(spl_emitter *emitter) {
    emit(emitter, WASM_END);
    emitter->depth--;
}

void emit_tag(spl_emitter *emitter, spl_slot slot) {
    emit_load(emitter, WASM_I32_LOAD8_U, slot.base, slot.offset + offsetof(TValue, tt_));
}

void emit_has_tag(spl_emitter *emitter, spl_slot slot, int tag) {
    emit_tag(emitter, slot);
    emit_with_i32(emitter, WASM_I32_EQ, tag);
}

void emit_unless_tag(spl_emitter *emitter, spl_slot slot, int tag, spl_label otherwise) {
    emit_tag(emitter, slot);
    emit_with_i32(emitter, WASM_I32_NE, tag);
    emit_br_if(emitter, otherwise);
}

void emit_type(spl_emitter *emitter, spl_slot slot) {
    emit_tag(emitter, slot);
    emit_with_i32(emitter, WASM_I32_AND, TYPE_BITS);
}

void emit_is_false(spl_emitter *emitter, spl_slot slot) {
    emit_has_tag(emitter, slot, LUA_VFALSE);
    emit_type(emitter, slot);
    emit(emitter, WASM_I32_EQZ);
    emit(emitter, WASM_I32_OR);
}

void emit_store_tag(spl_emitter *emitter, spl_slot slot, int tag) {
    emit_get(emitter, slot.base);
    emit_i32(emitter, tag);
    emit_access(emitter, WASM_I32_STORE8, slot.offset + offsetof(TValue, tt_));
}

void emit_store_integer(spl_emitter *emitter, spl_slot slot) {
    emit_access(emitter, WASM_I64_STORE, slot.offset);
    emit_store_tag(emitter, slot, LUA_VNUMINT);
}

void emit_store_float(spl_emitter *emitter, spl_slot slot) {
    emit_access(emitter, WASM_F64_STORE, slot.offset);
    emit_store_tag(emitter, slot, LUA_VNUMFLT);
}

/* Not all 16 bytes: a stack slot and a table's node keep other things after the tag. */
void emit_copy(spl_emitter *emitter, spl_slot to, spl_slot from) {
    emit_get(emitter, to.base);
    emit_value(emitter, WASM_I64_LOAD, from);
    emit_access(emitter, WASM_I64_STORE, to.offset);
    emit_get(emitter, to.base);
    emit_tag(emitter, from);
    emit_access(emitter, WASM_I32_STORE8, to.offset + offsetof(TValue, tt_));
}

void emit_store_operand(spl_emitter *emitter, spl_slot to, const spl_operand *from) {
    if (!spl_is_constant(from)) {
        emit_copy(emitter, to, spl_register_slot(from->index));
        return;
    }
    /* The function's constants outlive its code, so a string's address can be built in. */
    const TValue *value = &from->constant;
    if (ttisnumber(value) || iscollectable(value)) {
        emit_get(emitter, to.base);
        emit_i64(emitter, ttisnumber(value) ? value->value_.i : (int64_t)(uintptr_t)gcvalue(value));
        emit_access(emitter, WASM_I64_STORE, to.offset);
    }
    emit_store_tag(emitter, to, rawtt(value));
}

bool spl_may_have_tag(const spl_operand *operand, int tag) {
    return !spl_is_constant(operand) || rawtt(&operand->constant) == tag;
}

void emit_unless_operand_tag(spl_emitter *emitter, const spl_operand *operand, int tag,
                             spl_label otherwise) {
    if (!spl_is_constant(operand)) {
        emit_unless_tag(emitter, spl_register_slot(operand->index), tag, otherwise);
    }
}

void emit_integer(spl_emitter *emitter, const spl_operand *operand) {
    if (spl_is_constant(operand)) {
        emit_i64(emitter, ivalue(&operand->constant));
    } else {
        emit_value(emitter, WASM_I64_LOAD, spl_register_slot(operand->index));
    }
}

void emit_float(spl_emitter *emitter, const spl_operand *operand) {
    if (spl_is_constant(operand)) {
        spl_wasm_f64(emitter->wasm, nvalue(&operand->constant));
    } else {
        emit_value(emitter, WASM_F64_LOAD, spl_register_slot(operand->index));
    }
}

void emit_find_upvalue(spl_emitter *emitter, int index) {
    size_t offset = offsetof(LClosure, upvals) + (size_t)index * sizeof(UpVal *);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_CLOSURE, offset);
    emit_access(emitter, WASM_I32_LOAD, offsetof(UpVal, v));
    emit_set(emitter, LOCAL_POINTER);
}

void emit_helper_at(spl_emitter *emitter, spl_helper helper, int pc) {
    emit_get(emitter, LOCAL_STATE);
    emit_address(emitter, emitter->proto->code + pc + 1);
    spl_wasm_indexed(emitter->wasm, WASM_CALL, helper);
}

void emit_helper(spl_emitter *emitter, spl_helper helper) {
    emit_helper_at(emitter, helper, emitter->pc);
    emit_br_if(emitter, emitter->to_interpreter);
}

spl_paths emit_paths_begin(spl_emitter *emitter) {
    spl_label done = emit_block(emitter);
    return (spl_paths){.done = done, .slow = emit_block(emitter)};
}

void emit_paths_end(spl_emitter *emitter, spl_paths paths, spl_helper helper) {
    emit_br(emitter, paths.done);
    emit_close(emitter);
    emit_helper(emitter, helper);
    emit_close(emitter);
}

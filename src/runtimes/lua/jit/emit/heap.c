/* Reading and writing what the heap holds: table entries and upvalues. */
#include "lprefix.h"

#include "emit.h"

#include "lgc.h"

void emit_take_table(spl_emitter *emitter, spl_operand operand) {
    emit_expect(emitter, operand, TYPE_TABLE);
    emit_payload(emitter, operand, TYPE_TABLE);
    emit_set(emitter, LOCAL_TABLE);
}

/* Puts the upvalue in LOCAL_TABLE and points LOCAL_POINTER at its value. */
static void emit_find_upvalue(spl_emitter *emitter, int index) {
    if (emitter->at.unit->node != NULL) {
        emit_payload(emitter, spl_register_operand(-1), TYPE_LUA_FUNCTION);
    } else {
        emit_get(emitter, LOCAL_CLOSURE);
    }
    emit_access(emitter, WASM_I32_LOAD,
                offsetof(LClosure, upvals) + (size_t)index * sizeof(UpVal *));
    emit_tee(emitter, LOCAL_TABLE);
    emit_access(emitter, WASM_I32_LOAD, offsetof(UpVal, v));
    emit_set(emitter, LOCAL_POINTER);
}

static void emit_take_accessed_table(spl_emitter *emitter, const spl_access *access) {
    if (!access->is_upvalue) {
        emit_take_table(emitter, access->object);
        return;
    }
    emit_save_captured(emitter);
    emit_find_upvalue(emitter, access->object.index);
    emit_tag_at(emitter, SPL_POINTED_VALUE);
    emit_with_i32(emitter, WASM_I32_NE, ctb(LUA_VTABLE));
    emit_fail_if(emitter);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_POINTER, 0);
    emit_set(emitter, LOCAL_TABLE);
}

/* ---- Reading ---- */

static spl_types types_of_object(const spl_emitter *emitter, const spl_access *access) {
    spl_types seen = emitter->at.seen->left;
    return access->is_upvalue ? seen : spl_likely_types(emitter, access->object, seen);
}

/* A method's object goes above the method, whose register may be the object's own. */
static void emit_define_method(spl_emitter *emitter, spl_operand object) {
    spl_types expected = spl_expected_result(emitter);
    if (spl_is_single(expected)) {
        emit_tag_at(emitter, SPL_POINTED_VALUE);
        emit_with_i32(emitter, WASM_I32_NE, spl_tag_of(expected));
        emit_fail_if(emitter);
    }
    emit_move(emitter, spl_above_a(emitter, 1), object);
    emit_define_checked(emitter, spl_above_a(emitter, 0), SPL_POINTED_VALUE, expected);
}

void emit_read(spl_emitter *emitter) {
    spl_access access = spl_decode_access(emitter->at.unit->proto, emitter->at.instruction);
    spl_types object = types_of_object(emitter, &access);
    bool is_string = spl_is_within(object, TYPES_STRING) && !access.is_upvalue;
    emitter->at.may_exit &= is_string || object == TYPE_TABLE;

    spl_attempt attempt;
    emit_try(emitter, &attempt);
    if (is_string) {
        emit_expect_string(emitter, access.object);
        emit_look_up_method_of_string(emitter, access.key);
    } else {
        emit_take_accessed_table(emitter, &access);
        emit_look_up(emitter, access.key);
    }
    if (spl_opcode(emitter) == OP_SELF) {
        emit_define_method(emitter, access.object);
    } else {
        emit_define_from(emitter, spl_above_a(emitter, 0), SPL_POINTED_VALUE,
                         spl_expected_result(emitter));
    }
    emit_fallback(emitter, &attempt, IMPORT_get);
}

void emit_get_upvalue(spl_emitter *emitter) {
    spl_attempt attempt;
    emit_save_captured(emitter);
    emit_try(emitter, &attempt);
    emit_find_upvalue(emitter, GETARG_B(emitter->at.instruction));
    emit_define_from(emitter, spl_above_a(emitter, 0), SPL_POINTED_VALUE,
                     spl_expected_result(emitter));
    emit_exit_on_failure(emitter, &attempt);
}

/* ---- Writing ---- */

/* Pushes those of `bits` that are set in the collector's marks of the object on top. */
static void emit_marks(spl_emitter *emitter, int bits) {
    emit_access(emitter, WASM_I32_LOAD8_U, offsetof(GCObject, marked));
    emit_with_i32(emitter, WASM_I32_AND, bits);
}

/* The collector must hear of a white object that is stored in a black one, here in LOCAL_TABLE. */
static void emit_store_with_barrier(spl_emitter *emitter, spl_operand value) {
    emit_store(emitter, SPL_POINTED_VALUE, value);
    spl_types known = spl_known_type(emitter, value);
    if (spl_is_within(known, TYPES_UNCOLLECTED)) {
        return;
    }
    spl_landing harmless = emit_block(emitter);
    emit_get(emitter, LOCAL_TABLE);
    emit_marks(emitter, bitmask(BLACKBIT));
    emit_br_unless(emitter, harmless);
    if (known == TYPES_ANY) {
        emit_tag_at(emitter, SPL_POINTED_VALUE);
        emit_with_i32(emitter, WASM_I32_AND, BIT_ISCOLLECTABLE);
        emit_br_unless(emitter, harmless);
    }
    emit_load(emitter, WASM_I32_LOAD, LOCAL_POINTER, 0);
    emit_tee(emitter, LOCAL_POINTER);
    emit_marks(emitter, WHITEBITS);
    emit_br_unless(emitter, harmless);
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_get(emitter, LOCAL_POINTER);
    emit_call_import(emitter, IMPORT_barrier);
    emit_close(emitter);
}

static void emit_store_by_shortcut(spl_emitter *emitter, spl_operand key, spl_operand value) {
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_address_of(emitter, key, 0);
    emit_address_of(emitter, value, 1);
    emit_call_import(emitter, IMPORT_store);
    emit_fail_unless(emitter);
}

/* A table remembers which metamethods it lacks, and would have to be told of a new one. */
static bool is_ordinary_name(spl_operand key) {
    return spl_is_constant(&key) && ttisshrstring(&key.constant) &&
           getstr(tsvalue(&key.constant))[0] != '_';
}

static void emit_if_new_field(spl_emitter *emitter, spl_operand key, spl_operand value,
                              spl_landing stored) {
    spl_landing otherwise = emit_block(emitter);
    emit_has_type(emitter, value, TYPE_NIL);
    emit_br_if(emitter, otherwise);
    emit_add_field(emitter, key, otherwise);
    emit_store(emitter, SPL_POINTED_VALUE, value);
    emit_br(emitter, stored);
    emit_close(emitter);
}

static void emit_store_entry(spl_emitter *emitter, spl_operand key, spl_operand value) {
    int places = emitter->at.seen->seen & SEEN_PLACES;
    spl_types key_types = spl_likely_types(emitter, key, emitter->at.seen->right);
    if (key_types == TYPE_INTEGER || key_types == TYPE_SHORT_STRING) {
        emit_expect(emitter, key, key_types);
    }
    int inline_place = key_types == TYPE_SHORT_STRING ? SEEN_IN_FIELD : SEEN_IN_ARRAY;
    if (places == inline_place) {
        emit_find_writable(emitter, key, spl_failure(emitter));
        emit_store_with_barrier(emitter, value);
        return;
    }
    spl_landing stored = emit_block(emitter);
    if (places & inline_place) {
        spl_landing elsewhere = emit_block(emitter);
        emit_find_writable(emitter, key, elsewhere);
        emit_store_with_barrier(emitter, value);
        emit_br(emitter, stored);
        emit_close(emitter);
    }
    if (places == SEEN_ELSEWHERE && is_ordinary_name(key)) {
        emit_if_new_field(emitter, key, value, stored);
    }
    emit_store_by_shortcut(emitter, key, value);
    emit_close(emitter);
}

void emit_write(spl_emitter *emitter) {
    const Proto *proto = emitter->at.unit->proto;
    spl_access access = spl_decode_access(proto, emitter->at.instruction);
    spl_attempt attempt;
    emit_try(emitter, &attempt);
    emit_take_accessed_table(emitter, &access);
    emit_store_entry(emitter, access.key, spl_operand_c(proto, emitter->at.instruction));
    emit_fallback(emitter, &attempt, IMPORT_set);
}

void emit_set_upvalue(spl_emitter *emitter) {
    emit_save_captured(emitter);
    emit_find_upvalue(emitter, GETARG_B(emitter->at.instruction));
    emit_store_with_barrier(emitter, spl_above_a(emitter, 0));
    spl_forget_captured(emitter);
}

/* ---- Constructors ---- */

void emit_new_table(spl_emitter *emitter) {
    emit_call_out(emitter, IMPORT_new_table);
    emit_assume(emitter, spl_above_a(emitter, 0), TYPE_TABLE);
}

/* Inline for a list of known length, in a table that the collector has not got to yet. */
void emit_set_list(spl_emitter *emitter) {
    int count = GETARG_B(emitter->at.instruction);
    int first = GETARG_C(emitter->at.instruction);
    if (count == 0 || TESTARG_k(emitter->at.instruction)) {
        emit_call_out(emitter, IMPORT_set_list);
        return;
    }
    spl_attempt attempt;
    emitter->at.may_exit = false;
    emit_try(emitter, &attempt);
    emit_take_table(emitter, spl_above_a(emitter, 0));
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, alimit));
    emit_with_i32(emitter, WASM_I32_LT_S, first + count);
    emit_get(emitter, LOCAL_TABLE);
    emit_marks(emitter, bitmask(BLACKBIT));
    emit(emitter, WASM_I32_OR);
    emit_fail_if(emitter);

    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, array));
    emit_set(emitter, LOCAL_POINTER);
    for (int index = 0; index < count; index++) {
        spl_address element = {LOCAL_POINTER, (size_t)(first + index) * sizeof(TValue)};
        emit_store(emitter, element, spl_above_a(emitter, 1 + index));
    }
    emit_fallback(emitter, &attempt, IMPORT_set_list);
}

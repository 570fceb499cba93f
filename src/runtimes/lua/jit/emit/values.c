#include "lprefix.h"

#include "values.h"

#include "paths.h"

#define BASIC_TYPE_BITS 0x0F

typedef enum local_kind {
    KIND_INTEGER,
    KIND_FLOAT,
    KIND_POINTER
} local_kind;

static const struct {
    spl_wasm_type type;
    spl_wasm_opcode load;
} kinds[SPL_LOCAL_KINDS] = {
    [KIND_INTEGER] = {WASM_I64, WASM_I64_LOAD},
    [KIND_FLOAT] = {WASM_F64, WASM_F64_LOAD},
    [KIND_POINTER] = {WASM_I32, WASM_I32_LOAD},
};

static local_kind kind_of(spl_types single) {
    if (single & TYPES_NUMBER) {
        return single == TYPE_INTEGER ? KIND_INTEGER : KIND_FLOAT;
    }
    return KIND_POINTER;
}

static bool has_payload(spl_types single) {
    return (single & TYPES_TAG_ONLY) == 0;
}

static spl_local local_of(spl_emitter *emitter, int slot, spl_types single) {
    uint16_t *local = &emitter->locals[slot][kind_of(single)];
    if (*local == 0) {
        *local = (uint16_t)(LOCAL_FIRST_REGISTER + emitter->register_local_count);
        emitter->register_local_types[emitter->register_local_count++] =
            kinds[kind_of(single)].type;
    }
    return *local;
}

void spl_write_locals(const spl_emitter *emitter, spi_bytes *to) {
    static const uint8_t fixed[] = {LOCAL_INTEGER - LOCAL_BASE, WASM_I32, 1, WASM_I64, 1, WASM_F64};
    spi_bytes_varint(to, sizeof fixed / 2 + emitter->register_local_count);
    spi_bytes_append(to, fixed, sizeof fixed);
    for (size_t index = 0; index < emitter->register_local_count; index++) {
        spi_bytes_u8(to, 1);
        spi_bytes_u8(to, emitter->register_local_types[index]);
    }
}

static spl_address address_of(const spl_emitter *emitter, spl_operand operand) {
    return spl_address_of_slot(spl_slot_of(emitter, operand));
}

/* ---- What is known ---- */

spl_types spl_known_type(const spl_emitter *emitter, spl_operand operand) {
    return spl_is_constant(&operand) ? spl_type_of(&operand.constant)
                                     : emitter->state.types[spl_slot_of(emitter, operand)];
}

spl_types spl_likely_types(const spl_emitter *emitter, spl_operand operand, spl_types seen) {
    spl_types known = spl_known_type(emitter, operand);
    return spl_is_single(known) ? known : seen;
}

void spl_forget(spl_emitter *emitter, int first_slot, int end_slot) {
    for (int slot = first_slot; slot < end_slot && slot < emitter->plan->slot_count; slot++) {
        emitter->state.types[slot] = TYPES_ANY;
        emitter->state.unsaved[slot] = UNSAVED_NOTHING;
    }
}

/* ---- Reading ---- */

void emit_tag_at(spl_emitter *emitter, spl_address address) {
    emit_load(emitter, WASM_I32_LOAD8_U, address.base, address.offset + offsetof(TValue, tt_));
}

void emit_basic_type_at(spl_emitter *emitter, spl_address address) {
    emit_tag_at(emitter, address);
    emit_with_i32(emitter, WASM_I32_AND, BASIC_TYPE_BITS);
}

void emit_has_type(spl_emitter *emitter, spl_operand operand, spl_types single) {
    spl_types known = spl_known_type(emitter, operand);
    if (spl_is_single(known)) {
        emit_i32(emitter, known == single);
    } else {
        emit_tag_at(emitter, address_of(emitter, operand));
        emit_with_i32(emitter, WASM_I32_EQ, spl_tag_of(single));
    }
}

void emit_is_falsy(spl_emitter *emitter, spl_operand operand) {
    _Static_assert(LUA_VNIL == 0 && LUA_VFALSE == 1, "the two lowest tags");
    spl_types known = spl_known_type(emitter, operand);
    if (spl_is_single(known)) {
        emit_i32(emitter, (known & TYPES_FALSY) != 0);
    } else {
        emit_tag_at(emitter, address_of(emitter, operand));
        emit_with_i32(emitter, WASM_I32_LE_S, LUA_VFALSE);
    }
}

/* The function's constants outlive its code, so a string's address can be built in. */
static void emit_constant(spl_emitter *emitter, const TValue *constant, spl_types single) {
    if (single == TYPE_INTEGER) {
        emit_i64(emitter, constant->value_.i);
    } else if (single == TYPE_FLOAT) {
        spl_wasm_f64(emitter->wasm,
                     ttisinteger(constant) ? (double)ivalue(constant) : constant->value_.n);
    } else {
        emit_address(emitter, constant->value_.p);
    }
}

static void emit_payload_at(spl_emitter *emitter, spl_address address, spl_types single) {
    if (has_payload(single)) {
        emit_load(emitter, kinds[kind_of(single)].load, address.base, address.offset);
    }
}

void emit_payload(spl_emitter *emitter, spl_operand operand, spl_types single) {
    if (!has_payload(single)) {
        return;
    }
    if (spl_is_constant(&operand)) {
        emit_constant(emitter, &operand.constant, single);
    } else if (spl_known_type(emitter, operand) == single) {
        emit_get(emitter, local_of(emitter, spl_slot_of(emitter, operand), single));
    } else {
        emit_payload_at(emitter, address_of(emitter, operand), single);
    }
}

void emit_assume(spl_emitter *emitter, spl_operand operand, spl_types single) {
    if (spl_known_type(emitter, operand) == TYPES_ANY) {
        emit_payload(emitter, operand, single);
        emit_define(emitter, operand, single);
        emitter->state.unsaved[spl_slot_of(emitter, operand)] = UNSAVED_NOTHING;
    }
}

static void emit_fail_unless_tag_at(spl_emitter *emitter, spl_address address, spl_types single) {
    emit_tag_at(emitter, address);
    emit_with_i32(emitter, WASM_I32_NE, spl_tag_of(single));
    emit_fail_if(emitter);
}

void emit_expect(spl_emitter *emitter, spl_operand operand, spl_types single) {
    spl_types known = spl_known_type(emitter, operand);
    if (known == TYPES_ANY) {
        emit_fail_unless_tag_at(emitter, address_of(emitter, operand), single);
        emit_assume(emitter, operand, single);
    } else if (known != single) {
        emit_fail(emitter);
    }
}

void emit_expect_string(spl_emitter *emitter, spl_operand operand) {
    spl_types known = spl_known_type(emitter, operand);
    if (known == TYPES_ANY) {
        emit_basic_type_at(emitter, address_of(emitter, operand));
        emit_with_i32(emitter, WASM_I32_NE, LUA_TSTRING);
        emit_fail_if(emitter);
    } else if (!(known & TYPES_STRING)) {
        emit_fail(emitter);
    }
}

void emit_address_of(spl_emitter *emitter, spl_operand operand, int which) {
    static TValue copies[2];
    if (spl_known_type(emitter, operand) == TYPES_ANY) {
        emit_get(emitter, LOCAL_BASE);
        emit_with_i32(emitter, WASM_I32_ADD, (int32_t)address_of(emitter, operand).offset);
    } else {
        emit_address(emitter, &copies[which]);
        emit_tee(emitter, LOCAL_SCRATCH);
        emit_store(emitter, (spl_address){LOCAL_SCRATCH, 0}, operand);
    }
}

/* ---- Writing ---- */

void emit_define(spl_emitter *emitter, spl_operand target, spl_types single) {
    spl_state *state = &emitter->state;
    int slot = spl_slot_of(emitter, target);
    if (has_payload(single)) {
        emit_set(emitter, local_of(emitter, slot, single));
    }
    bool keeps_tag = state->types[slot] == single && state->unsaved[slot] != UNSAVED_TAG_AND_VALUE;
    state->types[slot] = single;
    state->unsaved[slot] = keeps_tag ? UNSAVED_VALUE : UNSAVED_TAG_AND_VALUE;
}

/* Not all 16 bytes: a stack slot and a table's node keep other things after the tag. */
static void emit_copy(spl_emitter *emitter, spl_address target, spl_address source) {
    emit_get(emitter, target.base);
    emit_load(emitter, WASM_I64_LOAD, source.base, source.offset);
    emit_access(emitter, WASM_I64_STORE, target.offset);
    emit_get(emitter, target.base);
    emit_tag_at(emitter, source);
    emit_access(emitter, WASM_I32_STORE8, target.offset + offsetof(TValue, tt_));
}

static void emit_define_any(spl_emitter *emitter, spl_operand target, spl_address source) {
    int slot = spl_slot_of(emitter, target);
    emit_copy(emitter, spl_address_of_slot(slot), source);
    spl_forget(emitter, slot, slot + 1);
}

void emit_define_checked(spl_emitter *emitter, spl_operand target, spl_address source,
                         spl_types expected) {
    if (spl_is_single(expected)) {
        emit_payload_at(emitter, source, expected);
        emit_define(emitter, target, expected);
    } else {
        emit_define_any(emitter, target, source);
    }
}

void emit_define_from(spl_emitter *emitter, spl_operand target, spl_address source,
                      spl_types expected) {
    if (spl_is_single(expected)) {
        emit_fail_unless_tag_at(emitter, source, expected);
    }
    emit_define_checked(emitter, target, source, expected);
}

void emit_move(spl_emitter *emitter, spl_operand target, spl_operand source) {
    spl_types known = spl_known_type(emitter, source);
    if (known == TYPES_ANY) {
        emit_define_any(emitter, target, address_of(emitter, source));
    } else {
        emit_payload(emitter, source, known);
        emit_define(emitter, target, known);
    }
}

/* A pointer is widened, since a processor stalls on reading 8 bytes just after writing 4. */
static void emit_store_payload(spl_emitter *emitter, spl_address target, spl_operand source,
                               spl_types single) {
    if (!has_payload(single)) {
        return;
    }
    emit_get(emitter, target.base);
    emit_payload(emitter, source, single);
    if (kind_of(single) == KIND_POINTER) {
        emit(emitter, WASM_I64_EXTEND_I32_U);
    }
    emit_access(emitter, single == TYPE_FLOAT ? WASM_F64_STORE : WASM_I64_STORE, target.offset);
}

void emit_store(spl_emitter *emitter, spl_address target, spl_operand source) {
    spl_types known = spl_known_type(emitter, source);
    if (known == TYPES_ANY) {
        emit_copy(emitter, target, address_of(emitter, source));
        return;
    }
    emit_store_payload(emitter, target, source, known);
    emit_get(emitter, target.base);
    emit_i32(emitter, spl_tag_of(known));
    emit_access(emitter, WASM_I32_STORE8, target.offset + offsetof(TValue, tt_));
}

void emit_save_slot(spl_emitter *emitter, int slot) {
    spl_state *state = &emitter->state;
    spl_operand source = spl_register_operand(slot - emitter->at.unit->base);
    if (state->unsaved[slot] == UNSAVED_VALUE) {
        emit_store_payload(emitter, spl_address_of_slot(slot), source, state->types[slot]);
    } else if (state->unsaved[slot] == UNSAVED_TAG_AND_VALUE) {
        emit_store(emitter, spl_address_of_slot(slot), source);
    }
    state->unsaved[slot] = UNSAVED_NOTHING;
}

void emit_save_all(spl_emitter *emitter) {
    for (int slot = 0; slot < emitter->plan->slot_count; slot++) {
        if (emitter->state.unsaved[slot] != UNSAVED_NOTHING) {
            emit_save_slot(emitter, slot);
        }
    }
}

void emit_set_top(spl_emitter *emitter, spl_operand end) {
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_BASE);
    emit_with_i32(emitter, WASM_I32_ADD, (int32_t)address_of(emitter, end).offset);
    emit_access(emitter, WASM_I32_STORE, offsetof(lua_State, top));
}

#include "lprefix.h"

#include "emit.h"

#define INTEGER_BITS 64
#define NO_PATH WASM_UNREACHABLE

/* By LUA_OPADD and the rest. */
static const struct {
    spl_wasm_opcode on_integers;
    spl_wasm_opcode on_floats;
} opcodes[] = {
    [LUA_OPADD] = {WASM_I64_ADD, WASM_F64_ADD}, [LUA_OPSUB] = {WASM_I64_SUB, WASM_F64_SUB},
    [LUA_OPMUL] = {WASM_I64_MUL, WASM_F64_MUL}, [LUA_OPMOD] = {WASM_I64_REM_S, NO_PATH},
    [LUA_OPPOW] = {NO_PATH, WASM_F64_MUL}, /* for a square */
    [LUA_OPDIV] = {NO_PATH, WASM_F64_DIV},      [LUA_OPIDIV] = {WASM_I64_DIV_S, WASM_F64_DIV},
    [LUA_OPBAND] = {WASM_I64_AND, NO_PATH},     [LUA_OPBOR] = {WASM_I64_OR, NO_PATH},
    [LUA_OPBXOR] = {WASM_I64_XOR, NO_PATH},     [LUA_OPSHL] = {WASM_I64_SHL, NO_PATH},
    [LUA_OPSHR] = {WASM_I64_SHR_U, NO_PATH},
};

/* ---- Integers ---- */

static bool is_division(const spl_binary *binary) {
    return binary->operation == LUA_OPMOD || binary->operation == LUA_OPIDIV;
}

static bool is_shift(const spl_binary *binary) {
    return binary->operation == LUA_OPSHL || binary->operation == LUA_OPSHR;
}

/* The right operand if it is an integer constant, and else 0. */
static lua_Integer constant_right(const spl_binary *binary) {
    const TValue *right = &binary->right.constant;
    return spl_is_constant(&binary->right) && ttisinteger(right) ? ivalue(right) : 0;
}

/* Lua compiles `x << 3` as `x >> -3`. */
static void straighten_shift(spl_binary *binary) {
    if (binary->operation == LUA_OPSHR && constant_right(binary) < 0) {
        binary->operation = LUA_OPSHL;
        binary->right = spl_integer_operand(-constant_right(binary));
    }
}

/* Wasm agrees with Lua only on a positive divisor, and on a shift within the word. */
static void emit_check_right_operand(spl_emitter *emitter, const spl_binary *binary) {
    lua_Integer constant = constant_right(binary);
    if (is_division(binary) && constant <= 0) {
        emit_payload(emitter, binary->right, TYPE_INTEGER);
        emit_with_i64(emitter, WASM_I64_LE_S, 0);
        emit_fail_if(emitter);
    } else if (is_shift(binary) && (constant <= 0 || constant >= INTEGER_BITS)) {
        emit_payload(emitter, binary->right, TYPE_INTEGER);
        emit_with_i64(emitter, WASM_I64_GE_U, INTEGER_BITS);
        emit_fail_if(emitter);
    }
}

static void emit_on_integers(spl_emitter *emitter, const spl_binary *binary,
                             spl_wasm_opcode opcode) {
    emit_payload(emitter, binary->left, TYPE_INTEGER);
    emit_payload(emitter, binary->right, TYPE_INTEGER);
    emit(emitter, opcode);
}

/* Wasm rounds towards zero and Lua downwards, which differs when the remainder is negative. */
static void emit_floored_division(spl_emitter *emitter, const spl_binary *binary) {
    if (binary->operation == LUA_OPIDIV) {
        emit_on_integers(emitter, binary, WASM_I64_DIV_S);
        emit_tee(emitter, LOCAL_INTEGER);
        emit_payload(emitter, binary->left, TYPE_INTEGER);
        emit_get(emitter, LOCAL_INTEGER);
        emit_payload(emitter, binary->right, TYPE_INTEGER);
        emit(emitter, WASM_I64_MUL);
        emit(emitter, WASM_I64_SUB);
        emit_with_i64(emitter, WASM_I64_SHR_S, INTEGER_BITS - 1);
    } else {
        emit_on_integers(emitter, binary, WASM_I64_REM_S);
        emit_tee(emitter, LOCAL_INTEGER);
        emit_get(emitter, LOCAL_INTEGER);
        emit_with_i64(emitter, WASM_I64_SHR_S, INTEGER_BITS - 1);
        emit_payload(emitter, binary->right, TYPE_INTEGER);
        emit(emitter, WASM_I64_AND);
    }
    emit(emitter, WASM_I64_ADD);
}

static void emit_integer_path(spl_emitter *emitter, const spl_binary *binary) {
    lua_Integer divisor = constant_right(binary);
    bool is_power_of_two = divisor > 0 && (divisor & (divisor - 1)) == 0;

    emit_check_right_operand(emitter, binary);
    if (!is_division(binary)) {
        emit_on_integers(emitter, binary, opcodes[binary->operation].on_integers);
    } else if (!is_power_of_two) {
        emit_floored_division(emitter, binary);
    } else if (binary->operation == LUA_OPMOD) {
        emit_payload(emitter, binary->left, TYPE_INTEGER);
        emit_with_i64(emitter, WASM_I64_AND, divisor - 1);
    } else {
        emit_payload(emitter, binary->left, TYPE_INTEGER);
        emit_with_i64(emitter, WASM_I64_SHR_S, __builtin_ctzll((uint64_t)divisor));
    }
    emit_define_computed(emitter, TYPE_INTEGER);
}

/* ---- Floats ---- */

static void emit_converted_integer(spl_emitter *emitter, spl_operand operand) {
    emit_payload(emitter, operand, TYPE_INTEGER);
    emit(emitter, WASM_F64_CONVERT_I64_S);
}

void emit_as_float(spl_emitter *emitter, spl_operand operand, spl_types types) {
    types = spl_likely_types(emitter, operand, types) & TYPES_NUMBER;
    if (types == TYPES_NUMBER) {
        emit_has_type(emitter, operand, TYPE_FLOAT);
        emit_open(emitter, WASM_IF, WASM_F64);
        emit_payload(emitter, operand, TYPE_FLOAT);
        emit(emitter, WASM_ELSE);
        emit_has_type(emitter, operand, TYPE_INTEGER);
        emit_fail_unless(emitter);
        emit_converted_integer(emitter, operand);
        emit_close(emitter);
    } else if (types == TYPE_INTEGER && !spl_is_constant(&operand)) {
        emit_expect(emitter, operand, TYPE_INTEGER);
        emit_converted_integer(emitter, operand);
    } else {
        if (types != TYPE_INTEGER) {
            emit_expect(emitter, operand, TYPE_FLOAT);
        }
        emit_payload(emitter, operand, TYPE_FLOAT);
    }
}

static void emit_modulo(spl_emitter *emitter) {
    emitter->at.may_exit = false;
    emit_call_import(emitter, IMPORT_modulo);
    emit_tee(emitter, LOCAL_FLOAT);
    emit_get(emitter, LOCAL_FLOAT);
    emit(emitter, WASM_F64_EQ);
    emit_fail_unless(emitter);
    emit_get(emitter, LOCAL_FLOAT);
}

bool spl_is_square(const spl_binary *arithmetic) {
    return arithmetic->operation == LUA_OPPOW && constant_right(arithmetic) == 2;
}

static void emit_float_path(spl_emitter *emitter, const spl_binary *binary) {
    const spl_observation *seen = emitter->at.seen;
    emit_as_float(emitter, binary->left, seen->left);
    bool is_square = spl_is_square(binary);
    if (is_square) {
        emit_tee(emitter, LOCAL_FLOAT);
        emit_get(emitter, LOCAL_FLOAT);
    } else {
        emit_as_float(emitter, binary->right, seen->right);
    }

    if (binary->operation == LUA_OPMOD) {
        emit_modulo(emitter);
    } else if (binary->operation == LUA_OPPOW && !is_square) {
        emit_call_import(emitter, IMPORT_power);
    } else {
        emit(emitter, opcodes[binary->operation].on_floats);
    }
    if (binary->operation == LUA_OPIDIV) {
        emit(emitter, WASM_F64_FLOOR);
    }
    emit_define_computed(emitter, TYPE_FLOAT);
}

/* ---- Either ---- */

/* Does the instruction if both operands are integers, and else falls through. */
static void emit_if_integers(spl_emitter *emitter, const spl_binary *binary) {
    spl_state before;
    emit_has_type(emitter, binary->left, TYPE_INTEGER);
    emit_has_type(emitter, binary->right, TYPE_INTEGER);
    emit(emitter, WASM_I32_AND);
    emit_when(emitter, &before);
    emit_integer_path(emitter, binary);
    emit_goto(emitter, emitter->attempt->done);
    emit_when_ends(emitter, &before);
}

static void emit_only_integers(spl_emitter *emitter, const spl_binary *binary) {
    emit_expect(emitter, binary->left, TYPE_INTEGER);
    emit_expect(emitter, binary->right, TYPE_INTEGER);
    emit_integer_path(emitter, binary);
}

void emit_arithmetic(spl_emitter *emitter) {
    spl_binary binary = spl_decode_arithmetic(emitter->at.unit->proto, emitter->at.instruction);
    straighten_shift(&binary);
    spl_types left = spl_likely_types(emitter, binary.left, emitter->at.seen->left);
    spl_types right = spl_likely_types(emitter, binary.right, emitter->at.seen->right);
    bool has_integer_path =
        opcodes[binary.operation].on_integers != NO_PATH && (left & right & TYPE_INTEGER);

    spl_attempt attempt;
    emit_try(emitter, &attempt);
    if (!(left & TYPES_NUMBER) || !(right & TYPES_NUMBER)) {
        emit_fail(emitter);
    } else if (spl_is_bitwise(binary.operation) ||
               (has_integer_path && !((left | right) & TYPE_FLOAT))) {
        emit_only_integers(emitter, &binary);
    } else {
        if (has_integer_path) {
            emit_if_integers(emitter, &binary);
        }
        emit_float_path(emitter, &binary);
    }
    emit_fallback(emitter, &attempt, IMPORT_arithmetic);
}

/* -x is 0 - x on integers, and ~x is -1 - x. */
void emit_negation(spl_emitter *emitter) {
    bool is_bitwise = spl_opcode(emitter) == OP_BNOT;
    spl_operand operand = spl_operand_b(emitter);
    spl_binary subtraction = {LUA_OPSUB, spl_integer_operand(is_bitwise ? -1 : 0), operand};
    spl_types types = spl_likely_types(emitter, operand, emitter->at.seen->left);

    spl_attempt attempt;
    emit_try(emitter, &attempt);
    if (is_bitwise || !(types & TYPE_FLOAT)) {
        emit_only_integers(emitter, &subtraction);
    } else {
        if (types & TYPE_INTEGER) {
            emit_if_integers(emitter, &subtraction);
        }
        emit_as_float(emitter, operand, TYPE_FLOAT);
        emit(emitter, WASM_F64_NEG);
        emit_define(emitter, spl_above_a(emitter, 0), TYPE_FLOAT);
    }
    emit_fallback(emitter, &attempt, IMPORT_unary);
}

void emit_not(spl_emitter *emitter) {
    int slot = spl_slot_of(emitter, spl_above_a(emitter, 0));
    emit_get(emitter, LOCAL_BASE);
    emit_i32(emitter, LUA_VTRUE);
    emit_i32(emitter, LUA_VFALSE);
    emit_is_falsy(emitter, spl_operand_b(emitter));
    emit(emitter, WASM_SELECT);
    emit_access(emitter, WASM_I32_STORE8, spl_address_of_slot(slot).offset + offsetof(TValue, tt_));
    spl_forget(emitter, slot, slot + 1);
}

/* ---- Length ---- */

void emit_string_length(spl_emitter *emitter, spl_operand string) {
    bool is_long = spl_known_type(emitter, string) == TYPE_LONG_STRING;
    emit_payload(emitter, string, is_long ? TYPE_LONG_STRING : TYPE_SHORT_STRING);
    emit_set(emitter, LOCAL_KEY);

    emit_load(emitter, WASM_I32_LOAD, LOCAL_KEY, offsetof(TString, u.lnglen));
    emit_load(emitter, WASM_I32_LOAD8_U, LOCAL_KEY, offsetof(TString, shrlen));
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_get(emitter, LOCAL_SCRATCH);
    emit_with_i32(emitter, WASM_I32_EQ, UINT8_MAX); /* which marks a long string */
    emit(emitter, WASM_SELECT);
    emit(emitter, WASM_I64_EXTEND_I32_U);
}

static void emit_table_length(spl_emitter *emitter, spl_operand operand) {
    emit_take_table(emitter, operand);
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_call_import(emitter, IMPORT_length);
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_with_i32(emitter, WASM_I32_LT_S, 0);
    emit_fail_if(emitter);
    emit_get(emitter, LOCAL_SCRATCH);
    emit(emitter, WASM_I64_EXTEND_I32_U);
}

void emit_length(spl_emitter *emitter) {
    spl_operand operand = spl_operand_b(emitter);
    spl_types types = spl_likely_types(emitter, operand, emitter->at.seen->left);
    emitter->at.may_exit &= types == TYPE_TABLE || spl_is_within(types, TYPES_STRING);

    spl_attempt attempt;
    emit_try(emitter, &attempt);
    if (types & TYPE_TABLE) {
        emit_table_length(emitter, operand);
    } else {
        emit_expect_string(emitter, operand);
        emit_string_length(emitter, operand);
    }
    emit_define(emitter, spl_above_a(emitter, 0), TYPE_INTEGER);
    emit_fallback(emitter, &attempt, IMPORT_unary);
}

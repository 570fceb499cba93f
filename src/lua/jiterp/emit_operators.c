#include "lprefix.h"

#include "emit.h"

#define INTEGER_BITS 64
#define NO_PATH WASM_UNREACHABLE

/* By LUA_OPADD and the rest. */
static const struct {
    spl_wasm_opcode on_integers;
    spl_wasm_opcode on_floats;
} opcodes[] = {
    [LUA_OPADD] = {WASM_I64_ADD, WASM_F64_ADD},
    [LUA_OPSUB] = {WASM_I64_SUB, WASM_F64_SUB},
    [LUA_OPMUL] = {WASM_I64_MUL, WASM_F64_MUL},
    [LUA_OPMOD] = {WASM_I64_REM_S, NO_PATH},
    [LUA_OPPOW] = {NO_PATH, NO_PATH},
    [LUA_OPDIV] = {NO_PATH, WASM_F64_DIV},
    [LUA_OPIDIV] = {WASM_I64_DIV_S, WASM_F64_DIV},
    [LUA_OPBAND] = {WASM_I64_AND, NO_PATH},
    [LUA_OPBOR] = {WASM_I64_OR, NO_PATH},
    [LUA_OPBXOR] = {WASM_I64_XOR, NO_PATH},
    [LUA_OPSHL] = {WASM_I64_SHL, NO_PATH},
    [LUA_OPSHR] = {WASM_I64_SHR_U, NO_PATH},
};

static bool is_division(const spl_binary *binary) {
    return binary->operation == LUA_OPMOD || binary->operation == LUA_OPIDIV;
}

static bool is_shift(const spl_binary *binary) {
    return binary->operation == LUA_OPSHL || binary->operation == LUA_OPSHR;
}

/* Lua compiles `x << 3` as `x >> -3`. */
static void straighten_shift(spl_binary *binary) {
    if (binary->operation == LUA_OPSHR && spl_is_constant(&binary->right) &&
        ivalue(&binary->right.constant) < 0) {
        binary->operation = LUA_OPSHL;
        binary->right = spl_integer_operand(-ivalue(&binary->right.constant));
    }
}

/* Wasm agrees with Lua only on a positive divisor, and on a shift within the word. */
static void emit_check_right_operand(spl_emitter *emitter, const spl_binary *binary,
                                     spl_label slow) {
    if (is_division(binary)) {
        emit_integer(emitter, &binary->right);
        emit_with_i64(emitter, WASM_I64_LE_S, 0);
        emit_br_if(emitter, slow);
    } else if (is_shift(binary)) {
        emit_integer(emitter, &binary->right);
        emit_with_i64(emitter, WASM_I64_GE_U, INTEGER_BITS);
        emit_br_if(emitter, slow);
    }
}

static void emit_on_integers(spl_emitter *emitter, const spl_binary *binary,
                             spl_wasm_opcode opcode) {
    emit_integer(emitter, &binary->left);
    emit_integer(emitter, &binary->right);
    emit(emitter, opcode);
}

/* Wasm rounds towards zero and Lua downwards, which differs when the remainder is negative. */
static void emit_floored_division(spl_emitter *emitter, const spl_binary *binary) {
    if (binary->operation == LUA_OPIDIV) {
        emit_on_integers(emitter, binary, WASM_I64_DIV_S);
    }
    emit_on_integers(emitter, binary, WASM_I64_REM_S);
    if (binary->operation == LUA_OPMOD) {
        emit_tee(emitter, LOCAL_INTEGER);
        emit_get(emitter, LOCAL_INTEGER);
    }
    emit_with_i64(emitter, WASM_I64_SHR_S, INTEGER_BITS - 1);
    if (binary->operation == LUA_OPMOD) {
        emit_integer(emitter, &binary->right);
        emit(emitter, WASM_I64_AND);
    }
    emit(emitter, WASM_I64_ADD);
}

static void emit_integer_result(spl_emitter *emitter, const spl_binary *binary) {
    lua_Integer divisor = spl_is_constant(&binary->right) ? ivalue(&binary->right.constant) : 0;
    bool is_power_of_two = divisor > 0 && (divisor & (divisor - 1)) == 0;

    if (!is_division(binary)) {
        emit_on_integers(emitter, binary, opcodes[binary->operation].on_integers);
    } else if (!is_power_of_two) {
        emit_floored_division(emitter, binary);
    } else if (binary->operation == LUA_OPMOD) {
        emit_integer(emitter, &binary->left);
        emit_with_i64(emitter, WASM_I64_AND, divisor - 1);
    } else {
        emit_integer(emitter, &binary->left);
        emit_with_i64(emitter, WASM_I64_SHR_S, __builtin_ctzll((uint64_t)divisor));
    }
}

/* Falls through unless both operands are integers. */
static void emit_integer_path(spl_emitter *emitter, const spl_binary *binary, spl_paths paths) {
    spl_label other = emit_block(emitter);
    emit_unless_operand_tag(emitter, &binary->left, LUA_VNUMINT, other);
    emit_unless_operand_tag(emitter, &binary->right, LUA_VNUMINT, other);
    emit_check_right_operand(emitter, binary, paths.slow);
    emit_get(emitter, LOCAL_BASE);
    emit_integer_result(emitter, binary);
    emit_store_integer(emitter, spl_slot_a(emitter, 0));
    emit_br(emitter, paths.done);
    emit_close(emitter);
}

static void emit_as_float(spl_emitter *emitter, const spl_operand *operand, spl_label slow) {
    if (spl_is_constant(operand)) {
        emit_float(emitter, operand);
        return;
    }
    spl_slot slot = spl_register_slot(operand->index);
    emit_has_tag(emitter, slot, LUA_VNUMFLT);
    emit_open(emitter, WASM_IF, WASM_F64);
    emit_float(emitter, operand);
    emit(emitter, WASM_ELSE);
    emit_unless_tag(emitter, slot, LUA_VNUMINT, slow);
    emit_integer(emitter, operand);
    emit(emitter, WASM_F64_CONVERT_I64_S);
    emit_close(emitter);
}

static void emit_float_path(spl_emitter *emitter, const spl_binary *binary, spl_label slow) {
    emit_get(emitter, LOCAL_BASE);
    emit_as_float(emitter, &binary->left, slow);
    emit_as_float(emitter, &binary->right, slow);
    emit(emitter, opcodes[binary->operation].on_floats);
    if (binary->operation == LUA_OPIDIV) {
        emit(emitter, WASM_F64_FLOOR);
    }
    emit_store_float(emitter, spl_slot_a(emitter, 0));
}

void emit_arithmetic(spl_emitter *emitter) {
    spl_binary binary = spl_decode_arithmetic(emitter->proto, emitter->instruction);
    straighten_shift(&binary);

    spl_paths paths = emit_paths_begin(emitter);
    if (opcodes[binary.operation].on_integers != NO_PATH &&
        spl_may_have_tag(&binary.right, LUA_VNUMINT)) {
        emit_integer_path(emitter, &binary, paths);
    }
    if (opcodes[binary.operation].on_floats != NO_PATH) {
        emit_float_path(emitter, &binary, paths.slow);
    } else {
        emit_br(emitter, paths.slow);
    }
    emit_paths_end(emitter, paths, SPL_HELPER_arithmetic);
}

/* -x is 0 - x on integers, and ~x is -1 - x. */
void emit_negation(spl_emitter *emitter) {
    bool is_bitwise = GET_OPCODE(emitter->instruction) == OP_BNOT;
    spl_binary subtraction = {
        .operation = LUA_OPSUB,
        .left = spl_integer_operand(is_bitwise ? -1 : 0),
        .right = spl_register_operand(GETARG_B(emitter->instruction)),
    };
    spl_paths paths = emit_paths_begin(emitter);
    emit_integer_path(emitter, &subtraction, paths);
    if (is_bitwise) {
        emit_br(emitter, paths.slow);
    } else {
        emit_unless_tag(emitter, spl_slot_b(emitter), LUA_VNUMFLT, paths.slow);
        emit_get(emitter, LOCAL_BASE);
        emit_float(emitter, &subtraction.right);
        emit(emitter, WASM_F64_NEG);
        emit_store_float(emitter, spl_slot_a(emitter, 0));
    }
    emit_paths_end(emitter, paths, SPL_HELPER_unary);
}

void emit_not(spl_emitter *emitter) {
    emit_get(emitter, LOCAL_BASE);
    emit_i32(emitter, LUA_VTRUE);
    emit_i32(emitter, LUA_VFALSE);
    emit_is_false(emitter, spl_slot_b(emitter));
    emit(emitter, WASM_SELECT);
    emit_access(emitter, WASM_I32_STORE8, spl_slot_a(emitter, 0).offset + offsetof(TValue, tt_));
}

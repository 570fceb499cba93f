/* Lua's many opcodes for one operation, brought back to that operation and two operands. */
#ifndef SPL_DECODE_H
#define SPL_DECODE_H

#include <stdbool.h>

#include "lobject.h"
#include "lopcodes.h"

#define SPL_CONSTANT INT16_MIN

/* The registers of a numeric `for`, above A. For integers the limit becomes a count of rounds. */
enum {
    FOR_INDEX,
    FOR_LIMIT,
    FOR_STEP,
    FOR_VARIABLE
};

/* The registers of a generic `for`, above A. The iterator and its state come first. */
enum {
    ITERATOR_CONTROL = 2,
    ITERATOR_CLOSING,
    ITERATOR_FIRST_RESULT
};

typedef struct spl_operand {
    int index; /* of a register, or SPL_CONSTANT */
    TValue constant;
} spl_operand;

typedef struct spl_binary {
    int operation; /* LUA_OPADD and the like, or LUA_OPEQ, LUA_OPLT or LUA_OPLE */
    spl_operand left;
    spl_operand right;
} spl_binary;

/* Reading or writing `object[key]`. */
typedef struct spl_access {
    spl_operand object;
    spl_operand key;
    bool is_upvalue; /* the object's index is an upvalue's */
    bool is_write;
} spl_access;

static inline bool spl_is_arithmetic(OpCode opcode) {
    return opcode >= OP_ADDI && opcode <= OP_SHR;
}

static inline bool spl_is_comparison(OpCode opcode) {
    return opcode >= OP_EQ && opcode <= OP_GEI;
}

static inline bool spl_is_access(OpCode opcode) {
    return (opcode >= OP_GETTABUP && opcode <= OP_SETFIELD) || opcode == OP_SELF;
}

static inline bool spl_is_bitwise(int operation) {
    return operation >= LUA_OPBAND && operation <= LUA_OPSHR;
}

static inline bool spl_is_constant(const spl_operand *operand) {
    return operand->index == SPL_CONSTANT;
}

static inline spl_operand spl_register_operand(int index) {
    return (spl_operand){.index = index};
}

static inline spl_operand spl_constant_operand(const Proto *proto, int index) {
    return (spl_operand){.index = SPL_CONSTANT, .constant = proto->k[index]};
}

static inline spl_operand spl_integer_operand(lua_Integer value) {
    return (spl_operand){.index = SPL_CONSTANT, .constant = {{.i = value}, LUA_VNUMINT}};
}

static inline spl_operand spl_tag_operand(lu_byte tag) {
    return (spl_operand){.index = SPL_CONSTANT, .constant = {.tt_ = tag}};
}

/* C, which is a constant if k is set. */
static inline spl_operand spl_operand_c(const Proto *proto, Instruction instruction) {
    int c = GETARG_C(instruction);
    return TESTARG_k(instruction) ? spl_constant_operand(proto, c) : spl_register_operand(c);
}

/* From OP_ADDI to OP_SHR. The opcodes of each family are in the order of LUA_OPADD and the rest. */
static inline spl_binary spl_decode_arithmetic(const Proto *proto, Instruction instruction) {
    int opcode = GET_OPCODE(instruction);
    spl_operand b = spl_register_operand(GETARG_B(instruction));
    if (opcode >= OP_ADD) {
        return (spl_binary){opcode - OP_ADD, b, spl_register_operand(GETARG_C(instruction))};
    }
    spl_operand immediate = spl_integer_operand(GETARG_sC(instruction));
    switch (opcode) {
    case OP_ADDI:
        return (spl_binary){LUA_OPADD, b, immediate};
    case OP_SHRI:
        return (spl_binary){LUA_OPSHR, b, immediate};
    case OP_SHLI:
        return (spl_binary){LUA_OPSHL, immediate, b};
    default:
        return (spl_binary){opcode - OP_ADDK, b,
                            spl_constant_operand(proto, GETARG_C(instruction))};
    }
}

static inline spl_access spl_decode_access(const Proto *proto, Instruction instruction) {
    OpCode opcode = GET_OPCODE(instruction);
    bool is_write = opcode >= OP_SETTABUP && opcode <= OP_SETFIELD;
    int key = is_write ? GETARG_B(instruction) : GETARG_C(instruction);
    spl_access access = {
        .object = spl_register_operand(is_write ? GETARG_A(instruction) : GETARG_B(instruction)),
        .is_upvalue = opcode == OP_GETTABUP || opcode == OP_SETTABUP,
        .is_write = is_write,
    };
    if (opcode == OP_SELF) {
        access.key = spl_operand_c(proto, instruction);
    } else if (opcode == OP_GETTABLE || opcode == OP_SETTABLE) {
        access.key = spl_register_operand(key);
    } else if (opcode == OP_GETI || opcode == OP_SETI) {
        access.key = spl_integer_operand(key);
    } else {
        access.key = spl_constant_operand(proto, key);
    }
    return access;
}

/* From OP_EQ to OP_GEI. "Greater" becomes "less" with the operands swapped. */
static inline spl_binary spl_decode_comparison(const Proto *proto, Instruction instruction) {
    spl_operand a = spl_register_operand(GETARG_A(instruction));
    spl_operand immediate = spl_integer_operand(GETARG_sB(instruction));
    int opcode = GET_OPCODE(instruction);
    switch (opcode) {
    case OP_EQK:
        return (spl_binary){LUA_OPEQ, a, spl_constant_operand(proto, GETARG_B(instruction))};
    case OP_EQI:
    case OP_LTI:
    case OP_LEI:
        return (spl_binary){opcode - OP_EQI, a, immediate};
    case OP_GTI:
        return (spl_binary){LUA_OPLT, immediate, a};
    case OP_GEI:
        return (spl_binary){LUA_OPLE, immediate, a};
    default:
        return (spl_binary){opcode - OP_EQ, a, spl_register_operand(GETARG_B(instruction))};
    }
}

#endif

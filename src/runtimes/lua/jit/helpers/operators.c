#include "lprefix.h"

#include "helpers.h"

#include "jit/base/decode.h"
#include "ldebug.h"
#include "lgc.h"
#include "ltm.h"
#include "lvm.h"

static const TValue *value_of(const spl_frame *frame, const spl_operand *operand) {
    return spl_is_constant(operand) ? &operand->constant : spl_register_of(frame, operand->index);
}

/* The MMBIN after an arithmetic instruction has its operands as the source wrote them. */
static void try_metamethod(lua_State *L, const Instruction *position, StkId result) {
    spl_frame frame = spl_frame_at(L, position);
    int b = GETARG_B(frame.instruction);
    int is_flipped = GETARG_k(frame.instruction);
    TMS event = (TMS)GETARG_C(frame.instruction);

    if (GET_OPCODE(frame.instruction) == OP_MMBIN) {
        luaT_trybinTM(L, s2v(frame.a), spl_register_of(&frame, b), result, event);
    } else if (GET_OPCODE(frame.instruction) == OP_MMBINK) {
        luaT_trybinassocTM(L, s2v(frame.a), spl_constant_of(&frame, b), is_flipped, result, event);
    } else {
        luaT_trybiniTM(L, s2v(frame.a), sC2int(b), is_flipped, result, event);
    }
}

int spl_helper_arithmetic(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_at(L, position);
    spl_binary binary = spl_decode_arithmetic(spl_closure_of(&frame)->p, frame.instruction);
    const TValue *left = value_of(&frame, &binary.left);
    const TValue *right = value_of(&frame, &binary.right);

    if (luaO_rawarith(L, binary.operation, left, right, s2v(frame.a))) {
        return false;
    }
    try_metamethod(L, position + 1, frame.a);
    return frame.ci->u.l.trap;
}

int spl_helper_unary(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_at(L, position);
    const TValue *operand = spl_register_of(&frame, GETARG_B(frame.instruction));
    OpCode opcode = GET_OPCODE(frame.instruction);
    if (opcode == OP_LEN) {
        luaV_objlen(L, frame.a, operand);
    } else {
        luaO_arith(L, opcode == OP_UNM ? LUA_OPUNM : LUA_OPBNOT, operand, operand, frame.a);
    }
    return frame.ci->u.l.trap;
}

int spl_helper_concat(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
    int count = GETARG_B(frame.instruction);
    L->top.p = frame.a + count;
    luaV_concat(L, count);
    luaC_checkGC(L);
    return frame.ci->u.l.trap;
}

static int evaluate_with_immediate(lua_State *L, const spl_frame *frame) {
    spl_binary test = spl_decode_comparison(spl_closure_of(frame)->p, frame->instruction);
    const TValue *left = value_of(frame, &test.left);
    const TValue *right = value_of(frame, &test.right);
    if (test.operation == LUA_OPEQ) {
        return luaV_rawequalobj(left, right);
    }
    if (ttisnumber(s2v(frame->a))) {
        return (test.operation == LUA_OPLT ? luaV_lessthan : luaV_lessequal)(L, left, right);
    }
    return luaT_callorderiTM(L, s2v(frame->a), GETARG_sB(frame->instruction),
                             spl_is_constant(&test.left), GETARG_C(frame->instruction),
                             test.operation == LUA_OPLT ? TM_LT : TM_LE);
}

static int evaluate(lua_State *L, const spl_frame *frame) {
    OpCode opcode = GET_OPCODE(frame->instruction);
    const TValue *a = s2v(frame->a);
    int b = GETARG_B(frame->instruction);
    switch (opcode) {
    case OP_EQ:
        return luaV_equalobj(L, a, spl_register_of(frame, b));
    case OP_EQK:
        return luaV_rawequalobj(a, spl_constant_of(frame, b));
    case OP_LT:
        return luaV_lessthan(L, a, spl_register_of(frame, b));
    case OP_LE:
        return luaV_lessequal(L, a, spl_register_of(frame, b));
    default:
        return evaluate_with_immediate(L, frame);
    }
}

int spl_helper_compare(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_at(L, position);
    int condition = evaluate(L, &frame) != 0;
    if (!frame.ci->u.l.trap) {
        return condition;
    }
    bool takes_jump = condition == GETARG_k(frame.instruction);
    SPL_BRANCH_AT(ci_func(frame.ci)->p, position, takes_jump);
    frame.ci->u.l.savedpc = position + 1 + (takes_jump ? GETARG_sJ(*position) : 0);
    return SPL_COMPARE_TRAPPED;
}

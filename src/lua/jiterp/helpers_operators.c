#include "lprefix.h"

#include "helpers.h"

#include "decode.h"
#include "lgc.h"
#include "ltm.h"
#include "lvm.h"

static const TValue *value_of(const spl_frame *frame, const spl_operand *operand) {
    return spl_is_constant(operand) ? &operand->constant : spl_register_of(frame, operand->index);
}

/* The MMBIN after an arithmetic instruction has its operands as the source wrote them. */
static void try_metamethod(lua_State *L, const Instruction *site, StkId result) {
    spl_frame frame = spl_frame_at(L, site);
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

int spl_helper_arithmetic(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_at(L, site);
    spl_binary binary = spl_decode_arithmetic(spl_closure_of(&frame)->p, frame.instruction);
    const TValue *left = value_of(&frame, &binary.left);
    const TValue *right = value_of(&frame, &binary.right);

    if (luaO_rawarith(L, binary.operation, left, right, s2v(frame.a))) {
        return false;
    }
    try_metamethod(L, site + 1, frame.a);
    return frame.ci->u.l.trap;
}

int spl_helper_unary(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_at(L, site);
    const TValue *operand = spl_register_of(&frame, GETARG_B(frame.instruction));
    OpCode opcode = GET_OPCODE(frame.instruction);
    if (opcode == OP_LEN) {
        luaV_objlen(L, frame.a, operand);
    } else {
        luaO_arith(L, opcode == OP_UNM ? LUA_OPUNM : LUA_OPBNOT, operand, operand, frame.a);
    }
    return frame.ci->u.l.trap;
}

int spl_helper_concat(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_keeping_top(L, site);
    int count = GETARG_B(frame.instruction);
    L->top.p = frame.a + count;
    luaV_concat(L, count);
    luaC_checkGC(L);
    return frame.ci->u.l.trap;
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
    default: { /* With an immediate, generated code has dealt with numbers. */
        bool is_flipped = opcode == OP_GTI || opcode == OP_GEI;
        TMS event = opcode == OP_LTI || opcode == OP_GTI ? TM_LT : TM_LE;
        return luaT_callorderiTM(L, a, sC2int(b), is_flipped, GETARG_C(frame->instruction), event);
    }
    }
}

int spl_helper_compare(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_at(L, site);
    int condition = evaluate(L, &frame) != 0;
    if (!frame.ci->u.l.trap) {
        return condition;
    }
    bool takes_jump = condition == GETARG_k(frame.instruction);
    frame.ci->u.l.savedpc = site + 1 + (takes_jump ? GETARG_sJ(*site) : 0);
    return SPL_COMPARE_TRAPPED;
}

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
static inline SPL_INLINED void try_metamethod(lua_State *L, const spl_frame *arithmetic) {
    spl_frame frame = spl_frame_at(L, arithmetic->position + 1);
    int b = GETARG_B(frame.instruction);
    TMS event = (TMS)GETARG_C(frame.instruction);
    if (GET_OPCODE(frame.instruction) == OP_MMBINI) {
        luaT_trybiniTM(L, s2v(frame.a), sC2int(b), GETARG_k(frame.instruction), arithmetic->a,
                       event);
        return;
    }
    bool has_constant = GET_OPCODE(frame.instruction) == OP_MMBINK;
    bool is_flipped = has_constant && GETARG_k(frame.instruction);
    const TValue *other = has_constant ? spl_constant_of(&frame, b) : spl_register_of(&frame, b);
    const TValue *left = is_flipped ? other : s2v(frame.a);
    const TValue *right = is_flipped ? s2v(frame.a) : other;
    const TValue *function = spl_lua_metamethod_of(L, left, event);
    if (function != NULL) {
        spl_call_metamethod_into_a(L, arithmetic, function, left, right);
    } else {
        luaT_trybinTM(L, left, right, arithmetic->a, event);
    }
}

SPL_OUT_OF_LINE static bool try_numbers(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_at(L, position);
    spl_binary binary = spl_decode_arithmetic(spl_closure_of(&frame)->p, frame.instruction);
    return luaO_rawarith(L, binary.operation, value_of(&frame, &binary.left),
                         value_of(&frame, &binary.right), s2v(frame.a));
}

int spl_helper_arithmetic(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    /* B is a register in every form of the instruction. */
    if (ttistable(spl_register_of(&frame, GETARG_B(frame.instruction))) ||
        !try_numbers(L, frame.position)) {
        try_metamethod(L, &frame);
    }
    return frame.ci->u.l.trap;
}

int spl_helper_unary(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    const TValue *operand = spl_register_of(&frame, GETARG_B(frame.instruction));
    OpCode opcode = GET_OPCODE(frame.instruction);
    if (opcode == OP_LEN) {
        luaV_objlen(L, frame.a, operand);
    } else {
        luaO_arith(L, opcode == OP_UNM ? LUA_OPUNM : LUA_OPBNOT, operand, operand, frame.a);
    }
    return frame.ci->u.l.trap;
}

int spl_helper_concat(lua_State *L, spl_frame frame) {
    int count = GETARG_B(frame.instruction);
    L->top.p = frame.a + count;
    luaV_concat(L, count);
    if (!SPL_IS_UNWINDING) {
        luaC_checkGC(L);
    }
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

SPL_OUT_OF_LINE static int evaluate_as_lua_does(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_at(L, position);
    OpCode opcode = GET_OPCODE(frame.instruction);
    const TValue *a = s2v(frame.a);
    int b = GETARG_B(frame.instruction);
    switch (opcode) {
    case OP_EQ:
        return luaV_equalobj(L, a, spl_register_of(&frame, b));
    case OP_EQK:
        return luaV_rawequalobj(a, spl_constant_of(&frame, b));
    case OP_LT:
        return luaV_lessthan(L, a, spl_register_of(&frame, b));
    case OP_LE:
        return luaV_lessequal(L, a, spl_register_of(&frame, b));
    default:
        return evaluate_with_immediate(L, &frame);
    }
}

static inline int evaluate(lua_State *L, const spl_frame *frame) {
    OpCode opcode = GET_OPCODE(frame->instruction);
    const TValue *function =
        opcode == OP_LT || opcode == OP_LE
            ? spl_lua_metamethod_of(L, s2v(frame->a), opcode == OP_LT ? TM_LT : TM_LE)
            : NULL;
    if (function == NULL) {
        return evaluate_as_lua_does(L, frame->position);
    }
    const TValue *right = spl_register_of(frame, GETARG_B(frame->instruction));
    const TValue *result = spl_call_metamethod(L, function, s2v(frame->a), right);
    return !l_isfalse(result);
}

int spl_helper_compare(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    int condition = evaluate(L, &frame) != 0;
    if (!frame.ci->u.l.trap) {
        return condition;
    }
    if (SPL_IS_UNWINDING) {
        return SPL_COMPARE_TRAPPED;
    }
    bool takes_jump = condition == GETARG_k(frame.instruction);
    SPL_BRANCH_AT(ci_func(frame.ci)->p, frame.position, takes_jump);
    frame.ci->u.l.savedpc = frame.position + 1 + (takes_jump ? GETARG_sJ(*frame.position) : 0);
    return SPL_COMPARE_TRAPPED;
}

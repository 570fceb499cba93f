#include "lprefix.h"

#include "helpers.h"

#include "decode.h"
#include "dispatch.h"
#include "ldo.h"
#include "lfunc.h"

/* The usual case of luaD_precall: a Lua function, with room and a spare CallInfo at hand. */
static inline CallInfo *push_lua_frame(lua_State *L, StkId function, int results) {
    CallInfo *callee = L->ci->next;
    if (!ttisLclosure(s2v(function)) || callee == NULL) {
        return NULL;
    }
    const Proto *proto = clLvalue(s2v(function))->p;
    if (L->stack_last.p - L->top.p <= proto->maxstacksize ||
        L->top.p - function <= proto->numparams) {
        return NULL;
    }
    callee->func.p = function;
    callee->top.p = function + 1 + proto->maxstacksize;
    callee->nresults = (short)results;
    callee->u.l.savedpc = proto->code;
    L->ci = callee;
    return callee;
}

int spl_helper_call(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_keeping_top(L, site);
    int results = GETARG_C(frame.instruction) - 1;
    if (GETARG_B(frame.instruction) != 0) {
        L->top.p = frame.a + GETARG_B(frame.instruction);
    }
    CallInfo *callee = push_lua_frame(L, frame.a, results);
    if (callee == NULL) {
        callee = luaD_precall(L, frame.a, results);
    }
    if (callee != NULL) {
        spl_run_nested(L, callee);
    }
    return frame.ci->u.l.trap;
}

/* The interpreter runs the TFORLOOP as part of the call, so a new hook must not see it. */
static void finish_round(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_keeping_top(L, site);
    if (!ttisnil(s2v(frame.a + ITERATOR_FIRST_RESULT))) {
        setobjs2s(L, frame.a + ITERATOR_CONTROL, frame.a + ITERATOR_FIRST_RESULT);
        frame.ci->u.l.savedpc -= GETARG_Bx(frame.instruction);
    }
}

/* The loop's three control values are copied above the fourth, and called there. */
int spl_helper_call_iterator(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_keeping_top(L, site);
    StkId function = frame.a + ITERATOR_FIRST_RESULT;
    for (int index = 0; index <= ITERATOR_CONTROL; index++) {
        setobjs2s(L, function + index, frame.a + index);
    }
    L->top.p = function + ITERATOR_CONTROL + 1;
    luaD_call(L, function, GETARG_C(frame.instruction));
    if (frame.ci->u.l.trap) {
        finish_round(L, site + 1);
    }
    return frame.ci->u.l.trap;
}

/* A vararg function runs above its extra arguments, and C says how many fixed ones lie between. */
static int vararg_shift(const spl_frame *frame) {
    int c = GETARG_C(frame->instruction);
    return c == 0 ? 0 : frame->ci->u.l.nextraargs + c;
}

int spl_helper_tail_call(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_keeping_top(L, site);
    int shift = vararg_shift(&frame);
    if (GETARG_B(frame.instruction) != 0) {
        L->top.p = frame.a + GETARG_B(frame.instruction);
    }
    if (TESTARG_k(frame.instruction)) {
        luaF_closeupval(L, frame.base);
    }
    int results = luaD_pretailcall(L, frame.ci, frame.a, (int)(L->top.p - frame.a), shift);
    if (results < 0) {
        return spl_way_into(L, ci_func(frame.ci)->p);
    }
    frame.ci->func.p -= shift;
    luaD_poscall(L, frame.ci, results);
    return SPL_RETURNED;
}

static void close_variables(lua_State *L, const spl_frame *frame, int results) {
    frame->ci->u2.nres = results; /* for luaV_finishOp, should a handler yield */
    if (L->top.p < frame->ci->top.p) {
        L->top.p = frame->ci->top.p;
    }
    luaF_close(L, frame->base, CLOSEKTOP, true);
}

int spl_helper_return(lua_State *L, const Instruction *site) {
    spl_frame frame = spl_frame_keeping_top(L, site);
    int b = GETARG_B(frame.instruction);
    int results = b != 0 ? b - 1 : (int)(L->top.p - frame.a);
    if (TESTARG_k(frame.instruction)) {
        close_variables(L, &frame, results);
    }
    /* Closing may have moved the stack. */
    L->top.p = frame.ci->func.p + 1 + GETARG_A(frame.instruction) + results;
    frame.ci->func.p -= vararg_shift(&frame);
    luaD_poscall(L, frame.ci, results);
    return SPL_RETURNED;
}

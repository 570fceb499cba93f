#include "lprefix.h"

#include "helpers.h"

#include "jit/base/decode.h"
#include "jit/base/dispatch.h"
#include "ldo.h"
#include "lfunc.h"

/* The usual case of luaD_precall: a Lua function, with room and a spare CallInfo at hand. */
static inline CallInfo *push_lua_frame(lua_State *L, StkId function, int results) {
    CallInfo *callee = L->ci->next;
    if (!ttisLclosure(s2v(function)) || callee == NULL) {
        return NULL;
    }
    const Proto *proto = clLvalue(s2v(function))->p;
    if (L->stack_last.p - L->top.p <= proto->maxstacksize) {
        return NULL;
    }
    for (StkId missing = L->top.p; missing <= function + proto->numparams; missing++) {
        setnilvalue(s2v(missing));
        L->top.p++;
    }
    callee->func.p = function;
    callee->top.p = function + 1 + proto->maxstacksize;
    callee->nresults = (short)results;
    callee->u.l.savedpc = proto->code;
    L->ci = callee;
    return callee;
}

int spl_helper_call(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
    int results = GETARG_C(frame.instruction) - 1;
    if (GETARG_B(frame.instruction) != 0) {
        L->top.p = frame.a + GETARG_B(frame.instruction);
    }
    CallInfo *callee = push_lua_frame(L, frame.a, results);
    if (callee == NULL) {
        callee = luaD_precall(L, frame.a, results);
    }
    if (callee != NULL) {
        spl_run_nested(L, callee, 0);
    }
    return spl_must_leave(frame.ci);
}

/* The interpreter runs the TFORLOOP as part of the call, so a new hook must not see it. */
static void finish_round(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
    bool goes_round = !ttisnil(s2v(frame.a + ITERATOR_FIRST_RESULT));
    SPL_BRANCH_AT(spl_closure_of(&frame)->p, position, goes_round);
    if (goes_round) {
        setobjs2s(L, frame.a + ITERATOR_CONTROL, frame.a + ITERATOR_FIRST_RESULT);
        frame.ci->u.l.savedpc -= GETARG_Bx(frame.instruction);
    }
}

/* Lua counts an iterator as a C call, of which only so many may be nested. */
static void call_as_from_c(lua_State *L, StkId function, int results) {
    bool is_near_limit = getCcalls(L) + 1 >= LUAI_MAXCCALLS;
    CallInfo *callee = is_near_limit ? NULL : push_lua_frame(L, function, results);
    if (callee == NULL) {
        luaD_call(L, function, results);
        return;
    }
    callee->callstatus = CIST_FRESH;
    L->nCcalls++;
    spl_run_fresh(L, callee);
    L->nCcalls--;
}

/* The loop's three control values are copied above the fourth, and called there. */
int spl_helper_call_iterator(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
    StkId function = frame.a + ITERATOR_FIRST_RESULT;
    for (int index = 0; index <= ITERATOR_CONTROL; index++) {
        setobjs2s(L, function + index, frame.a + index);
    }
    L->top.p = function + ITERATOR_CONTROL + 1;
    call_as_from_c(L, function, GETARG_C(frame.instruction));
    if (frame.ci->u.l.trap) {
        finish_round(L, position + 1);
    }
    return frame.ci->u.l.trap;
}

/* A vararg function runs above its extra arguments, and C says how many fixed ones lie between. */
static int vararg_shift(const spl_frame *frame) {
    int c = GETARG_C(frame->instruction);
    return c == 0 ? 0 : frame->ci->u.l.nextraargs + c;
}

/* Returns whether a Lua function has taken over the frame. If not, the frame has returned. */
static bool begin_tail_call(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
    int shift = vararg_shift(&frame);
    if (GETARG_B(frame.instruction) != 0) {
        L->top.p = frame.a + GETARG_B(frame.instruction);
    }
    if (TESTARG_k(frame.instruction)) {
        luaF_closeupval(L, frame.base);
    }
    int results = luaD_pretailcall(L, frame.ci, frame.a, (int)(L->top.p - frame.a), shift);
    if (results >= 0) {
        frame.ci->func.p -= shift;
        luaD_poscall(L, frame.ci, results);
    }
    return results < 0;
}

int spl_helper_tail_call(lua_State *L, const Instruction *position) {
    return (int)(begin_tail_call(L, position) ? spl_way_into(L, ci_func(L->ci)->p) : SPL_RETURNED);
}

int spl_helper_inlinee_tail_call(lua_State *L, const Instruction *position) {
    if (begin_tail_call(L, position)) {
        spl_run_nested(L, L->ci, CIST_TAIL);
    }
    return spl_must_leave(L->ci);
}

static void close_variables(lua_State *L, const spl_frame *frame, int results) {
    frame->ci->u2.nres = results; /* for luaV_finishOp, should a handler yield */
    if (L->top.p < frame->ci->top.p) {
        L->top.p = frame->ci->top.p;
    }
    luaF_close(L, frame->base, CLOSEKTOP, true);
}

int spl_helper_return(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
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

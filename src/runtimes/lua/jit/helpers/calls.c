#include "lprefix.h"

#include "helpers.h"

#include "jit/base/decode.h"
#include "jit/base/dispatch.h"
#include "ldo.h"
#include "lfunc.h"

/* The usual case of luaD_precall: a Lua function, with room and a spare CallInfo at hand. */
static inline SPL_INLINED CallInfo *push_lua_frame(lua_State *L, StkId function, int results) {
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

/* The usual case of luaD_poscall. */
static inline SPL_INLINED void return_values(lua_State *L, CallInfo *ci, int count) {
    int wanted = ci->nresults;
    if (luai_unlikely(L->hookmask || wanted < LUA_MULTRET)) {
        luaD_poscall(L, ci, count);
        return;
    }
    if (wanted == LUA_MULTRET) {
        SPL_RETURNS_ALL(L);
        SPL_DEBIT(count * SPL_COST_ELEMENT);
        wanted = count;
    }
    StkId from = L->top.p - count;
    StkId to = ci->func.p;
    for (int index = 0; index < wanted; index++) {
        if (index < count) {
            setobjs2s(L, to + index, from + index);
        } else {
            setnilvalue(s2v(to + index));
        }
    }
    L->top.p = to + wanted;
    L->ci = ci->previous;
}

static inline spl_frame frame_with_arguments(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
    if (GETARG_B(frame.instruction) != 0) {
        L->top.p = frame.a + GETARG_B(frame.instruction);
    }
    return frame;
}

SPL_OUT_OF_LINE static int call_anything(lua_State *L, StkId function, int results) {
    CallInfo *caller = L->ci;
    CallInfo *callee = luaD_precall(L, function, results);
    if (callee != NULL) {
        spl_run_nested(L, callee, 0);
    }
    return spl_must_leave(caller);
}

int spl_helper_call(lua_State *L, const Instruction *position) {
    spl_frame frame = frame_with_arguments(L, position);
    int results = GETARG_C(frame.instruction) - 1;
    CallInfo *callee = push_lua_frame(L, frame.a, results);
    if (callee == NULL) {
        return call_anything(L, frame.a, results);
    }
    spl_run_nested(L, callee, 0);
    return spl_must_leave(frame.ci);
}

int spl_helper_call_builtin(lua_State *L, const Instruction *position) {
    spl_frame frame = frame_with_arguments(L, position);
    int results = GETARG_C(frame.instruction) - 1;
    CallInfo *callee = frame.ci->next;
    if (!ttislcf(s2v(frame.a)) || callee == NULL || L->stack_last.p - L->top.p <= LUA_MINSTACK) {
        return call_anything(L, frame.a, results);
    }
    callee->func.p = frame.a;
    callee->top.p = L->top.p + LUA_MINSTACK;
    callee->nresults = (short)results;
    callee->callstatus = CIST_C;
    L->ci = callee;

    lua_CFunction function = fvalue(s2v(frame.a));
    int count = SPL_CALL_C(L, function, L->top.p - frame.a);
    if (SPL_IS_UNWINDING) {
        return true;
    }
    return_values(L, callee, count);
    return frame.ci->u.l.trap;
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

/* Returns whether a Lua function has taken over the frame. If not, it has returned or unwinds. */
static inline SPL_INLINED bool begin_tail_call(lua_State *L, const Instruction *position) {
    spl_frame frame = frame_with_arguments(L, position);
    int shift = vararg_shift(&frame);
    if (TESTARG_k(frame.instruction)) {
        luaF_closeupval(L, frame.base);
    }
    int results = luaD_pretailcall(L, frame.ci, frame.a, (int)(L->top.p - frame.a), shift);
    if (results >= 0 && !SPL_IS_UNWINDING) {
        frame.ci->func.p -= shift;
        luaD_poscall(L, frame.ci, results);
    }
    return results < 0;
}

int spl_helper_tail_call(lua_State *L, const Instruction *position) {
    if (begin_tail_call(L, position)) {
        return (int)spl_way_into(L, ci_func(L->ci)->p);
    }
    return SPL_IS_UNWINDING ? SPL_INTERPRET : SPL_RETURNED;
}

int spl_helper_inlinee_tail_call(lua_State *L, const Instruction *position) {
    if (begin_tail_call(L, position)) {
        spl_run_nested(L, L->ci, CIST_TAIL);
    }
    return spl_must_leave(L->ci);
}

static void close_variables(lua_State *L, const spl_frame *frame, int results) {
    if (L->tbclist.p < frame->base) {
        luaF_closeupval(L, frame->base);
        return;
    }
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
    return_values(L, frame.ci, results);
    return SPL_RETURNED;
}

#include "lprefix.h"

#include "dispatch.h"

#include "ldebug.h"
#include "lvm.h"

int spl_nesting;

void spl_dispatch(lua_State *L, CallInfo *ci, spl_outcome outcome) {
    while (!SPL_IS_UNWINDING) {
        if (outcome == SPL_RUN_COMPILED && ci_func(ci)->p->compiled != NULL) {
            ci->callstatus |= SPL_CIST_COMPILED;
            outcome = ci_func(ci)->p->compiled(L, ci);
        } else if (outcome == SPL_INTERPRET || outcome == SPL_RUN_COMPILED) {
            ci = L->ci; /* which may be an inlinee's */
            ci->callstatus &= ~SPL_CIST_COMPILED;
            outcome = spl_interpret(L, ci);
            ci = L->ci;
        } else if (outcome == SPL_RETURNED && !(ci->callstatus & CIST_FRESH)) {
            ci = L->ci; /* the interpreter made that call */
            outcome = SPL_INTERPRET;
        } else {
            return;
        }
    }
}

SPL_OUT_OF_LINE void spl_dispatch_from_start(lua_State *L, CallInfo *ci) {
    SPL_INLINING spl_dispatch(L, ci, spl_way_into(L, ci_func(ci)->p));
}

SPL_OUT_OF_LINE void spl_tick_in_caller(lua_State *L) {
    CallInfo *callee = L->ci;
    L->ci = callee->previous;
    spl_tick_in_c();
    L->ci = callee;
}

/* A result has taken the function's slot, so its frame comes back above the results. */
SPL_OUT_OF_LINE void spl_tick_in_returned(lua_State *L, CallInfo *callee, LClosure *function) {
    callee->func.p = L->top.p++; /* into Lua's spare slots, if need be */
    setclLvalue2s(L, callee->func.p, function);
    L->ci = callee;
    spl_tick_in_c();
    L->ci = callee->previous;
    L->top.p--;
}

SPL_OUT_OF_LINE void spl_move_results(lua_State *L, CallInfo *callee, LClosure *function,
                                      int count) {
    SPL_INLINING luaD_poscall(L, callee, count);
    spl_answer_for_returned(L, callee, function);
}

SPL_OUT_OF_LINE bool spl_enter_slowly(lua_State *L, CallInfo *callee) {
    if (SPL_HAS_BELL_STRUCK()) {
        callee->previous->callstatus &= ~SPL_CIST_COMPILED; /* as in spl_tick */
        spl_tick_in_caller(L);
    }
    Proto *proto = ci_func(callee)->p;
    if (proto->heat >= 0) {
        return false;
    }
    if (proto->compiled != NULL && spl_may_run_compiled(L)) {
        proto->heat = 0; /* all that spl_way_when_hot would do, without a call */
    } else if (spl_way_when_hot(L, proto, SPL_HOT_BY_CALLS) != SPL_RUN_COMPILED) {
        return false;
    }
    spl_run_nested(L, callee, proto, 0);
    return true;
}

/* A frame that goes on after a yield has lost its wasm frame, and is interpreted up to a loop. */
void luaV_execute(lua_State *L, CallInfo *ci) {
    if (ci->u.l.savedpc == ci_func(ci)->p->code && (ci->callstatus & CIST_FRESH)) {
        spl_run_fresh(L, ci, ci_func(ci)->p, ci->callstatus);
    } else {
        spl_dispatch(L, ci, SPL_INTERPRET);
    }
}

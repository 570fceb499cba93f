/* Runs a frame in whichever tier it belongs, and moves it between them. */
#ifndef SPL_DISPATCH_H
#define SPL_DISPATCH_H

#include "ldebug.h"
#include "lstate.h"
#include "sites.h"

/* Lua recurses a million deep and wasm some thousands, so calls beyond this are interpreted. */
#define SPL_MAX_NESTING 400
/* A function with many registers has a large wasm frame, and counts as several calls. */
#define SPL_REGISTERS_PER_NESTING 32

/* Marks a frame that generated code is running, for the profile. Lua uses the bits below it. */
#define SPL_CIST_COMPILED (1 << 14)

static inline bool spl_may_run_compiled(const lua_State *L) {
    return !L->hookmask && spl_nesting < SPL_MAX_NESTING;
}

/* For a frame at its start or at the head of a loop. */
static inline spl_outcome spl_way_into(lua_State *L, Proto *proto) {
    if (proto->compiled != NULL) {
        return spl_may_run_compiled(L) ? SPL_RUN_COMPILED : SPL_INTERPRET;
    }
    return --proto->heat < 0 ? spl_way_when_hot(L, proto, SPL_HOT_BY_CALLS) : SPL_INTERPRET;
}

/* In tiering.c. The current frame has left generated code at `site`, where a guard failed. */
void spl_guard_failed(lua_State *L, Proto *compiled, spl_site *site);

/* Goes on from `outcome` until the innermost frame marked CIST_FRESH has returned, or unwinds. */
void spl_dispatch(lua_State *L, CallInfo *ci, spl_outcome outcome);

/* The same, from the start of a function that is not to run as generated code just yet. */
void spl_dispatch_from_start(lua_State *L, CallInfo *ci);

void spl_tick_in_caller(lua_State *L);
void spl_tick_in_returned(lua_State *L, CallInfo *callee, LClosure *function);

/*
 * After a frame is pushed, which is the caller's work. A builtin that is called goes without: its
 * return, which the caller gets, is as long.
 */
static inline void spl_answer_for_caller(lua_State *L) {
    if (SPL_HAS_BELL_STRUCK()) {
        spl_tick_in_caller(L);
    }
}

/* After results are moved, which is the callee's work. */
static inline void spl_answer_for_returned(lua_State *L, CallInfo *callee, LClosure *function) {
    if (SPL_HAS_BELL_STRUCK()) {
        spl_tick_in_returned(L, callee, function);
    }
}

/* Runs a frame that has just been pushed, and marks it CIST_FRESH. */
static inline SPL_INLINED void spl_run_fresh(lua_State *L, CallInfo *ci, const Proto *proto,
                                             unsigned short status) {
    if (!(status & CIST_TAIL)) { /* whose caller is gone */
        spl_answer_for_caller(L);
    }
    spl_compiled_code compiled = proto->compiled;
    if (luai_unlikely(compiled == NULL || !spl_may_run_compiled(L))) {
        ci->callstatus = status | CIST_FRESH;
        spl_dispatch_from_start(L, ci);
        return;
    }
    ci->callstatus = status | CIST_FRESH | SPL_CIST_COMPILED;
    spl_outcome outcome = compiled(L, ci);
    if (luai_unlikely(outcome != SPL_RETURNED)) {
        spl_dispatch(L, ci, outcome);
    }
}

static inline int spl_nesting_of(const Proto *proto) {
    return 1 + proto->maxstacksize / SPL_REGISTERS_PER_NESTING;
}

/* Runs a Lua function that generated code calls, nested on the wasm stack. */
static inline SPL_INLINED void spl_run_nested(lua_State *L, CallInfo *callee, const Proto *proto,
                                              unsigned short status) {
    int outer = spl_nesting;
    spl_nesting = outer + spl_nesting_of(proto);
    spl_run_fresh(L, callee, proto, status);
    spl_nesting = outer;
}

#endif

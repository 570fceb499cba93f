/* The hooks for limits and for the choice of libraries, which both builds have. See limiter.h. */
#ifndef SPL_HOOKS_LIMITING_H
#define SPL_HOOKS_LIMITING_H

#include "adapter/limiter.h"
#include "adapter/metering.h"

#define SPL_LIMIT_FIELDS     \
    spl_limiter spl_limiter; \
    bool spl_refuses_bytecode;

#define SPL_LIMITS_OPEN(global) \
    ((global)->spl_limiter = (spl_limiter){0}, (global)->spl_refuses_bytecode = false)

/*
 * Around whatever may run scripts for the host. Nothing raises an error past these. Most are a
 * script's own pcall or resume, within the call that is running, and change nothing.
 */
#define SPL_CALL_BEGINS(L)                                                     \
    const bool spl_is_within_call = spl_running_limiter == &G(L)->spl_limiter; \
    const spl_limited_call spl_limited =                                       \
        spl_is_within_call ? (spl_limited_call){0} : spl_call_begins(L)
#define SPL_CALL_ENDS(L)                                 \
    (!spl_is_within_call ? spl_call_ends(L, spl_limited) \
     : SPL_IS_STOPPING   ? spl_tick_soon()               \
                         : (void)0)

#define SPL_IF_LIMITED(call) (luai_unlikely(spl_is_limited) ? (call) : (void)0)
#define SPL_IS_STOPPING spl_is_stopping()
#define SPL_IS_DROPPED(L, method, object) (SPL_IS_STOPPING && spl_is_dropped(L, method, object))

/* Where an error cannot be raised. */
#define SPL_NOTE_TIME() SPL_IF_LIMITED(spl_note_time())
#define SPL_NOTE_THROW(L, status) SPL_IF_LIMITED(spl_note_throw(L, status))
#define SPL_GIVES_UP() (spl_is_check_due() && (spl_check_time(), SPL_IS_STOPPING))

/* In a builtin's loop, where one can. */
#define SPL_MAY_STOP(L) (spl_is_check_due() ? (spl_check_time(), spl_stop_if_passed(L)) : (void)0)
#define SPL_MAY_STOP_CALL(L, function) \
    (spl_is_check_due() ? spl_stop_before_call(L, function) : (void)0)

#define SPL_LOAD_MODE(L, mode) (G(L)->spl_refuses_bytecode ? "t" : (mode))

#endif

/* The hooks that enforce limits, in both builds. ../limiter.h explains them. */
#ifndef SPQ_HOOKS_LIMITING_H
#define SPQ_HOOKS_LIMITING_H

#include "interpreter.h"
#include "quickjs.h"
#include "samplepoint/quickjs.h"

typedef struct spq_limiter {
    sp_limits limits;
    bool awaits_call;  /* there are limits, and no call is running */
    bool is_enforcing; /* there are limits, and a call is running */
    bool has_stopped;  /* that call has passed one */
    sp_limit passed;
    int depth;
    uint32_t task; /* an outermost call, with the jobs and reactions that descend from it */
    uint32_t task_count;
    uint32_t stopped_task;
    int checks_without_script;
    JSValue error; /* undefined until the stop is first thrown */

    double deadline_ms;
    double ms_for_jobs;

    JSMallocFunctions allocator;
    void *allocator_opaque;
    size_t usage;
    size_t collects_above;
    size_t stops_above;
    size_t refuses_above;
} spq_limiter;

#define SPQ_LIMITER_FIELDS spq_limiter spq_limiter;

void spq_open_limiter(JSRuntime *rt);

/* ---- Outermost calls ---- */

JSValue spq_limited_call_ends(JSContext *ctx, JSValue result);
JSValue spq_call_with_limits(JSContext *ctx, JSValueConst function, JSValueConst this_value,
                             JSValueConst new_target, int argc, JSValueConst *argv, int flags);
int spq_execute_job_with_limits(JSRuntime *rt, JSContext **job_context);

/* `same_call` calls the function again, as it was called. */
#define SPQ_MAY_BE_OUTERMOST(ctx, same_call)            \
    if (unlikely((ctx)->rt->spq_limiter.awaits_call)) { \
        sp_quickjs_begin_call(ctx);                     \
        return spq_limited_call_ends(ctx, same_call);   \
    }

/* Only the interpreter calls with no flags. */
#define SPQ_CALL_MAY_BE_OUTERMOST()                                                         \
    if (flags != 0 && unlikely(rt->spq_limiter.awaits_call)) {                              \
        return spq_call_with_limits(caller_ctx, func_obj, this_obj, new_target, argc, argv, \
                                    flags);                                                 \
    }

#define SPQ_JOB_MAY_BE_OUTERMOST()                    \
    if (unlikely(rt->spq_limiter.awaits_call)) {      \
        return spq_execute_job_with_limits(rt, pctx); \
    }

/* ---- Tasks, so that a stop drops what the runaway waits for, and nothing of another's ---- */

#define SPQ_TASK_FIELDS uint32_t spq_task;
#define SPQ_TASK_CAPTURED(rt, holder) ((holder)->spq_task = (rt)->spq_limiter.task)
#define SPQ_TASK_ENTERED(rt, job)                     \
    uint32_t spq_outer_task = (rt)->spq_limiter.task; \
    (rt)->spq_limiter.task = (job)->spq_task
#define SPQ_TASK_LEFT(rt) ((rt)->spq_limiter.task = spq_outer_task)
#define SPQ_TASK_PASSED_ON(rt, reaction)                                                    \
    if (JS_IsJobPending(rt)) {                                                              \
        list_entry((rt)->job_list.prev, JSJobEntry, link)->spq_task = (reaction)->spq_task; \
    }

/* ---- Stopping ---- */

#define SPQ_HAS_STOPPED(rt) unlikely((rt)->spq_limiter.has_stopped)
#define SPQ_HAS_THROWN_STOP(rt) (!JS_IsUndefined((rt)->spq_limiter.error))

/* Winds up the tick. Returns true, with the stop thrown, if the call has passed a limit. */
bool spq_check_limits(JSContext *ctx);

/* For a loop that cannot fail. It may end with any result, which SPQ_CHECKED then drops. */
#define SPQ_GIVES_UP(ctx) \
    (SPQ_TICK_IS_DUE() && (ctx)->rt->spq_limiter.is_enforcing && spq_check_limits(ctx))

#define SPQ_FAILS_IF_STOPPED(ctx, failure) \
    if (js_poll_interrupts(ctx)) {         \
        return failure;                    \
    }

#define SPQ_SLOW_OPERATOR(ctx) \
    SPQ_LOOKS_ON_RETURN();     \
    SPQ_FAILS_IF_STOPPED(ctx, -1)

JSValue spq_check_result(JSContext *ctx, JSValueConst function, JSValue result);

/* Around the call of a function that is not bytecode. */
#define SPQ_CHECKED(ctx, function, call) \
    (unlikely((ctx)->rt->spq_limiter.is_enforcing) ? spq_check_result(ctx, function, call) : (call))

/* Whatever a frame was about to throw, it throws the stop. */
#define SPQ_FRAME_THROWS()     \
    if (SPQ_HAS_STOPPED(rt)) { \
        SPQ_HERE();            \
        spq_check_limits(ctx); \
    }

/* A typed array's own order runs no script, so a long sort has nowhere else to stop. */
typedef int spq_order(const void *left, const void *right, void *opaque);
void spq_sort_elements(JSContext *ctx, void *elements, size_t count, size_t size, spq_order *order);

typedef struct spq_exemption {
    spq_limiter *limiter;
    bool awaits_call;
    bool is_enforcing;
    bool has_stopped;
    size_t refuses_above;
} spq_exemption;

spq_exemption spq_begin_exemption(spq_limiter *limiter);
void spq_end_exemption(const spq_exemption *exemption);

/* For a small job that runs no script and must not fail, such as making a builtin at first use. */
#define SPQ_BLOCK_IS_EXEMPT(rt)                                                  \
    __attribute__((cleanup(spq_end_exemption))) const spq_exemption spq_exempt = \
        spq_begin_exemption(&(rt)->spq_limiter)

/* ---- Memory ---- */

/* Collects garbage if that could make room. Only where an object could be created. */
void spq_make_room(JSRuntime *rt, size_t size);

/* The same before an array, string or object grows, if that is by much. */
#define SPQ_MAKE_ROOM(rt, size) (unlikely((size) > 0x10000) ? spq_make_room(rt, size) : (void)0)

/* A rope takes no memory until it is read, which may then take any time. Throws the stop if not. */
bool spq_rope_fits(JSContext *ctx, size_t size);

#endif

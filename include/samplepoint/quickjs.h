/*
 * For running JavaScript that you did not write. These come with samplepoint::quickjs, and work
 * with and without SAMPLEPOINT_PERF.
 *
 *     sp_quickjs_set_limits(rt, &(sp_limits){.time_ms = 50, .memory_bytes = 16 << 20});
 *
 *     JSValue result = JS_Eval(ctx, script, size, "plugin.js", JS_EVAL_TYPE_GLOBAL);
 *     if (JS_IsException(result) && sp_quickjs_passed_limit(rt) != SP_LIMIT_NONE) {
 *         JSValue error = JS_GetException(ctx);
 *     }
 */
#ifndef SAMPLEPOINT_QUICKJS_H
#define SAMPLEPOINT_QUICKJS_H

#include "limits.h"

#ifdef __cplusplus
extern "C" {
#endif

struct JSContext;
struct JSRuntime;

/*
 * Replaces the limits of the whole runtime. Null removes them. Call it between calls.
 *
 * The time is for each outermost JS_Eval, JS_EvalFunction, or call of a function, be it a getter's
 * or a proxy's. JS_ExecutePendingJob goes on with the time that the last of those has left over.
 *
 * The memory is what the runtime has taken from its allocator. The last eighth, up to 512 KiB, is
 * held back for the calls after a stop.
 *
 * A call that passes a limit is stopped: no more of the script runs, not even a `catch` or a
 * `finally`. The call fails with an InternalError that has the script's stack, and until it has, so
 * does every call inside it. Then all pending jobs are dropped. A C function of yours is not
 * interrupted, but the stop follows when it returns.
 */
void sp_quickjs_set_limits(struct JSRuntime *rt, const sp_limits *limits);

/* Of the outermost call that is running, or else of the last. */
sp_limit sp_quickjs_passed_limit(struct JSRuntime *rt);

/*
 * Makes one outermost call of all that you do until sp_quickjs_end_call, such as a call, its jobs
 * and the reading of its result. Pairs may nest.
 */
void sp_quickjs_begin_call(struct JSContext *ctx);

/* If the call has been stopped, the error is the pending exception. */
sp_limit sp_quickjs_end_call(struct JSContext *ctx);

/* The bytes that count towards the limit, garbage included. */
size_t sp_quickjs_memory_usage(struct JSRuntime *rt);

#ifdef __cplusplus
}
#endif

#endif

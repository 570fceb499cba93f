/* What a host of ours needs from QuickJS beyond its API and samplepoint/quickjs.h. */
#ifndef SPQ_ENGINE_H
#define SPQ_ENGINE_H

#include "quickjs.h"
#include "samplepoint/runtime.h"

/* Globals as a script sees them. QuickJS's own API misses those made by let, const and class. */
JSValue spq_get_global(JSContext *ctx, JSAtom name);

/* Takes over `value`. Returns a negative number if it throws. */
int spq_set_global(JSContext *ctx, JSAtom name, JSValue value);

/*
 * Repeats JS_ExecutePendingJob until no job is left, the call is stopped or `most` have run, unless
 * that is negative. Returns how many ran, or -1 as soon as one throws. The profiler then reads the
 * clock around them all instead of around each.
 */
int64_t spq_execute_pending_jobs(JSRuntime *rt, int64_t most, JSContext **job_context);

/* In the perf build. Finds who waits for `resolve`, and returns a record that shows them. */
sp_lmf spq_set_recipient(JSRuntime *rt, JSValueConst resolve);

/* If set, it is asked before a stack overflow is thrown, `excess` bytes past the limit. */
extern bool (*spq_stack_can_grow)(size_t excess);

/* If set, it gives a walk of the heap the values that the host holds. Objects are found anyway. */
extern void (*spq_list_host_values)(JSRuntime *rt, void (*add)(JSValueConst value));

/* What a stop for memory says, for a host whose users know that error by other words. */
extern const char *spq_memory_stop_message;

/* Counts the host's own work towards the next check of the limits. Returns false if it throws. */
bool spq_go_on_after(JSContext *ctx, size_t fuel);

int spq_reference_count(JSValueConst object);

/* Tells one call from another while both run. It is null outside any. */
const void *spq_current_frame(const JSRuntime *rt);

/* Stops a call that has limits, for memory that the host holds on its account. It throws. */
void spq_stop_for_memory(JSContext *ctx);

/* An error's stack, or undefined. It calls no getter, which a stopped call could not. */
JSValue spq_stack_of(JSValueConst error);

#endif

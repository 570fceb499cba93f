#ifndef SPQ_JOBS_H
#define SPQ_JOBS_H

#include "quickjs.h"

/*
 * Repeats JS_ExecutePendingJob until no job is left or the call is stopped, and returns 0, or until
 * one throws, and returns -1. The profiler then reads the clock around them all instead of around
 * each.
 */
int spq_execute_pending_jobs(JSRuntime *rt, JSContext **job_context);

#endif

/* Promise jobs, and the errors that nothing catches. Those are written to standard error. */
#ifndef SPQ_MICROTASKS_H
#define SPQ_MICROTASKS_H

#include <stdbool.h>

#include "quickjs.h"

/* Starts to track rejections. */
void spq_open_microtasks(JSContext *ctx);

/* Runs jobs until none is left. If one throws, it reports that and returns false at once. */
bool spq_run_jobs(JSContext *ctx);

/* Reports the rejected promises that still have no handler. Returns whether there were any. */
bool spq_report_rejections(JSContext *ctx);

/* Throws the reason of a rejected promise, which then counts as handled. Accepts any value. */
bool spq_throw_if_rejected(JSContext *ctx, JSValueConst promise);

/* Takes the pending exception and reports it. */
void spq_report_exception(JSContext *ctx);

#endif

/*
 * Pinned labels follow a piece of work into the coroutines and promise jobs that it starts.
 *
 *     static void run_plugin(void *plugin) { ... }
 *
 *     const sp_label labels[] = {{"plugin", "tax"}};
 *     sp_with_labels(labels, 1, run_plugin, plugin);
 *
 * While they hold, they win over sp_label_set for the same keys, and they take none of its 16
 * places. Texts are copied, and cut as it cuts them. No session need be running.
 */
#ifndef SAMPLEPOINT_LABELS_H
#define SAMPLEPOINT_LABELS_H

#include "base.h"

typedef struct sp_label {
    const char *key;   /* neither null nor empty */
    const char *value; /* not null */
} sp_label;

/*
 * Runs `work` with `labels` pinned, over those that are pinned already; up to 16 keys in all. On
 * an error `work` still runs, without them. It must return: if it may throw, use the calls below.
 */
SP_API sp_result sp_with_labels(const sp_label *labels, size_t count, void (*work)(void *context),
                                void *context);

/*
 * ---- For a runtime or a scheduler ----
 *
 *     job->labels = sp_pinned_capture();                     when the job is made
 *
 *     sp_pinned *outer = sp_pinned_enter(job->labels);       each time that it runs
 *     run(job);
 *     sp_pinned_leave(outer);
 *
 *     sp_pinned_release(job->labels);                        when it is freed
 */

/* A counted set of labels that never changes. Null is the empty set, and is welcome everywhere. */
typedef struct sp_pinned sp_pinned;

/* Makes the current set with `labels` over it. You release it. On an error `*set` is null. */
SP_API sp_result sp_pinned_create(const sp_label *labels, size_t count, sp_pinned **set);

/* The current set. You release it. It never fails, allocates, walks the stack or runs a sink. */
SP_API sp_pinned *sp_pinned_capture(void);

/* It never walks the stack or runs a sink, so a collector may call it. */
SP_API void sp_pinned_release(sp_pinned *set);

/*
 * Makes `set` current in place of the one that it returns, which must go to sp_pinned_leave. You
 * may release `set` meanwhile. A switch reads the clock once while a session records, and may walk
 * the stack and run a sink; entering the set that is current already costs only the call.
 */
SP_API sp_pinned *sp_pinned_enter(sp_pinned *set);

/* Makes `outer` current again. It replaces what is current, even if an inner leave was skipped. */
SP_API void sp_pinned_leave(sp_pinned *outer);

#ifndef SAMPLEPOINT_PERF
#include "off/labels.h"
#endif

#endif

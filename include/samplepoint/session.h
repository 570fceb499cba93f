/*
 * Recording sessions. A session turns samples and events into a .nettrace stream and hands the
 * bytes to a sink. A page or a WASI module needs none of this: see docs/embedding.md.
 */
#ifndef SAMPLEPOINT_SESSION_H
#define SAMPLEPOINT_SESSION_H

#include "base.h"

/* Listing this provider, with any keywords and level, turns stack sampling on. */
#define SP_SAMPLE_PROVIDER "Microsoft-DotNETCore-SampleProfiler"

/* Lets through the events of one provider. */
typedef struct sp_provider_filter {
    const char *name;
    uint64_t keywords; /* an event must share a bit with this, unless it has no keywords */
    sp_level level;    /* the most verbose level wanted; SP_LEVEL_ALWAYS means every level */
} sp_provider_filter;

/*
 * Takes all of `bytes`, which belong at `offset` in the trace, and returns true; or takes none and
 * returns false. Refused bytes are offered again later. Once 256 KiB are waiting, new events are
 * dropped and counted.
 *
 * A sink runs in the middle of guest code. It may start, flush, stop and release any session, its
 * own included, but it must not run the guest, throw or longjmp.
 */
typedef bool (*sp_sink)(void *context, const uint8_t *bytes, size_t size, uint64_t offset);

/* The session copies what it needs, so only `sink_context` has to outlive sp_session_start. */
typedef struct sp_session_config {
    sp_sink sink;
    void *sink_context;
    double interval_ms;                  /* mean time between samples, 0.01 to 60000; 0 means 1 */
    const char *callspec;                /* which functions to show; null means all */
    const sp_provider_filter *providers; /* null means samples and every event */
    size_t provider_count;
    const char *command_line; /* how viewers label the process; may be null */
    /* Mean bytes between allocation samples, from 64. 0 records no allocations or collections. */
    uint32_t allocation_interval;
    /* How often to publish counters, from 10 ms to a day, whatever the providers. 0 means never. */
    uint32_t counter_interval_ms;
    /* How often a busy program's sink is offered the trace: what a kill can lose. 0 means 500. */
    uint32_t flush_interval_ms;
} sp_session_config;

typedef struct sp_session sp_session;

/*
 * Starts recording. On success `*session` holds one reference, which the caller must release. It
 * is set before the sink first runs, which can be during this call.
 */
SP_API sp_result sp_session_start(const sp_session_config *config, sp_session **session);

/*
 * Offers the sink everything recorded so far. After sp_session_stop has returned SP_ERROR_SINK,
 * this offers the end of the trace again.
 */
SP_API sp_result sp_session_flush(sp_session *session);

/*
 * Ends the trace and offers the rest of it to the sink. Stopping again returns SP_ERROR_STOPPED
 * and does nothing. Inside the session's own sink, the stop happens once the sink has returned.
 */
SP_API sp_result sp_session_stop(sp_session *session);

/* How many events were dropped. After the stop it includes those that the sink has not taken. */
SP_API uint64_t sp_session_lost_events(const sp_session *session);

/* How often scopes or labels were misused while it ran. The trace says in which way. */
SP_API uint64_t sp_session_warnings(const sp_session *session);

/* Adds a reference, for work such as a scheduled flush that may outlive the owner's. */
SP_API sp_session *sp_session_retain(sp_session *session);

/* Drops a reference. The last one stops the session and frees it. Accepts null. */
SP_API void sp_session_release(sp_session *session);

#ifndef SAMPLEPOINT_PERF
#include "off/session.h"
#endif

#endif

/*
 * Recording sessions. A session turns samples and events into a .nettrace stream and hands the
 * bytes to a sink. Nothing in samplepoint is thread-safe: it is made for single-threaded programs.
 *
 * Structs that you fill in may gain fields at their end, where zero keeps today's behaviour, so
 * initialise them with designated initialisers or `= {0}`.
 *
 * These functions exist only in a SAMPLEPOINT_PERF build.
 */
#ifndef SAMPLEPOINT_SESSION_H
#define SAMPLEPOINT_SESSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sp_result {
    SP_OK = 0,
    SP_ERROR_ARGUMENT, /* a required pointer is null, or a value is out of range */
    SP_ERROR_CALLSPEC, /* the callspec does not parse */
    SP_ERROR_MEMORY,   /* an allocation failed */
    SP_ERROR_LIMIT,    /* 64 sessions are running, or an event is larger than 16 KiB */
    SP_ERROR_STOPPED,  /* the session has stopped */
    SP_ERROR_SINK      /* the sink refused bytes, which the session still holds */
} sp_result;

/* A static English phrase for `result`. */
const char *sp_result_text(sp_result result);

typedef enum sp_level {
    SP_LEVEL_ALWAYS = 0,
    SP_LEVEL_CRITICAL,
    SP_LEVEL_ERROR,
    SP_LEVEL_WARNING,
    SP_LEVEL_INFO,
    SP_LEVEL_VERBOSE
} sp_level;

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
} sp_session_config;

typedef struct sp_session sp_session;

/*
 * Starts recording. On success `*session` holds one reference, which the caller must release. It
 * is set before the sink first runs, which can be during this call.
 */
sp_result sp_session_start(const sp_session_config *config, sp_session **session);

/*
 * Offers the sink everything recorded so far. After sp_session_stop has returned SP_ERROR_SINK,
 * this offers the end of the trace again.
 */
sp_result sp_session_flush(sp_session *session);

/*
 * Ends the trace and offers the rest of it to the sink. Stopping again returns SP_ERROR_STOPPED
 * and does nothing. Inside the session's own sink, the stop happens once the sink has returned.
 */
sp_result sp_session_stop(sp_session *session);

/* How many events were dropped. After the stop it includes those that the sink has not taken. */
uint64_t sp_session_lost_events(const sp_session *session);

/* Adds a reference, for work such as a scheduled flush that may outlive the owner's. */
sp_session *sp_session_retain(sp_session *session);

/* Drops a reference. The last one stops the session and frees it. Accepts null. */
void sp_session_release(sp_session *session);

#ifdef __cplusplus
}
#endif

#endif

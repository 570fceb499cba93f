/* session.h, as it vanishes without SAMPLEPOINT_PERF. */
#ifndef SAMPLEPOINT_OFF_SESSION_H
#define SAMPLEPOINT_OFF_SESSION_H

static inline sp_result sp_session_start(const sp_session_config *config, sp_session **session) {
    (void)config;
    if (session != NULL) {
        *session = NULL;
    }
    return SP_ERROR_DISABLED;
}

static inline sp_result sp_session_flush(sp_session *session) {
    (void)session;
    return SP_ERROR_DISABLED;
}

static inline sp_result sp_session_stop(sp_session *session) {
    (void)session;
    return SP_ERROR_DISABLED;
}

static inline uint64_t sp_session_lost_events(const sp_session *session) {
    (void)session;
    return 0;
}

static inline uint64_t sp_session_warnings(const sp_session *session) {
    (void)session;
    return 0;
}

static inline sp_session *sp_session_retain(sp_session *session) {
    return session;
}

static inline void sp_session_release(sp_session *session) {
    (void)session;
}

#endif

/* The profiler as an Emscripten module exports it to js/profiler. */
#include "sampler/recorder.h"
#include "sampler/recording.h"

#include <emscripten.h>

/* In profiler.js. */
bool spi_js_sink(void *key, const uint8_t *bytes, size_t size, double offset);

static bool send_to_js(void *key, const uint8_t *bytes, size_t size, uint64_t offset) {
    return spi_js_sink(key, bytes, size, (double)offset);
}

static sp_result last_result;

/* Returns null on failure, which sp_js_start_error then explains. The texts may be null. */
EMSCRIPTEN_KEEPALIVE sp_session *sp_js_start(void *key, double interval_ms, const char *callspec,
                                             const char *command_line, const char *only_provider) {
    const sp_provider_filter filter = {.name = only_provider, .keywords = UINT64_MAX};
    sp_session_config config = {
        .sink = send_to_js,
        .sink_context = key,
        .interval_ms = interval_ms,
        .callspec = callspec,
        .providers = only_provider != NULL ? &filter : NULL,
        .provider_count = only_provider != NULL ? 1 : 0,
        .command_line = command_line,
    };
    sp_session *session = NULL;
    last_result = sp_session_start(&config, &session);
    return session;
}

EMSCRIPTEN_KEEPALIVE const char *sp_js_start_error(void) {
    return sp_result_text(last_result);
}

EMSCRIPTEN_KEEPALIVE void sp_js_flush(sp_session *session) {
    sp_session_flush(session);
}

EMSCRIPTEN_KEEPALIVE void sp_js_stop(sp_session *session) {
    sp_session_stop(session);
}

EMSCRIPTEN_KEEPALIVE void sp_js_release(sp_session *session) {
    sp_session_release(session);
}

EMSCRIPTEN_KEEPALIVE double sp_js_lost_events(const sp_session *session) {
    return (double)sp_session_lost_events(session);
}

EMSCRIPTEN_KEEPALIVE double sp_js_sample_count(const sp_session *session) {
    const spi_recorder *recorder = session->source_state;
    return (double)recorder->sample_count;
}

EMSCRIPTEN_KEEPALIVE void sp_js_interrupt(void) {
    spi_recording_interrupt();
}

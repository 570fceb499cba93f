/* The profiler as an Emscripten module exports it to js/record/sessions. */
#include "abandoned.h"
#include "eventpipe/clock.h"
#include "sampler/recorder.h"
#include "sampler/lifecycle.h"

#include <emscripten.h>
#include <stdlib.h>

/* In profiler.js. */
bool spi_js_sink(void *key, const uint8_t *bytes, size_t size, double offset);
void spi_js_segment_ends(void *key, double time_ms);
void spi_js_trace_is_due(void *key, double now_ms);
void spi_js_sampled_frame(void *key, uint32_t id, spi_method_kind kind, const char *name,
                          size_t name_size, const char *chunk, size_t chunk_size, uint32_t line,
                          uint32_t column);
void spi_js_sampled(void *key, double start_ms, double end_ms);

static bool send_to_js(void *key, const uint8_t *bytes, size_t size, uint64_t offset) {
    return spi_js_sink(key, bytes, size, (double)offset);
}

static void end_segment_in_js(void *key, uint64_t time_ns) {
    spi_js_segment_ends(key, (double)time_ns / SPI_NS_PER_MS);
}

static void tell_js_of_due_trace(void *key, uint64_t now_ns) {
    spi_js_trace_is_due(key, (double)now_ns / SPI_NS_PER_MS);
}

static void tell_js_of_sample(void *key, const spi_walked_stack *stack, uint64_t start_ns,
                              uint64_t end_ns) {
    for (size_t index = stack->count; index-- > 0;) {
        const spi_method *method = stack->methods[index];
        spi_js_sampled_frame(key, method->address, method->kind, method->name.data,
                             method->name.size, method->chunk.data, method->chunk.size,
                             method->first_line, method->has_twin ? method->first_column : 0);
    }
    spi_js_sampled(key, (double)start_ns / SPI_NS_PER_MS, (double)end_ns / SPI_NS_PER_MS);
}

static sp_result last_result;

/*
 * Returns null on failure, which sp_js_start_error then explains. The texts may be null, and
 * `segment_ms` is 0 unless the session is segmented.
 */
EMSCRIPTEN_KEEPALIVE sp_session *sp_js_start(void *key, double interval_ms, const char *callspec,
                                             const char *command_line, const char *only_provider,
                                             uint32_t allocation_interval,
                                             uint32_t counter_interval_ms, double segment_ms,
                                             uint32_t segment_bytes, uint32_t flush_interval_ms,
                                             const char *except_provider) {
    const sp_provider_filter filter = {.name = only_provider, .keywords = UINT64_MAX};
    const sp_session_config config = {
        .sink = send_to_js,
        .sink_context = key,
        .interval_ms = interval_ms,
        .callspec = callspec,
        .providers = only_provider != NULL ? &filter : NULL,
        .provider_count = only_provider != NULL ? 1 : 0,
        .command_line = command_line,
        .allocation_interval = allocation_interval,
        .counter_interval_ms = counter_interval_ms,
        .flush_interval_ms = flush_interval_ms,
    };
    const spi_segment_rule rule = {
        .longest_ns = (uint64_t)(segment_ms * SPI_NS_PER_MS),
        .largest_bytes = segment_bytes,
        .on_end = end_segment_in_js,
    };
    forget_abandoned_records();
    sp_session *session = NULL;
    last_result =
        spi_lifecycle_start(&config, segment_ms > 0 ? &rule : NULL, except_provider, &session);
    return session;
}

EMSCRIPTEN_KEEPALIVE const char *sp_js_start_error(void) {
    return sp_result_text(last_result);
}

/* Returns the time, by the clock of the samples that JavaScript will hear of from now on. */
EMSCRIPTEN_KEEPALIVE double sp_js_listen(sp_session *session, void *key) {
    spi_recorder *recorder = session->source_state;
    recorder->listener = (spi_sample_listener){tell_js_of_sample, key};
    return (double)spi_clock_now() / SPI_NS_PER_MS;
}

EMSCRIPTEN_KEEPALIVE void sp_js_flush(sp_session *session) {
    forget_abandoned_records();
    sp_session_flush(session);
}

EMSCRIPTEN_KEEPALIVE void sp_js_end_segment(sp_session *session) {
    spi_lifecycle_end_segment(session);
}

/* JavaScript hears of the end of each trace as it does of a segment's. */
EMSCRIPTEN_KEEPALIVE void sp_js_begin_rotation(sp_session *session, double longest_ms,
                                               uint32_t largest_bytes) {
    const spi_rotation_rule rule = {
        .longest_ns = (uint64_t)(longest_ms * SPI_NS_PER_MS),
        .largest_bytes = largest_bytes,
        .on_due = tell_js_of_due_trace,
        .on_end = end_segment_in_js,
    };
    spi_rotation_begin(session->source_state, &rule);
}

EMSCRIPTEN_KEEPALIVE void sp_js_rotate(sp_session *session) {
    forget_abandoned_records();
    spi_rotate(sp_session_retain(session)->source_state);
    sp_session_release(session);
}

EMSCRIPTEN_KEEPALIVE void sp_js_prepare_end(sp_session *session) {
    spi_lifecycle_prepare_end(sp_session_retain(session));
    sp_session_release(session);
}

EMSCRIPTEN_KEEPALIVE void sp_js_write_census(sp_session *session) {
    spi_lifecycle_write_census(session);
}

EMSCRIPTEN_KEEPALIVE void sp_js_stop(sp_session *session, bool is_in_own_sink) {
    forget_abandoned_records();
    if (session->is_entered && !is_in_own_sink) {
        spi_lifecycle_interrupt(); /* a trap that only the app saw has cut a write short */
    }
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
    spi_lifecycle_interrupt();
}

EMSCRIPTEN_KEEPALIVE void sp_js_label(const char *key, const char *value) {
    forget_abandoned_records();
    sp_label_set(key, value);
}

/* Returns what sp_js_unpin needs. If the labels do not fit, the trace gets a warning instead. */
EMSCRIPTEN_KEEPALIVE sp_pinned *sp_js_pin(const sp_label *labels, size_t count) {
    forget_abandoned_records();
    sp_pinned *outer = NULL;
    spi_pinned_enter_with(labels, count, &outer);
    return outer;
}

EMSCRIPTEN_KEEPALIVE void sp_js_unpin(sp_pinned *outer) {
    forget_abandoned_records();
    sp_pinned_leave(outer);
}

EMSCRIPTEN_KEEPALIVE void sp_js_mark(const char *name) {
    forget_abandoned_records();
    sp_mark(name);
}

EMSCRIPTEN_KEEPALIVE void sp_js_counter(const char *name, double value) {
    forget_abandoned_records();
    sp_counter_set(name, value);
}

/* An app need not export these itself. */
EMSCRIPTEN_KEEPALIVE void *sp_js_malloc(size_t size) {
    return malloc(size);
}

EMSCRIPTEN_KEEPALIVE void sp_js_free(void *block) {
    free(block);
}

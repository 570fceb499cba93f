/* Joins a session to the sampler: the two know each other only through this file. */
#include "lifecycle.h"

#include "eventpipe/clock.h"
#include "eventpipe/event.h"
#include "lmf.h"
#include "recorder.h"
#include "sampler.h"

#define DEFAULT_INTERVAL_MS 1.0
#define MIN_INTERVAL_MS 0.01
#define MAX_INTERVAL_MS 60000.0
#define MIN_ALLOCATION_INTERVAL 64

void spi_lifecycle_prepare_end(sp_session *session) {
    spi_census_take(session);
    spi_event_sources_write_latest(session);
}

static void finish(sp_session *session, spi_ending ending) {
    if (ending == SPI_ENDING_CLEAN) {
        spi_sampler_update_sessions();
    }
    spi_recorder_finish(session->source_state, ending);
}

static void free_state(void *recorder) {
    spi_recorder_free(recorder);
}

static const spi_sample_source sample_source = {spi_sampler_catch_up, spi_lifecycle_prepare_end,
                                                finish, free_state};

sp_result spi_lifecycle_start(const sp_session_config *config, const spi_segment_rule *rule,
                              const char *except_provider, sp_session **session) {
    if (config == NULL || config->sink == NULL || session == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    if (config->allocation_interval > 0 && config->allocation_interval < MIN_ALLOCATION_INTERVAL) {
        return SP_ERROR_ARGUMENT;
    }
    if (config->counter_interval_ms > SPI_MAX_COUNTER_INTERVAL_MS ||
        (config->counter_interval_ms > 0 &&
         config->counter_interval_ms < SPI_MIN_COUNTER_INTERVAL_MS)) {
        return SP_ERROR_ARGUMENT;
    }
    double interval_ms = config->interval_ms == 0 ? DEFAULT_INTERVAL_MS : config->interval_ms;
    if (!(interval_ms >= MIN_INTERVAL_MS && interval_ms <= MAX_INTERVAL_MS)) {
        return SP_ERROR_ARGUMENT;
    }
    if (config->callspec != NULL && !spi_callspec_is_valid(config->callspec)) {
        return SP_ERROR_CALLSPEC;
    }

    spi_recorder *recorder = calloc(1, sizeof *recorder);
    if (recorder == NULL) {
        return SP_ERROR_MEMORY;
    }
    if (spi_session_slots_used == 0) {
        spi_clock_probe();
    }
    uint64_t interval_ns = (uint64_t)(interval_ms * SPI_NS_PER_MS + 0.5);
    sp_result result = spi_session_create(config, spi_clock_now(), interval_ns, session);
    if (result != SP_OK) {
        free(recorder);
        return result;
    }
    if (except_provider != NULL) {
        spi_providers *providers = &(*session)->providers;
        spi_text_copy(providers->except, sizeof providers->except, except_provider);
    }
    (*session)->source = &sample_source;
    (*session)->source_state = recorder;
    spi_recorder_begin(recorder, *session, config, interval_ns);
    spi_sampler_update_sessions();
    if (rule != NULL) {
        recorder->segments.rule = *rule;
        spi_lifecycle_end_segment(*session);
    }
    spi_event_sources_greet(*session);
    return SP_OK;
}

sp_result sp_session_start(const sp_session_config *config, sp_session **session) {
    return spi_lifecycle_start(config, NULL, NULL, session);
}

void spi_lifecycle_end_segment(sp_session *session) {
    if (session->state == SPI_SESSION_RUNNING && spi_session_enter(session)) {
        spi_segment_end(session->source_state);
        spi_session_leave(session);
    }
}

void spi_lifecycle_write_census(sp_session *session) {
    spi_recorder *recorder = session->source_state;
    if (session->state == SPI_SESSION_RUNNING && spi_census_is_wanted(recorder) &&
        spi_session_enter(session)) {
        spi_census_write(recorder, spi_recorder_target(recorder));
        spi_segment_end(recorder);
        spi_session_leave(session);
    }
}

void spi_lifecycle_interrupt(void) {
    spi_lmf_forget();
    spi_sampler_interrupt();
    spi_sessions_interrupt();
}

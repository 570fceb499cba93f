#include "rotation.h"

#include "eventpipe/clock.h"
#include "eventpipe/event.h"
#include "lifecycle.h"
#include "recorder.h"
#include "sampler.h"

/*
 * These traces are sent over a network, and the random digits of their stamps would be most of what
 * no compressor can remove. No sample is shorter than this part of an interval, so none is lost.
 */
#define STAMP_STEPS_PER_INTERVAL 2
#define SHORTEST_PAUSE_MS 1000

static void note_start(spi_recorder *recorder) {
    recorder->rotation.start_ns = recorder->session->sampled_until;
    recorder->rotation.start_size = spi_nettrace_size(&recorder->session->writer);
}

void spi_rotation_begin(spi_recorder *recorder, const spi_rotation_rule *rule) {
    recorder->rotation.rule = *rule;
    recorder->session->writer.stamp_step = recorder->status.interval_ns / STAMP_STEPS_PER_INTERVAL;
    note_start(recorder);
}

void spi_rotation_tell_if_due(spi_recorder *recorder) {
    const spi_rotation *rotation = &recorder->rotation;
    const sp_session *session = recorder->session;
    if (!spi_is_rotating(rotation) || rotation->is_under_way ||
        session->state != SPI_SESSION_RUNNING) {
        return;
    }
    uint64_t added = spi_nettrace_size(&session->writer) - rotation->start_size;
    if (session->sampled_until - rotation->start_ns >= rotation->rule.longest_ns ||
        added >= rotation->rule.largest_bytes) {
        rotation->rule.on_due(session->writer.sink_context, spi_clock_latest());
    }
}

/* The clock may stand still while the machine sleeps, and a session that is left on sees many
 * nights. */
static void write_clock_pause(sp_session *session) {
    static const sp_field field = {"Ms", SP_FIELD_U64};
    static const sp_event event = {
        "Samplepoint-Profiler", "ClockPause",     .id = 10,
        .version = 1,           .fields = &field, .field_count = 1,
    };
    const spi_file_header *header = &session->writer.header;
    uint64_t by_clock_ms = header->date_ms + ((spi_clock_now() - header->start) / SPI_NS_PER_MS);
    uint64_t by_calendar_ms = spi_clock_date_ms();
    if (by_calendar_ms >= by_clock_ms + SHORTEST_PAUSE_MS) {
        uint8_t storage[sizeof(uint64_t)];
        spi_bytes payload = SPI_BYTES_OVER(storage);
        spi_bytes_u64(&payload, by_calendar_ms - by_clock_ms);
        spi_event_write_at_once(session, &event, &payload);
    }
}

static void begin_next_file(spi_recorder *recorder) {
    spi_event_target target = spi_recorder_target(recorder);
    spi_counter_tallies_write(recorder);
    spi_census_write(recorder, target);
    spi_segment_close(recorder);
    spi_nettrace_end(target.writer);
    spi_nettrace_flush(target.writer);
    recorder->rotation.rule.on_end(target.writer->sink_context, target.timestamp);

    spi_nettrace_begin_next(target.writer);
    spi_recorder_write_head(recorder, recorder->rotation.command_line);
    spi_segment_open(recorder);
    recorder->tallies.metadata_id = 0;
    write_clock_pause(recorder->session);
}

void spi_rotate(spi_recorder *recorder) {
    sp_session *session = recorder->session;
    if (recorder->rotation.is_under_way || session->is_entered) {
        return;
    }
    recorder->rotation.is_under_way = true;
    spi_lifecycle_prepare_end(session);
    bool has_begun_own_work = spi_sampler_begin_own_work();
    /* Either can run another session's sink, which may have stopped this one. */
    if (session->state == SPI_SESSION_RUNNING && spi_session_enter(session)) {
        begin_next_file(recorder);
        spi_session_leave(session);
        spi_event_sources_greet(session);
        note_start(recorder);
    }
    if (has_begun_own_work) {
        spi_sampler_end_own_work();
    }
    recorder->rotation.is_under_way = false;
}

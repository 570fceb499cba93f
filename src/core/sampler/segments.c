#include "segments.h"

#include "eventpipe/event.h"
#include "recorder.h"

void spi_segment_close(spi_recorder *recorder) {
    spi_event_target target = spi_recorder_target(recorder);
    spi_event_queue_write_all(&recorder->session->queue, target.writer, target.timestamp);
    spi_collections_write(recorder, target);
    if (target.timestamp > recorder->segments.start_ns && recorder->sample_count > 0) {
        spi_write_sample(target, 0, true);
    }
    spi_labels_write_none(&recorder->labels, target);
    spi_recorder_write_status(recorder, target);
    /* Ending on a sequence point also leaves every segment at the same alignment. */
    spi_nettrace_forget_stacks(target.writer);
    spi_nettrace_restart_sequence(target.writer);
    spi_nettrace_flush(target.writer);
}

void spi_segment_open(spi_recorder *recorder) {
    spi_segments *segments = &recorder->segments;
    spi_event_target target = spi_recorder_target(recorder);
    segments->start_ns = target.timestamp;
    segments->start_offset = spi_nettrace_delivered_bytes(target.writer);
    spi_stacks_clear(&recorder->stacks);
    spi_event_definitions_free(recorder->session);
    spi_symbols_start_over(&recorder->symbols, target, &recorder->methods);
}

void spi_segment_end(spi_recorder *recorder) {
    const sp_session *session = recorder->session;
    if (recorder->segments.rule.on_end != NULL) {
        spi_segment_close(recorder);
        recorder->segments.rule.on_end(session->writer.sink_context, session->sampled_until);
        spi_segment_open(recorder);
    }
}

void spi_segment_end_if_full(spi_recorder *recorder) {
    const spi_segments *segments = &recorder->segments;
    spi_event_target target = spi_recorder_target(recorder);
    uint64_t size = spi_nettrace_delivered_bytes(target.writer) - segments->start_offset;
    if (target.timestamp - segments->start_ns >= segments->rule.longest_ns ||
        size >= segments->rule.largest_bytes) {
        spi_segment_end(recorder);
    }
}

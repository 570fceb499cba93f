#include "nettrace.h"

#include "clock.h"

#include <stdatomic.h>

enum {
    HAS_METADATA_ID = 0x01,
    HAS_SEQUENCE = 0x02,
    HAS_THREAD = 0x04,
    HAS_STACK_ID = 0x08,
    IS_SORTED = 0x40,
    HAS_PAYLOAD_SIZE = 0x80
};

enum {
    CAPTURE_THREAD = 1,
    MAX_RECORD_HEADER = 48,
    MAX_HEADING = 64,
    MAX_METADATA = 4096
};

/* What it takes to close two full blocks and the file. */
#define LAST_BLOCKS_SIZE (2 * SPI_BLOCK_CAPACITY + 512)

uint64_t spi_all_lost_events;

static const spi_nettrace_state *committed(const spi_nettrace *writer) {
    return &writer->states[writer->committed];
}

/* A copy of the committed state, which counts for nothing until `commit`. */
static spi_nettrace_state *draft(spi_nettrace *writer) {
    spi_nettrace_state *next = &writer->states[!writer->committed];
    *next = *committed(writer);
    return next;
}

static void commit(spi_nettrace *writer) {
    atomic_signal_fence(memory_order_release);
    writer->committed = !writer->committed;
}

static spi_bytes output_up_to(spi_nettrace *writer, size_t limit) {
    size_t size = committed(writer)->output_size;
    return (spi_bytes){.data = writer->output,
                       .capacity = size > limit ? size : limit,
                       .size = size,
                       .is_fixed = true};
}

static spi_bytes usable_output(spi_nettrace *writer) {
    return output_up_to(writer, writer->is_ending ? SPI_OUTPUT_CAPACITY - LAST_BLOCKS_SIZE
                                                  : SPI_OUTPUT_CAPACITY / 2);
}

/* Commits `next` with `out` as its output, unless that overflowed. */
static bool commit_output(spi_nettrace *writer, spi_nettrace_state *next, const spi_bytes *out) {
    if (out->has_failed) {
        return false;
    }
    next->output_size = out->size;
    commit(writer);
    return true;
}

/* Stacks go first, since a stack must precede the events that use it. */
static void close_blocks_into(spi_bytes *out, const spi_nettrace *writer,
                              spi_nettrace_state *next) {
    uint8_t storage[MAX_HEADING];
    if (next->stacks_size > 0) {
        spi_bytes heading = SPI_BYTES_OVER(storage);
        spi_bytes_u32(&heading, next->last_stack_id - next->stacks_in_block + 1);
        spi_bytes_u32(&heading, next->stacks_in_block);
        spi_frame_block(out, next->output_offset, "StackBlock", &heading, writer->stacks,
                        next->stacks_size);
    }
    if (next->events_size > 0) {
        spi_bytes heading = SPI_BYTES_OVER(storage);
        spi_frame_records_heading(&heading, next->block_start, next->previous.timestamp);
        spi_frame_block(out, next->output_offset, "EventBlock", &heading, writer->events,
                        next->events_size);
    }
    next->stacks_size = 0;
    next->stacks_in_block = 0;
    next->events_size = 0;
    next->events_in_output += next->events_in_block;
    next->events_in_block = 0;
}

static bool close_blocks(spi_nettrace *writer) {
    spi_nettrace_state *next = draft(writer);
    spi_bytes out = usable_output(writer);
    close_blocks_into(&out, writer, next);
    return commit_output(writer, next, &out);
}

static bool deliver(spi_nettrace *writer) {
    const spi_nettrace_state *state = committed(writer);
    if (state->output_size == 0) {
        return true;
    }
    if (!writer->sink(writer->sink_context, writer->output, state->output_size,
                      state->output_offset)) {
        return false;
    }
    spi_nettrace_state *next = draft(writer);
    next->output_offset += next->output_size;
    next->output_size = 0;
    next->events_in_output = 0;
    commit(writer);
    return true;
}

/* A sink that has let the output fill up is not asked again for every event, only at a flush. */
static bool make_room(spi_nettrace *writer, size_t block_size, size_t needed) {
    if (block_size + needed <= SPI_BLOCK_CAPACITY) {
        return true;
    }
    if (!close_blocks(writer)) {
        return false;
    }
    deliver(writer);
    return true;
}

void spi_nettrace_begin(spi_nettrace *writer, sp_sink sink, void *sink_context, uint64_t start,
                        uint64_t interval_ns) {
    writer->sink = sink;
    writer->sink_context = sink_context;
    writer->is_ending = false;
    writer->stamp_step = 0;
    writer->committed = 0;
    writer->states[0] = (spi_nettrace_state){.previous.timestamp = start};
    writer->header = (spi_file_header){start, spi_clock_date_ms(), interval_ns};
    spi_nettrace_begin_next(writer);
}

void spi_nettrace_begin_next(spi_nettrace *writer) {
    spi_nettrace_state *next = draft(writer);
    *next = (spi_nettrace_state){.previous.timestamp = next->previous.timestamp,
                                 .sequence_gap = next->sequence_gap,
                                 .lost_events = next->lost_events};
    spi_bytes out = SPI_BYTES_OVER(writer->output);
    spi_frame_file_header(&out, &writer->header);
    commit_output(writer, next, &out);
}

uint64_t spi_nettrace_round_down(const spi_nettrace *writer, uint64_t timestamp) {
    uint64_t previous = committed(writer)->previous.timestamp;
    if (timestamp < previous) {
        return previous;
    }
    bool is_exact = writer->stamp_step == 0 || writer->is_ending;
    return is_exact ? timestamp : timestamp - (timestamp - previous) % writer->stamp_step;
}

static uint64_t round_up(const spi_nettrace *writer, uint64_t timestamp) {
    uint64_t rounded = spi_nettrace_round_down(writer, timestamp);
    return rounded < timestamp ? rounded + writer->stamp_step : rounded;
}

uint32_t spi_nettrace_define_event(spi_nettrace *writer, const sp_event *event) {
    spi_nettrace_state *next = draft(writer);
    /* This block goes ahead of the open one, so it may not be newer. */
    uint64_t timestamp = next->events_size > 0 ? next->block_start : next->previous.timestamp;

    uint8_t payload_storage[MAX_METADATA];
    spi_bytes payload = SPI_BYTES_OVER(payload_storage);
    spi_frame_metadata(&payload, ++next->last_metadata_id, event);
    if (payload.has_failed) {
        return 0;
    }

    uint8_t heading_storage[MAX_HEADING];
    spi_bytes heading = SPI_BYTES_OVER(heading_storage);
    spi_frame_records_heading(&heading, timestamp, timestamp);
    spi_bytes_u8(&heading, IS_SORTED | HAS_PAYLOAD_SIZE);
    spi_bytes_varint(&heading, timestamp);
    spi_bytes_varint(&heading, payload.size);

    spi_bytes out = usable_output(writer);
    spi_frame_block(&out, next->output_offset, "MetadataBlock", &heading, payload.data,
                    payload.size);
    return commit_output(writer, next, &out) ? next->last_metadata_id : 0;
}

uint32_t spi_nettrace_define_stack(spi_nettrace *writer, const uint32_t *addresses, size_t count) {
    size_t size = count * sizeof addresses[0];
    if (!make_room(writer, committed(writer)->stacks_size, sizeof(uint32_t) + size)) {
        return 0;
    }
    spi_nettrace_state *next = draft(writer);
    spi_bytes block = SPI_BYTES_OVER(writer->stacks);
    block.size = next->stacks_size;
    spi_bytes_u32(&block, (uint32_t)size);
    for (size_t index = 0; index < count; index++) {
        spi_bytes_u32(&block, addresses[index]);
    }
    next->stacks_size = block.size;
    next->stacks_in_block++;
    next->last_stack_id++;
    commit(writer);
    return next->last_stack_id;
}

bool spi_nettrace_forget_stacks(spi_nettrace *writer) {
    spi_nettrace_state *next = draft(writer);
    spi_bytes out = usable_output(writer);
    close_blocks_into(&out, writer, next);

    uint8_t storage[MAX_HEADING];
    spi_bytes point = SPI_BYTES_OVER(storage);
    spi_bytes_u64(&point, next->previous.timestamp);
    spi_bytes_u32(&point, 1); /* threads */
    spi_bytes_u64(&point, CAPTURE_THREAD);
    spi_bytes_u32(&point, next->last_sequence);
    spi_frame_block(&out, next->output_offset, "SPBlock", &point, NULL, 0);
    next->last_stack_id = 0;
    return commit_output(writer, next, &out);
}

void spi_nettrace_restart_sequence(spi_nettrace *writer) {
    draft(writer)->last_sequence = 0;
    commit(writer);
}

/* A record holds only the fields that differ from the previous record in its block. */
static void append_record_header(spi_bytes *block, const spi_nettrace_state *state,
                                 const spi_event_header *header) {
    bool is_first = state->events_size == 0;
    spi_event_header previous = is_first ? (spi_event_header){0} : state->previous;
    uint32_t sequence_delta = state->sequence_gap + (is_first ? state->last_sequence : 0);

    uint8_t flags = IS_SORTED;
    flags |= header->metadata_id != previous.metadata_id ? HAS_METADATA_ID : 0;
    flags |= is_first || sequence_delta != 0 ? HAS_SEQUENCE : 0;
    flags |= header->thread != previous.thread ? HAS_THREAD : 0;
    flags |= header->stack_id != previous.stack_id ? HAS_STACK_ID : 0;
    flags |= header->payload_size != previous.payload_size ? HAS_PAYLOAD_SIZE : 0;

    spi_bytes_u8(block, flags);
    if (flags & HAS_METADATA_ID) {
        spi_bytes_varint(block, header->metadata_id);
    }
    if (flags & HAS_SEQUENCE) {
        spi_bytes_varint(block, sequence_delta);
        spi_bytes_varint(block, CAPTURE_THREAD);
        spi_bytes_varint(block, 0); /* processor */
    }
    if (flags & HAS_THREAD) {
        spi_bytes_varint(block, header->thread);
    }
    if (flags & HAS_STACK_ID) {
        spi_bytes_varint(block, header->stack_id);
    }
    spi_bytes_varint(block, header->timestamp - previous.timestamp);
    if (flags & HAS_PAYLOAD_SIZE) {
        spi_bytes_varint(block, header->payload_size);
    }
}

bool spi_nettrace_write_event(spi_nettrace *writer, spi_event_header header, const void *payload) {
    size_t needed = MAX_RECORD_HEADER + header.payload_size;
    if (!make_room(writer, committed(writer)->events_size, needed)) {
        return false;
    }
    spi_nettrace_state *next = draft(writer);
    header.timestamp = round_up(writer, header.timestamp);

    spi_bytes block = SPI_BYTES_OVER(writer->events);
    block.size = next->events_size;
    append_record_header(&block, next, &header);
    spi_bytes_append(&block, payload, header.payload_size);

    if (next->events_size == 0) {
        next->block_start = header.timestamp;
    }
    next->events_size = block.size;
    next->events_in_block++;
    next->last_sequence += next->sequence_gap + 1;
    next->sequence_gap = 0;
    next->previous = header;
    commit(writer);
    return true;
}

uint32_t spi_nettrace_latest_stack(const spi_nettrace *writer) {
    const spi_nettrace_state *state = committed(writer);
    return state->events_size > 0 ? state->previous.stack_id : 0;
}

void spi_nettrace_count_lost(spi_nettrace *writer, uint32_t count) {
    spi_nettrace_state *next = draft(writer);
    next->sequence_gap += count;
    next->lost_events += count;
    commit(writer);
    spi_all_lost_events += count;
}

uint64_t spi_nettrace_lost_events(const spi_nettrace *writer) {
    return committed(writer)->lost_events;
}

uint64_t spi_nettrace_delivered_bytes(const spi_nettrace *writer) {
    return committed(writer)->output_offset;
}

uint64_t spi_nettrace_size(const spi_nettrace *writer) {
    const spi_nettrace_state *state = committed(writer);
    return state->output_offset + state->output_size + state->stacks_size + state->events_size;
}

uint32_t spi_nettrace_backlog_events(const spi_nettrace *writer) {
    return committed(writer)->events_in_output;
}

bool spi_nettrace_flush(spi_nettrace *writer) {
    bool is_closed = close_blocks(writer) || (deliver(writer) && close_blocks(writer));
    return is_closed && deliver(writer);
}

bool spi_nettrace_has_backlog(const spi_nettrace *writer) {
    return committed(writer)->output_size > 0;
}

bool spi_nettrace_is_congested(const spi_nettrace *writer) {
    return committed(writer)->output_size >= SPI_OUTPUT_CAPACITY / 2;
}

void spi_nettrace_end(spi_nettrace *writer) {
    spi_nettrace_state *next = draft(writer);
    spi_bytes out = output_up_to(writer, SPI_OUTPUT_CAPACITY);
    close_blocks_into(&out, writer, next);
    spi_frame_file_end(&out);
    commit_output(writer, next, &out);
}

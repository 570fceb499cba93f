#include "decoder.h"

#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_STACKS 65536
#define MIN_RECORD_SIZE 2

typedef struct decoder {
    decoded_trace *trace;
    uint64_t start;
    uint64_t latest;
    uint64_t sequence;
    size_t stack_count;
    cursor stacks[MAX_STACKS];
} decoder;

typedef struct record {
    uint64_t metadata_id;
    uint64_t sequence;
    uint64_t thread;
    uint64_t stack_id;
    uint64_t timestamp;
    uint64_t payload_size;
} record;

static void expect(cursor *from, const char *bytes) {
    assert_memory_equal(read_bytes(from, strlen(bytes)).at, bytes, strlen(bytes));
}

/* Returns the first letters of the object's type, which tell the five types apart. */
static const char *read_object_type(cursor *from) {
    static char letters[3];
    expect(from, "\5\5\1");
    read_bytes(from, 8);
    memcpy(letters, read_bytes(from, read_integer(from, 4)).at, 2);
    expect(from, "\6");
    return letters;
}

static void read_record(cursor *from, record *current) {
    uint64_t flags = read_integer(from, 1);
    assert_int_equal(flags & 0x70, 0x40); /* sorted, with no activity ids */
    current->metadata_id = flags & 0x01 ? read_varint(from) : current->metadata_id;
    if (flags & 0x02) {
        current->sequence += read_varint(from);
        read_varint(from);
        read_varint(from);
    }
    current->sequence++;
    current->thread = flags & 0x04 ? read_varint(from) : current->thread;
    current->stack_id = flags & 0x08 ? read_varint(from) : current->stack_id;
    current->timestamp += read_varint(from);
    current->payload_size = flags & 0x80 ? read_varint(from) : current->payload_size;
}

static void add_type(decoded_trace *trace, cursor payload) {
    assert_true(trace->type_count < COUNT_OF(trace->types));
    event_type *type = &trace->types[trace->type_count++];
    assert_int_equal(read_integer(&payload, 4), trace->type_count);
    snprintf(type->provider, sizeof type->provider, "%s", read_text(&payload));
    type->id = read_integer(&payload, 4);
    snprintf(type->name, sizeof type->name, "%s", read_text(&payload));
    type->details = payload;
}

static void add_event(decoder *state, const record *header, cursor payload) {
    decoded_trace *trace = state->trace;
    assert_in_range(header->metadata_id, 1, trace->type_count);
    assert_in_range(header->stack_id, 0, state->stack_count);
    assert_true(header->sequence > state->sequence);
    trace->lost_events += header->sequence - state->sequence - 1;
    state->sequence = header->sequence;
    trace->events[trace->event_count++] = (decoded_event){
        .type = &trace->types[header->metadata_id - 1],
        .time_ms = (double)(header->timestamp - state->start) / 1e6,
        .thread = header->thread,
        .stack = state->stacks[header->stack_id],
        .payload = payload,
    };
}

static void read_records(decoder *state, cursor block) {
    read_bytes(&block, 4);
    uint64_t oldest = read_integer(&block, 8);
    uint64_t newest = read_integer(&block, 8);
    record current = {0};
    while (block.at < block.end) {
        read_record(&block, &current);
        assert_in_range(current.timestamp, oldest, newest);
        assert_true(current.timestamp >= state->latest);
        state->latest = current.timestamp;
        cursor payload = read_bytes(&block, current.payload_size);
        if (current.metadata_id == 0) {
            add_type(state->trace, payload);
        } else {
            add_event(state, &current, payload);
        }
    }
}

static void read_stacks(decoder *state, cursor block) {
    assert_int_equal(read_integer(&block, 4), state->stack_count + 1);
    for (uint64_t left = read_integer(&block, 4); left > 0; left--) {
        assert_true(++state->stack_count < MAX_STACKS);
        state->stacks[state->stack_count] = read_bytes(&block, read_integer(&block, 4));
        state->trace->stacks_written++;
    }
    assert_ptr_equal(block.at, block.end);
}

static void read_sequence_point(decoder *state, cursor block) {
    assert_true(read_integer(&block, 8) >= state->latest);
    read_bytes(&block, 12);
    assert_int_equal(read_integer(&block, 4), state->sequence);
    state->stack_count = 0;
    state->trace->sequence_points++;
}

static void read_block(decoder *state, cursor *file, const uint8_t *file_start) {
    const char *type = read_object_type(file);
    size_t size = read_integer(file, 4);
    read_bytes(file, (size_t)(file_start - file->at) % 4);
    cursor block = read_bytes(file, size);
    expect(file, "\6");
    if (strcmp(type, "St") == 0) {
        read_stacks(state, block);
    } else if (strcmp(type, "SP") == 0) {
        read_sequence_point(state, block);
    } else {
        read_records(state, block);
    }
}

void decode_trace(cursor file, decoded_trace *trace) {
    const uint8_t *file_start = file.at;
    expect(&file, "Nettrace");
    read_bytes(&file, read_integer(&file, 4));
    assert_string_equal(read_object_type(&file), "Tr");
    cursor header = read_bytes(&file, 48);
    expect(&file, "\6");
    read_bytes(&header, 16);

    static decoder state;
    state = (decoder){.trace = trace, .start = read_integer(&header, 8)};
    state.latest = state.start + 1;
    trace->events = malloc((size_t)(file.end - file.at) / MIN_RECORD_SIZE * sizeof(decoded_event));
    while (file.end - file.at > 1) {
        read_block(&state, &file, file_start);
    }
    expect(&file, "\1");
}

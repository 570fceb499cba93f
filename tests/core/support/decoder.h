/*
 * A strict decoder of the format. It fails the test on a trace that is cut or misaligned, that uses
 * an id before defining it, or whose timestamps decrease.
 */
#ifndef TEST_DECODER_H
#define TEST_DECODER_H

#include "cursor.h"

typedef struct event_type {
    char provider[64];
    char name[64];
    uint32_t id;
    cursor details; /* keywords, version, level and fields */
} event_type;

typedef struct decoded_event {
    const event_type *type;
    double time_ms; /* since the start of the trace */
    uint64_t thread;
    cursor stack;
    cursor payload;
} decoded_event;

typedef struct decoded_trace {
    uint64_t lost_events;
    size_t sequence_points;
    size_t stacks_written;
    size_t type_count;
    event_type types[64];
    size_t event_count;
    decoded_event *events; /* the caller frees this; its cursors point into the file */
} decoded_trace;

/* `trace` is zeroed. */
void decode_trace(cursor file, decoded_trace *trace);

#endif

/*
 * The streaming writer of nettrace format 4. It allocates nothing.
 *
 * Ctrl-C or a trap can abandon any call halfway. So each call appends beyond what is committed and
 * then commits with one store, and the writer can always go on from the last commit.
 */
#ifndef SPI_NETTRACE_H
#define SPI_NETTRACE_H

#include "framing.h"
#include "samplepoint/private/bytes.h"
#include "samplepoint/event.h"
#include "samplepoint/session.h"

#define SPI_MAX_PAYLOAD ((size_t)16 * 1024)
#define SPI_BLOCK_CAPACITY ((size_t)24 * 1024)
/* The upper half is kept for the end of the trace, so that a refusing sink cannot crowd it out. */
#define SPI_OUTPUT_CAPACITY ((size_t)512 * 1024)

/*
 * dotnet-trace gives any named event the time up to the next event on its thread, as if it were a
 * sample. It passes over only those of thread -1, which it takes to mean none, and only while
 * none of them has a stack. So an event with a stack goes among the samples, at the time of the
 * next.
 */
#define SPI_THREAD_SAMPLES 1
#define SPI_THREAD_EVENTS UINT32_MAX

typedef struct spi_event_header {
    uint64_t timestamp;
    uint32_t metadata_id;
    uint32_t thread;
    uint32_t stack_id;
    uint32_t payload_size;
} spi_event_header;

typedef struct spi_nettrace_state {
    uint64_t output_offset; /* bytes that the sink has accepted */
    size_t output_size;
    size_t stacks_size;
    size_t events_size;
    uint32_t stacks_in_block;
    uint32_t events_in_block;
    uint32_t events_in_output;
    uint32_t last_stack_id;
    uint32_t last_metadata_id;
    uint32_t last_sequence;
    uint32_t sequence_gap; /* events lost since the last one written */
    uint64_t lost_events;
    uint64_t block_start;
    spi_event_header previous;
} spi_nettrace_state;

typedef struct spi_nettrace {
    sp_sink sink;
    void *sink_context;
    spi_file_header header;
    bool is_ending; /* the reserved half of the output may be used */
    /*
     * Unless this is 0, stamps are rounded up to whole steps from the start, except at the
     * session's end. What a sample gains by that the next one loses, whatever their stacks.
     */
    uint64_t stamp_step;
    spi_nettrace_state states[2];
    volatile int committed; /* which of `states` counts */
    uint8_t stacks[SPI_BLOCK_CAPACITY];
    uint8_t events[SPI_BLOCK_CAPACITY];
    uint8_t output[SPI_OUTPUT_CAPACITY];
} spi_nettrace;

void spi_nettrace_begin(spi_nettrace *writer, sp_sink sink, void *sink_context, uint64_t start,
                        uint64_t interval_ns);

/* After spi_nettrace_end and a flush, begins another file with the same header. */
void spi_nettrace_begin_next(spi_nettrace *writer);

/* The latest stamp up to `timestamp` that needs no rounding. */
uint64_t spi_nettrace_round_down(const spi_nettrace *writer, uint64_t timestamp);

/* Returns the event's new metadata id, or 0 if there is no room for its description. */
uint32_t spi_nettrace_define_event(spi_nettrace *writer, const sp_event *event);

/* Returns the stack's new id, or 0 if there is no room. The leaf comes first. */
uint32_t spi_nettrace_define_stack(spi_nettrace *writer, const uint32_t *addresses, size_t count);

/* Writes a sequence point, which ends every stack id. Returns false if there is no room. */
bool spi_nettrace_forget_stacks(spi_nettrace *writer);

/* After a sequence point, numbers events from 1 again, which readers do not take for a loss. */
void spi_nettrace_restart_sequence(spi_nettrace *writer);

/* Returns false if there is no room. A timestamp below the previous one is raised to it. */
bool spi_nettrace_write_event(spi_nettrace *writer, spi_event_header header, const void *payload);

/* The stack id of the latest event, or 0 if it has none or its block is closed. */
uint32_t spi_nettrace_latest_stack(const spi_nettrace *writer);

/* Leaves a gap in the sequence numbers, which is how readers count lost events. */
void spi_nettrace_count_lost(spi_nettrace *writer, uint32_t count);

/* By every writer, since the program began. */
extern uint64_t spi_all_lost_events;

uint64_t spi_nettrace_lost_events(const spi_nettrace *writer);
uint64_t spi_nettrace_delivered_bytes(const spi_nettrace *writer);
/* Of the file so far, delivered or not. */
uint64_t spi_nettrace_size(const spi_nettrace *writer);

/* The events in the bytes that the sink has not accepted. */
uint32_t spi_nettrace_backlog_events(const spi_nettrace *writer);

/* Closes the open blocks and offers the output to the sink. Returns false if it refuses. */
bool spi_nettrace_flush(spi_nettrace *writer);

/* Whether bytes that the sink has not accepted are waiting. */
bool spi_nettrace_has_backlog(const spi_nettrace *writer);

/* Whether so many are waiting that only the reserve is left. */
bool spi_nettrace_is_congested(const spi_nettrace *writer);

/* Appends the end of the file. No more events may follow. */
void spi_nettrace_end(spi_nettrace *writer);

#endif

/*
 * Segments make a ring buffer possible. The first is the head of the trace, and each later one
 * depends on the head alone. So the head, any run of segments and an end tag are a whole trace.
 *
 * The sink of a segmented session must never refuse.
 */
#ifndef SPI_SEGMENTS_H
#define SPI_SEGMENTS_H

#include "samplepoint/session.h"

struct spi_recorder;

/* Zeroed, it means that the session is not segmented. */
typedef struct spi_segment_rule {
    uint64_t longest_ns;
    uint64_t largest_bytes; /* both are passed by a little, as a segment ends only at a sample */
    /* Called with the sink's context, once the sink has all of a segment that ends at `time_ns`. */
    void (*on_end)(void *context, uint64_t time_ns);
} spi_segment_rule;

typedef struct spi_segments {
    spi_segment_rule rule;
    uint64_t start_ns; /* of the open segment */
    uint64_t start_offset;
} spi_segments;

/* The session must be entered for all of these. */

/* Leaves nothing in force that a reader could carry over into what follows. */
void spi_segment_close(struct spi_recorder *recorder);
/* Forgets what has been described, so that it is described again before its next use. */
void spi_segment_open(struct spi_recorder *recorder);

/* These do nothing unless the session is segmented. */
void spi_segment_end(struct spi_recorder *recorder);
void spi_segment_end_if_full(struct spi_recorder *recorder);

#endif

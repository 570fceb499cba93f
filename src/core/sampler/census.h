/* Which of a session's followed blocks are live: judged, and then written to the trace. */
#ifndef SPI_CENSUS_H
#define SPI_CENSUS_H

#include "profile_events.h"
#include "samplepoint/session.h"

struct spi_recorder;

/* Zeroed, there is none. */
typedef struct spi_census {
    uint64_t allocated_bytes; /* by spi_allocated_bytes, when the samples were judged */
    bool is_exact;            /* the heap has been walked, and the guest has not run since */
    bool is_final;            /* the program has ended, so nothing is followed any further */
} spi_census;

/* Whether the session samples allocations, in a runtime that can tell which are live. */
bool spi_census_is_wanted(const struct spi_recorder *recorder);

/* Walks the heap, if that is safe now. The caller holds a reference, since the sink may run. */
void spi_census_take(sp_session *session);

/*
 * Writes the samples that are live. If the heap was not walked, those are the ones that have
 * outlived a whole collection. The session is entered.
 */
void spi_census_write(struct spi_recorder *recorder, spi_event_target target);

#endif

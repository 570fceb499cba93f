/*
 * A session's random grid of deadlines. Each follows the previous deadline and never the present,
 * so where they fall owes nothing to what the program does. Allocation sampling uses one too, with
 * bytes for time.
 *
 * What happens within a gap of either end of a session is sampled unevenly, and no sum of sessions
 * evens that out. So the gaps begin fine, and stay a small part of the session until they have
 * widened to its interval.
 */
#ifndef SPI_DEADLINES_H
#define SPI_DEADLINES_H

#include <stdint.h>

typedef struct spi_spacing {
    uint64_t interval;
    uint64_t first_gap;   /* unless the interval is shorter */
    uint32_t gaps_so_far; /* how many of a later gap fit in the time so far; 0 for even gaps */
} spi_spacing;

typedef struct spi_deadlines {
    spi_spacing spacing;
    uint64_t start;
    uint64_t last; /* the latest one passed */
    uint64_t next;
    uint64_t random;
} spi_deadlines;

void spi_deadlines_init(spi_deadlines *deadlines, uint64_t start, spi_spacing spacing,
                        uint64_t seed);

/* Puts the next one at `time`, which must owe as little to the program. */
static inline void spi_deadlines_move(spi_deadlines *deadlines, uint64_t time) {
    deadlines->next = time > deadlines->last ? time : deadlines->next;
}

/* Passes the deadlines up to `now`, and returns the time from the old `last` to the new. */
uint64_t spi_deadlines_pass(spi_deadlines *deadlines, uint64_t now);

#endif

/*
 * A session's random grid of deadlines. Each follows the previous deadline and never the present,
 * so where they fall owes nothing to what the program does. Allocation sampling uses one too, with
 * bytes for time.
 */
#ifndef SPI_DEADLINES_H
#define SPI_DEADLINES_H

#include <stdint.h>

typedef struct spi_deadlines {
    uint64_t interval;
    uint64_t last; /* the latest one passed */
    uint64_t next;
    uint64_t random;
} spi_deadlines;

void spi_deadlines_init(spi_deadlines *deadlines, uint64_t start, uint64_t interval);

/* Puts the next one at `time`, which must owe as little to the program. */
static inline void spi_deadlines_move(spi_deadlines *deadlines, uint64_t time) {
    deadlines->next = time > deadlines->last ? time : deadlines->next;
}

/* Passes the deadlines up to `now`, and returns the time from the old `last` to the new. */
uint64_t spi_deadlines_pass(spi_deadlines *deadlines, uint64_t now);

#endif

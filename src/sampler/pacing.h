/*
 * How much fuel to hand out before the next look at the clock.
 *
 * A sample goes to the stack at the first look after its deadline, so the error is the delay of
 * that look. Looks therefore close in on each deadline, and are sparse the rest of the time.
 */
#ifndef SPI_PACING_H
#define SPI_PACING_H

#include <stdint.h>

typedef struct spi_pacing {
    uint64_t last_look;
    uint64_t random;
    int32_t window; /* the mean of the last refill */
    int32_t granted;
} spi_pacing;

/* Returns the first fuel. */
int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now);

/* `fuel` is what is left of the last refill, below zero. `deadline` lies after `now`. */
int32_t spi_pacing_refill(spi_pacing *pacing, int32_t fuel, uint64_t now, uint64_t deadline);

#endif

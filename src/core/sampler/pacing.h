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
    uint64_t window; /* the mean of the last refill */
    uint64_t granted;
    uint64_t late_fuel; /* spent after it had run out, which counts against the next refill */
    uint64_t spent;     /* between the last two looks */
    uint64_t elapsed_ns;
} spi_pacing;

/* Returns the first fuel. */
int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now);

/*
 * Takes note of a look at `now`, with `fuel` overdrawn. Returns when the fuel really ran out.
 * Hooks notice that late, and later after long work, which would otherwise gain by it.
 */
uint64_t spi_pacing_look(spi_pacing *pacing, int32_t fuel, uint64_t now);

/* The fuel for the work after that look. */
int32_t spi_pacing_refill(spi_pacing *pacing, uint64_t deadline);

#endif

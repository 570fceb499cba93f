/*
 * The sampling of sites: which instruction a sample goes to.
 *
 * A hook at every instruction would be too slow, so a runtime pays for a whole run at its end. A
 * run is a stretch of code that can only have been executed from its start, so all of it has run.
 * When a sample falls due there, blaming the last instruction would pile all time on jumps and
 * calls. Instead the run's instructions are laid side by side, each as wide as its cost, and the
 * sample goes to the one under a point that is chosen along them. Runs are hit in proportion to
 * their cost, and so, over many samples, is each instruction. In generated code a run is a chain of
 * sites that may cross inlined functions, so the choice decides the sample's stack too.
 *
 * The points go round in steps of the golden ratio, which spread more evenly than random numbers.
 */
#ifndef SPI_SPREAD_H
#define SPI_SPREAD_H

#include <stddef.h>
#include <stdint.h>

/* Of 2^32. Each file that calls this has a sequence of its own. */
static inline uint32_t spi_spread_fraction(void) {
    static uint32_t fraction;
    fraction += 0x9E3779B9U;
    return fraction;
}

static inline uint32_t spi_spread_below(uint32_t limit) {
    return (uint32_t)(((uint64_t)limit * spi_spread_fraction()) >> 32);
}

/* From 1 to `count`, for a run of units that cost alike, of which the last costs `extra` more. */
static inline ptrdiff_t spi_spread_in_run(ptrdiff_t count, uint32_t extra) {
    ptrdiff_t chosen = (ptrdiff_t)spi_spread_below((uint32_t)count + extra);
    return chosen < count ? chosen + 1 : count;
}

#endif

#include "deadlines.h"

#include "random.h"

/* After this many random steps the grid has forgotten where it began, so more add nothing. */
#define MOST_STEPS 16

/* The mean of the gap after `last`. */
static uint64_t next_gap(const spi_deadlines *deadlines) {
    const spi_spacing *spacing = &deadlines->spacing;
    uint64_t so_far = deadlines->last - deadlines->start;
    if (spacing->first_gap >= spacing->interval ||
        so_far >= spacing->interval * spacing->gaps_so_far) {
        return spacing->interval;
    }
    uint64_t gap = so_far / spacing->gaps_so_far;
    return gap > spacing->first_gap ? gap : spacing->first_gap;
}

static void step(spi_deadlines *deadlines) {
    deadlines->last = deadlines->next;
    deadlines->next += spi_random_around(&deadlines->random, next_gap(deadlines));
}

void spi_deadlines_init(spi_deadlines *deadlines, uint64_t start, spi_spacing spacing,
                        uint64_t seed) {
    *deadlines = (spi_deadlines){.spacing = spacing, .start = start, .last = start, .random = seed};
    deadlines->next = start + 1 + spi_random_below(&deadlines->random, next_gap(deadlines));
}

uint64_t spi_deadlines_pass(spi_deadlines *deadlines, uint64_t now) {
    if (now < deadlines->next) {
        return 0;
    }
    uint64_t previous = deadlines->last;
    uint64_t intervals_behind = (now - deadlines->next) / deadlines->spacing.interval;
    if (intervals_behind > MOST_STEPS) {
        deadlines->next += (intervals_behind - MOST_STEPS) * deadlines->spacing.interval;
    }
    while (deadlines->next <= now) {
        step(deadlines);
    }
    return deadlines->last - previous;
}

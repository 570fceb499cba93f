#include "deadlines.h"

#include "random.h"

/* After this many random steps the grid has forgotten where it began, so more add nothing. */
#define MOST_STEPS 16

static void step(spi_deadlines *deadlines) {
    deadlines->last = deadlines->next;
    deadlines->next += spi_random_around(&deadlines->random, deadlines->interval);
}

void spi_deadlines_init(spi_deadlines *deadlines, uint64_t start, uint64_t interval) {
    *deadlines = (spi_deadlines){.interval = interval, .next = start, .random = start};
    step(deadlines);
}

uint64_t spi_deadlines_pass(spi_deadlines *deadlines, uint64_t now) {
    if (now < deadlines->next) {
        return 0;
    }
    uint64_t previous = deadlines->last;
    uint64_t intervals_behind = (now - deadlines->next) / deadlines->interval;
    if (intervals_behind > MOST_STEPS) {
        deadlines->next += (intervals_behind - MOST_STEPS) * deadlines->interval;
    }
    while (deadlines->next <= now) {
        step(deadlines);
    }
    return deadlines->last - previous;
}

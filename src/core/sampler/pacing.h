/* How much fuel to hand out before the next look at the clock. pacing.c has the method. */
#ifndef SPI_PACING_H
#define SPI_PACING_H

#include <stdbool.h>
#include <stdint.h>

#include "caution.h"

/* All 0 while the deadline is far, and on a coarse clock. */
typedef struct spi_closing {
    float reading_ns;    /* what reading the clock took, once the deadline was very near */
    float lag_ns;        /* what the looks have added to the program's own time */
    bool counts_windows; /* whose looks then add to the lag */
    uint32_t steps;
    uint32_t tiny_steps; /* in a row, by what their last hooks paid */
} spi_closing;

typedef struct spi_pacing {
    uint64_t last_look;
    uint64_t random;
    uint32_t window;    /* the mean of the last refill */
    uint32_t late_fuel; /* spent after it had run out, which counts against the next refill */
    int32_t granted;
    float ns_per_fuel; /* to plan by; 0 if the clock did not move */
    float usual_ns_per_fuel;
    float ns_per_step;
    float usual_reading_ns; /* as of the last closing, or 0 */
    float readings_per_look;
    float known_steps; /* from which those two are learnt */
    bool has_fine_clock;
    bool is_stepping;
    spi_closing closing;
    spi_caution caution;
} spi_pacing;

/* Returns the first fuel. */
int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now);

/*
 * Takes note of a look at `now`, with `fuel` overdrawn, of which `prepaid` is for work to come.
 * Returns the time up to which the frame that has paid is to be blamed.
 */
uint64_t spi_pacing_look(spi_pacing *pacing, int32_t fuel, int32_t prepaid, uint64_t now);

/* The same for a look at the edge of timed work. */
uint64_t spi_pacing_look_at_edge(spi_pacing *pacing, uint64_t now);

/* The fuel for the work after a look. It may read the clock. */
int32_t spi_pacing_refill(spi_pacing *pacing, uint64_t deadline);

/* The same for metered work that goes on at `now`, after timed work that began with `fuel`. */
int32_t spi_pacing_resume(spi_pacing *pacing, int32_t fuel, uint64_t now, uint64_t deadline);

/* ---- For each call of the host, and so inline ---- */

#define SPI_NEAR_NS 4000
/* A look goes only this fraction of the way to the deadline, in case the work slows down. */
#define SPI_APPROACH_DIVISOR 3
/* Work would have to be this many times slower than it seems to reach a deadline that is far. */
#define SPI_FAR_FACTOR 16

/* From the last look, in the program's own time. */
static inline float spi_pacing_ns_until(const spi_pacing *pacing, uint64_t deadline) {
    return (float)(int64_t)(deadline - pacing->last_look) + pacing->closing.lag_ns;
}

/* How far a deadline has to be for `fuel` to be kept. */
static inline float spi_pacing_reach_ns(const spi_pacing *pacing, int32_t fuel) {
    return SPI_NEAR_NS + SPI_APPROACH_DIVISOR * (float)fuel * pacing->ns_per_fuel;
}

/* The time at which `fuel` is left, or 0 unless `deadline` is too far to need a look. */
static inline uint64_t spi_pacing_reckon(const spi_pacing *pacing, int32_t fuel,
                                         uint64_t deadline) {
    float worked_ns = ((float)pacing->granted - (float)fuel) * pacing->ns_per_fuel;
    bool is_far = pacing->has_fine_clock && fuel >= 0 &&
                  SPI_NEAR_NS + SPI_FAR_FACTOR * worked_ns < spi_pacing_ns_until(pacing, deadline);
    return is_far ? pacing->last_look + (uint64_t)(int64_t)worked_ns : 0;
}

/* Does all that a look at the edge and spi_pacing_resume would, if `deadline` is far. */
static inline bool spi_pacing_keeps_fuel(spi_pacing *pacing, int32_t fuel, uint64_t now,
                                         uint64_t deadline) {
    if (pacing->is_stepping || pacing->closing.reading_ns > 0 || !pacing->has_fine_clock ||
        fuel < 0 || spi_pacing_reach_ns(pacing, fuel) > (float)(int64_t)(deadline - now)) {
        return false;
    }
    pacing->last_look = now;
    pacing->granted = fuel;
    return true;
}

/* Takes note that the deadline has passed. */
static inline void spi_pacing_arrive(spi_pacing *pacing) {
    pacing->closing = (spi_closing){0};
    spi_caution_note_deadline(&pacing->caution);
}

#endif

/* How much fuel to hand out before the next look at the clock. pacing.c has the method. */
#ifndef SPI_PACING_H
#define SPI_PACING_H

#include "closing.h"
#include "windows.h"

typedef struct spi_pacing {
    uint64_t last_look;
    uint64_t random;
    int32_t granted;
    uint32_t late_fuel;  /* spent after it had run out, which counts against the next refill */
    uint32_t tiny_steps; /* in a row, by what their last hooks paid */
    bool is_stepping;
    spi_windows windows;
    spi_closing closing;
} spi_pacing;

/* Returns the first fuel. */
int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now);

/* The same after a bell, with all that it had learnt before. */
int32_t spi_pacing_take_over(spi_pacing *pacing, uint64_t now);

/*
 * Takes note of a look at `now`, with `fuel` overdrawn. Returns the time up to which the frame that
 * has paid is to be blamed.
 */
uint64_t spi_pacing_look(spi_pacing *pacing, int32_t fuel, uint64_t now);

/* The same for a look at the edge of timed work. */
uint64_t spi_pacing_look_at_edge(spi_pacing *pacing, uint64_t now);

/* And for one after the sampler's own work, which began with a look. */
uint64_t spi_pacing_look_after_own_work(spi_pacing *pacing, uint64_t now);

/* The fuel for the work after a look. It may read the clock. */
int32_t spi_pacing_refill(spi_pacing *pacing, uint64_t deadline);

/* The same for metered work that goes on at `now`, after timed work that began with `fuel`. */
int32_t spi_pacing_resume(spi_pacing *pacing, int32_t fuel, uint64_t now, uint64_t deadline);

/* What is left of `fuel` after the looks at both edges of timed work. */
int32_t spi_pacing_pay_for_edges(const spi_pacing *pacing, int32_t fuel);

/* Takes note that the window which has just begun has only `fuel`, and returns that. */
static inline int32_t spi_pacing_cut_window(spi_pacing *pacing, int32_t fuel) {
    return pacing->granted = fuel;
}

/* Takes note that the deadline has passed. */
void spi_pacing_arrive(spi_pacing *pacing, bool was_in_metered_work);

/* ---- For each call of the host, and so inline ---- */

/* From the last look, in the program's own time. */
static inline float spi_pacing_ns_until(const spi_pacing *pacing, uint64_t deadline) {
    return (float)(int64_t)(deadline - pacing->last_look) + pacing->closing.lag_ns;
}

/* How far a deadline has to be for `fuel` to be kept. */
static inline float spi_pacing_reach_ns(const spi_pacing *pacing, int32_t fuel) {
    return SPI_NEAR_NS + SPI_APPROACH_DIVISOR * (float)fuel * pacing->windows.ns_per_fuel;
}

/* The time at which `fuel` is left, or 0 unless `deadline` is too far to need a look. */
static inline uint64_t spi_pacing_reckon(const spi_pacing *pacing, int32_t fuel,
                                         uint64_t deadline) {
    float worked_ns = ((float)pacing->granted - (float)fuel) * pacing->windows.ns_per_fuel;
    bool is_far = pacing->windows.has_fine_clock && fuel >= 0 &&
                  SPI_NEAR_NS + SPI_FAR_FACTOR * worked_ns < spi_pacing_ns_until(pacing, deadline);
    return is_far ? pacing->last_look + (uint64_t)(int64_t)worked_ns : 0;
}

/* Does all that a look at the edge and spi_pacing_resume would, if `deadline` is far. */
static inline bool spi_pacing_keeps_fuel(spi_pacing *pacing, int32_t fuel, uint64_t now,
                                         uint64_t deadline) {
    if (pacing->is_stepping || spi_is_closing(&pacing->closing) ||
        !pacing->windows.has_fine_clock || fuel < 0 ||
        spi_pacing_reach_ns(pacing, fuel) > (float)(int64_t)(deadline - now)) {
        return false;
    }
    pacing->last_look = now;
    pacing->granted = fuel;
    return true;
}

#endif

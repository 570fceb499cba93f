#include "pacing.h"

#include "random.h"

/* Below this, the looks would take longer than the work between them. */
#define MIN_WINDOW 512
/* A coarse clock gives nothing to steer by, and this keeps its looks close enough together. */
#define MAX_WINDOW 20000
#define MAX_GROWTH 8
#define LONGEST_GAP_NS 25000
/* A look goes only this fraction of the way to the deadline, in case the work slows down. */
#define APPROACH_DIVISOR 3
/* Work that took far longer than its fuel says must not give more than this to what follows. */
#define MOST_LATENESS_NS 1000

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static int32_t grant(spi_pacing *pacing, uint64_t window) {
    pacing->window = window > MIN_WINDOW ? window : MIN_WINDOW;
    uint64_t refill = spi_random_around(&pacing->random, pacing->window);
    pacing->granted = refill > pacing->late_fuel ? refill - pacing->late_fuel : 1;
    return (int32_t)pacing->granted;
}

int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now) {
    *pacing = (spi_pacing){.last_look = now, .random = ~now};
    return grant(pacing, MIN_WINDOW);
}

uint64_t spi_pacing_look(spi_pacing *pacing, int32_t fuel, uint64_t now) {
    uint64_t overdraft = fuel < 0 ? (uint64_t)(-(int64_t)fuel) : 0;
    pacing->spent = pacing->granted + overdraft;
    pacing->elapsed_ns = now - pacing->last_look;
    pacing->last_look = now;

    /* In work longer than a window the fuel would have run out again, last of all near its end. */
    pacing->late_fuel = overdraft < pacing->window ? overdraft : pacing->window / 2;
    return now - smaller(pacing->late_fuel * pacing->elapsed_ns / pacing->spent, MOST_LATENESS_NS);
}

int32_t spi_pacing_refill(spi_pacing *pacing, uint64_t deadline) {
    uint64_t window = smaller(pacing->window * MAX_GROWTH, MAX_WINDOW);
    if (pacing->elapsed_ns > 0) {
        uint64_t remaining_ns = deadline > pacing->last_look ? deadline - pacing->last_look : 0;
        uint64_t gap_ns = smaller(remaining_ns / APPROACH_DIVISOR, LONGEST_GAP_NS);
        window = smaller(window, pacing->spent * gap_ns / pacing->elapsed_ns);
    }
    return grant(pacing, window);
}

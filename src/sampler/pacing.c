#include "pacing.h"

#include "random.h"

/* Below this, the looks would take longer than the work between them. */
#define MIN_WINDOW 384
/* A coarse clock gives nothing to steer by, and this keeps its looks close enough together. */
#define MAX_WINDOW 24000
#define MAX_GROWTH 4
#define LONGEST_GAP_NS 25000
/* A look goes only this fraction of the way to the deadline, in case the work slows down. */
#define APPROACH_DIVISOR 3

static int32_t grant(spi_pacing *pacing, uint64_t window, uint64_t now) {
    if (window < MIN_WINDOW) {
        window = MIN_WINDOW;
    }
    pacing->window = (int32_t)window;
    pacing->granted = (int32_t)spi_random_around(&pacing->random, window);
    pacing->last_look = now;
    return pacing->granted;
}

int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now) {
    pacing->random = ~now;
    return grant(pacing, MIN_WINDOW, now);
}

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

int32_t spi_pacing_refill(spi_pacing *pacing, int32_t fuel, uint64_t now, uint64_t deadline) {
    uint64_t window = smaller((uint64_t)pacing->window * MAX_GROWTH, MAX_WINDOW);
    uint64_t elapsed_ns = now - pacing->last_look;
    if (elapsed_ns > 0) {
        uint64_t spent = (uint64_t)((int64_t)pacing->granted - fuel);
        uint64_t gap_ns = smaller((deadline - now) / APPROACH_DIVISOR, LONGEST_GAP_NS);
        window = smaller(window, spent * gap_ns / elapsed_ns);
    }
    return grant(pacing, window, now);
}

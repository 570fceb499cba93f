#include "clock.h"

#include "samplepoint/private/platform.h"

#include <time.h>

/* A clock that falls back by less than this is jittering, and is waited for. */
#define JITTER_MS 2.0
/* A longer jump cannot be a pause in the program, and would soon overflow the ticks. */
#define LONGEST_JUMP_MS (366.0 * 24 * 3600 * 1000)
#define PROBE_READS 8

static struct {
    double latest_ms; /* the highest reading since the clock was last set */
    double origin_ms; /* the reading at which the time was `origin_ns` */
    uint64_t origin_ns;
    uint64_t now_ns;
    uint64_t step_ns;
} state = {.origin_ns = SPI_NS_PER_MS, .now_ns = SPI_NS_PER_MS};

static inline void advance_to(double reading_ms) {
    double since_origin_ns = (reading_ms - state.origin_ms) * SPI_NS_PER_MS;
    uint64_t now = state.origin_ns + (uint64_t)(since_origin_ns + 0.5);
    uint64_t step = now - state.now_ns;
    if (step > 0 && (state.step_ns == 0 || step < state.step_ns)) {
        state.step_ns = step;
    }
    state.latest_ms = reading_ms;
    state.now_ns = now;
}

uint64_t spi_clock_now(void) {
    double reading_ms = spi_platform_now_ms();
    double change_ms = reading_ms - state.latest_ms;

    /* A reading that is not a number fails both tests, so the clock stands still. */
    if (change_ms > 0 && change_ms <= LONGEST_JUMP_MS) {
        advance_to(reading_ms);
    } else if (change_ms < -JITTER_MS || change_ms > LONGEST_JUMP_MS) {
        state.origin_ms = reading_ms;
        state.latest_ms = reading_ms;
        state.origin_ns = state.now_ns;
    }
    return state.now_ns;
}

uint64_t spi_clock_date_ms(void) {
    struct timespec now = {0};
    if (timespec_get(&now, TIME_UTC) == 0 || now.tv_sec < 0) {
        return 0;
    }
    return ((uint64_t)now.tv_sec * SPI_MS_PER_SECOND) + ((uint64_t)now.tv_nsec / SPI_NS_PER_MS);
}

uint64_t spi_clock_latest(void) {
    return state.now_ns;
}

uint64_t spi_clock_at(double reading_ms) {
    double ago_ns = (state.latest_ms - reading_ms) * SPI_NS_PER_MS;
    if (ago_ns >= (double)state.now_ns || reading_ms > state.latest_ms + JITTER_MS) {
        return 0;
    }
    return ago_ns > 0 ? state.now_ns - (uint64_t)(ago_ns + 0.5) : state.now_ns;
}

void spi_clock_probe(void) {
    spi_clock_now();
    state.step_ns = 0;
    for (int read = 0; read < PROBE_READS; read++) {
        spi_clock_now();
    }
}

uint64_t spi_clock_step(void) {
    return state.step_ns;
}

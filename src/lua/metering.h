/* Fuel for work whose size varies: bytes, elements, matcher steps. */
#ifndef SPL_METERING_H
#define SPL_METERING_H

#include "hooks/costs.h"
#include "samplepoint/runtime.h"

void spl_tick_in_c(void);

/* As sp_fuel_spend, but through our own slow path, which may add branch records to a sample. */
static inline void spl_spend(int32_t cost) {
    if (sp_fuel_debit(cost)) {
        spl_tick_in_c();
    }
}

/* Before `count` steps. Long work is timed up to the next spend; a count below 1 costs nothing. */
static inline void spl_expect(int64_t count, int32_t cost_each) {
    if (count >= SPL_COST_WORTH_TIMING / cost_each) {
        sp_time_until_spend();
    } else if (count > 0 && sp_fuel >= 0) {
        /* Spending while earlier work is being timed would end that too soon. */
        spl_spend((int32_t)count * cost_each);
    }
}

/* After `count` steps. */
static inline void spl_spend_on(size_t count, int32_t cost_each) {
    const uint64_t enough_for_a_look = 1 << 24;
    uint64_t cost = (uint64_t)count * (uint64_t)cost_each;
    spl_spend((int32_t)(cost < enough_for_a_look ? cost : enough_for_a_look));
}

/*
 * The matcher tries one position after another, each in a few nanoseconds, so only every 32nd pays,
 * for them all. With a long pattern or set a position can be slow, and each pays for itself.
 */
typedef struct spl_match_meter {
    int32_t step_cost;
    uint32_t unpaid_steps; /* one less than a power of two */
} spl_match_meter;

static inline void spl_match_begins(spl_match_meter *meter, size_t pattern_size) {
    const size_t longest_usual = 64;
    const size_t enough_for_a_look = 1 << 16;
    if (pattern_size <= longest_usual) {
        *meter = (spl_match_meter){SPL_COST_MATCH_STEP + (int32_t)pattern_size / 4, 31};
    } else {
        size_t cost = pattern_size < enough_for_a_look ? pattern_size : enough_for_a_look;
        *meter = (spl_match_meter){(int32_t)cost, 0};
    }
}

static inline void spl_match_moves(const spl_match_meter *meter, const char *position) {
    if (__builtin_expect((~(uintptr_t)position & meter->unpaid_steps) == 0, 0)) {
        spl_spend(meter->step_cost * (int32_t)(meter->unpaid_steps + 1));
    }
}

/* Printing, parsing and dividing a float exactly all take longer the further it is from 1. */
void spl_spend_on_float(int32_t cost, double number);

/* As their namesakes in the C library, but paying for as many bytes as they get through. */
size_t spl_strlen(const char *text);
const void *spl_memchr(const void *bytes, int wanted, size_t size);
int spl_memcmp(const void *left, const void *right, size_t size);
int spl_strcoll(const char *left, size_t left_size, const char *right, size_t right_size);

#endif

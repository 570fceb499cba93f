/* Fuel for work whose size varies: bytes, elements, matcher steps. */
#ifndef SPL_METERING_H
#define SPL_METERING_H

#include "hooks/costs.h"
#include "samplepoint/runtime.h"

/* Before `count` steps. Long work is timed up to the next spend; a count below 1 costs nothing. */
static inline void spl_expect(int64_t count, int32_t cost_each) {
    if (count >= SPL_COST_WORTH_TIMING / cost_each) {
        sp_time_until_spend();
    } else if (count > 0 && sp_fuel >= 0) {
        /* Spending while earlier work is being timed would end that too soon. */
        sp_fuel_spend((int32_t)count * cost_each);
    }
}

/* After `count` steps. */
static inline void spl_spend_on(size_t count, int32_t cost_each) {
    const uint64_t enough_for_a_look = 1 << 24;
    uint64_t cost = (uint64_t)count * (uint64_t)cost_each;
    sp_fuel_spend((int32_t)(cost < enough_for_a_look ? cost : enough_for_a_look));
}

static inline int32_t spl_match_step_cost(size_t pattern_size) {
    const size_t enough_for_a_look = 1 << 16;
    size_t extra = pattern_size < enough_for_a_look ? pattern_size / 4 : enough_for_a_look;
    return SPL_COST_MATCH_STEP + (int32_t)extra;
}

/* Printing, parsing and dividing a float exactly all take longer the further it is from 1. */
void spl_spend_on_float(int32_t cost, double number);

/* As their namesakes in the C library, but paying for as many bytes as they get through. */
size_t spl_strlen(const char *text);
const void *spl_memchr(const void *bytes, int wanted, size_t size);
int spl_memcmp(const void *left, const void *right, size_t size);
int spl_strcoll(const char *left, size_t left_size, const char *right, size_t right_size);

#endif

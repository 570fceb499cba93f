/* Fuel for work whose size varies: bytes, elements, matcher steps. */
#ifndef SPL_METERING_H
#define SPL_METERING_H

#include "hooks/costs.h"
#include "hooks/interpreter.h"
#include "limiter.h"
#include "samplepoint/runtime.h"

/* Refills the fuel, takes a sample if one is due, and notes the time for a limit. */
void spl_tick_in_c(void);

/* For a loop that pays no fuel as it goes: spl_check_time notes the time, when spl_is_check_due. */
void spl_check_time(void);

static inline void spl_tick_soon(void) {
    SPL_FUEL = -1;
}

#ifdef SAMPLEPOINT_PERF

/* Returns whether the fuel has run out. */
static inline bool spl_debit(int32_t cost) {
    return sp_fuel_debit(cost);
}

/* As sp_fuel_spend, but through our own slow path, which may add branch records to a sample. */
static inline void spl_spend(int32_t cost) {
    if (spl_debit(cost)) {
        spl_tick_in_c();
    }
}

/* Spending would end the timing of such a loop, so its steps are counted apart. */
extern int32_t spl_steps_until_check;

static inline bool spl_is_check_due(void) {
    return __builtin_expect(spl_is_limited, 0) &&
           (--spl_steps_until_check < 0 || spl_is_stopping());
}

#else

static inline bool spl_debit(int32_t cost) {
    /* No refill is this large, so it still shows after debits have wrapped around. */
    const uint32_t too_much = 1 << 20;
    uint32_t left = (uint32_t)spl_fuel - (uint32_t)cost;
    spl_fuel = left < too_much ? (int32_t)left : -1;
    return left >= too_much;
}

/* With no sample to take, the next tick is soon enough. */
static inline void spl_spend(int32_t cost) {
    spl_debit(cost);
}

static inline bool spl_is_check_due(void) {
    return __builtin_expect(spl_is_limited, 0) && spl_debit(SPL_COST_TABLE_MOVE);
}

#endif

static inline void spl_spend_or_stop(struct lua_State *L, int32_t cost) {
    if (__builtin_expect(spl_debit(cost), 0)) {
        spl_tick_in_c();
        spl_stop_if_passed(L);
    }
}

/* Before `count` steps. Returns their cost, or 0 if it will time them up to the next spend. */
static inline int32_t spl_time_if_long(int64_t count, int32_t cost_each) {
    if (count < SPL_COST_WORTH_TIMING / cost_each) {
        return count > 0 ? (int32_t)count * cost_each : 0;
    }
    sp_time_until_spend();
    if (spl_is_limited) {
        spl_tick_soon();
    }
    return 0;
}

static inline int32_t spl_cost_of(size_t count, int32_t cost_each) {
    const uint64_t enough_for_a_look = 1 << 24;
    uint64_t cost = (uint64_t)count * (uint64_t)cost_each;
    return (int32_t)(cost < enough_for_a_look ? cost : enough_for_a_look);
}

/* ---- C functions ---- */

typedef int (*spl_c_function)(struct lua_State *L);

/* In place of a cost: the function may take any time, so the clock is read around it. */
#define SPL_IS_TIMED 0

/*
 * In wasm a function pointer is a small index, so it can index a table. A module with more
 * functions than this has the rest timed, and unnamed.
 */
#define SPL_BUILTIN_SLOTS (1 << 17)
extern uint8_t spl_builtin_costs[SPL_BUILTIN_SLOTS];

uint8_t spl_cost_of_builtin(const char *prefix, const char *name);

static inline void spl_set_cost(spl_c_function function, uint8_t cost) {
    if ((uintptr_t)function < SPL_BUILTIN_SLOTS) {
        spl_builtin_costs[(uintptr_t)function] = cost;
    }
}

static inline uint8_t spl_cost_of_call(spl_c_function function) {
    uintptr_t slot = (uintptr_t)function;
    return slot < SPL_BUILTIN_SLOTS ? spl_builtin_costs[slot] : SPL_IS_TIMED;
}

/* Output may go to a slow part of the host. */
static inline bool spl_may_be_slow(uint8_t cost) {
    return cost == SPL_IS_TIMED || cost >= SPL_COST_BUFFERED_IO;
}

/* After `function` has returned its `results`. */
static inline int spl_limit_c_call(struct lua_State *L, spl_c_function function, int results) {
    if (__builtin_expect(spl_is_limited, 0) &&
        (spl_may_be_slow(spl_cost_of_call(function)) || spl_is_stopping())) {
        spl_stop_after_call(L);
    }
    return results;
}

/* ---- The matcher ---- */

#define SPL_LONGEST_USUAL_PATTERN 64

/*
 * The matcher tries one position after another, each in a few nanoseconds, so only every 32nd pays,
 * for them all. With a long pattern or set a position can be slow, and each pays for itself.
 */
typedef struct spl_match_meter {
    int32_t step_cost;
    uint32_t unpaid_steps; /* one less than a power of two */
} spl_match_meter;

static inline void spl_match_begins(spl_match_meter *meter, size_t pattern_size) {
    const size_t enough_for_a_look = 1 << 16;
    if (pattern_size <= SPL_LONGEST_USUAL_PATTERN) {
        *meter = (spl_match_meter){SPL_COST_MATCH_STEP + (int32_t)pattern_size / 4, 31};
    } else {
        size_t cost = pattern_size < enough_for_a_look ? pattern_size : enough_for_a_look;
        *meter = (spl_match_meter){(int32_t)cost, 0};
    }
}

static inline void spl_match_moves(struct lua_State *L, const spl_match_meter *meter,
                                   const char *position) {
    if (__builtin_expect((~(uintptr_t)position & meter->unpaid_steps) == 0, 0)) {
        spl_spend_or_stop(L, SPL_NOTED(meter->step_cost * (int32_t)(meter->unpaid_steps + 1)));
    }
}

/* ---- The C library ---- */

/* Printing, parsing and dividing a float exactly all take longer the further it is from 1. */
void spl_spend_on_float(int32_t cost, double number);

/* As their namesakes in the C library, but paying for as many bytes as they get through. */
size_t spl_strlen(const char *text);
const void *spl_memchr(const void *bytes, int wanted, size_t size);
int spl_memcmp(const void *left, const void *right, size_t size);

/* The C library has one locale, which sorts by bytes. */
int spl_collate(const char *left, size_t left_size, const char *right, size_t right_size);

#endif

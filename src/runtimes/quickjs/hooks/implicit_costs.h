/*
 * QuickJS has a thousand loops whose length a script controls. Rather than patch each, and miss
 * some, these macros make every loop pay for each turn, and the C library's for their bytes.
 * They only debit, which is safe anywhere, and the next check comes while the same frame is on top.
 * end_implicit_costs.h takes them away again.
 */
#ifndef SPQ_HOOKS_IMPLICIT_COSTS_H
#define SPQ_HOOKS_IMPLICIT_COSTS_H

/* Every system header that QuickJS uses comes first, so that the macros never reach one. */
#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "fuel.h"

/* Fresh memory is slow to touch, and the engine may have had to grow it. */
#define SPQ_PAY_FOR_BLOCK(cost, size) spq_pay((cost) + (size) / SPQ_BYTES_COPIED_PER_FUEL)

static inline size_t spq_paid_bytes(size_t size) {
    if (!__builtin_constant_p(size)) {
        spq_pay(size / SPQ_BYTES_COPIED_PER_FUEL);
    }
    return size;
}

/* These two may stop at the first byte or run for megabytes. */
static inline void *spq_memchr(const void *bytes, int wanted, size_t size) {
    char *found = memchr(bytes, wanted, size);
    spq_paid_bytes(found != NULL ? (size_t)(found - (const char *)bytes) : size);
    return found;
}

int spq_compare_in_slices(const char *left, const char *right, size_t size);

static inline int spq_memcmp(const void *left, const void *right, size_t size) {
    const size_t too_short_to_matter = 64;
    return size <= too_short_to_matter ? memcmp(left, right, size)
                                       : spq_compare_in_slices(left, right, size);
}

/* An exact remainder takes a step for each bit of the quotient. */
double spq_fmod(double dividend, double divisor);

/* SPQ_LOOPS_COST hides this inside one function. */
enum {
    spq_loop_cost = SPQ_COST_LOOP_TURN
};

/* What a turn costs in each loop of this block. 0 is for hot loops that are paid for otherwise. */
#define SPQ_LOOPS_COST(cost)   \
    enum {                     \
        spq_loop_cost = (cost) \
    }

/* The first few links of a prototype chain are part of the instruction's cost. */
#define SPQ_CHAIN_BEGINS() \
    SPQ_LOOPS_COST(0);     \
    uint32_t spq_links = 0

#define SPQ_CHAIN_GOES_ON() \
    (unlikely(++spq_links > SPQ_FREE_LINKS) ? spq_pay(SPQ_COST_LINK) : (void)0)

/*
 * The matcher counts its jumps and backtracks already, so it pays for those at the end, and looks
 * at the clock whenever it polls for an interrupt. A long pattern can do more between two of them.
 */
#define SPQ_MATCH_FIELDS int spq_step;
#define SPQ_MATCH_BEGINS(s, code) \
    ((s)->spq_step = 1 + get_u32((code) + RE_HEADER_BYTECODE_LEN) / SPQ_PATTERN_BYTES_PER_STEP)
#define SPQ_MATCH_COMPARES(s, size) \
    ((s)->interrupt_counter =       \
         max_int(0, (s)->interrupt_counter - (int)((size) / SPQ_COMPARED_BYTES_PER_STEP)))
#define SPQ_MATCHED(steps) spq_pay((steps)*SPQ_COST_MATCH_STEP)
#define SPQ_MATCH_GOES_ON() spq_spend(SPQ_MATCH_STEPS_PER_POLL *SPQ_COST_MATCH_STEP)

#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif

// clang-format off
#define for(...) for (__VA_ARGS__) if (spq_pay(spq_loop_cost), 0) {} else
#define while(...) while (spq_pay(spq_loop_cost), (__VA_ARGS__))
// clang-format on

/* A fortified C library has macros of its own. */
#undef memcpy
#undef memmove
#undef memset

#define SPQ_PAID(size) (spq_loop_cost != 0 ? spq_paid_bytes(size) : (size_t)(size))
#define memcpy(to, from, size) memcpy(to, from, SPQ_PAID(size))
#define memmove(to, from, size) memmove(to, from, SPQ_PAID(size))
#define memset(to, byte, size) memset(to, byte, SPQ_PAID(size))
#define strlen(text) spq_paid_bytes(strlen(text))
#define memchr(...) spq_memchr(__VA_ARGS__)
#define memcmp(...) spq_memcmp(__VA_ARGS__)
#define fmod(...) spq_fmod(__VA_ARGS__)
#define gettimeofday(...) (spq_pay(SPQ_COST_CLOCK), gettimeofday(__VA_ARGS__))
#define clock_gettime(...) (spq_pay(SPQ_COST_CLOCK), clock_gettime(__VA_ARGS__))
#define localtime_r(...) (spq_pay(SPQ_COST_TIME_ZONE), localtime_r(__VA_ARGS__))

#endif

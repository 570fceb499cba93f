/* Paying for metered work. */
#ifndef SPQ_HOOKS_FUEL_H
#define SPQ_HOOKS_FUEL_H

#include "costs.h"
#include "samplepoint/runtime.h"

/* The sampler never grants this much. */
#define SPQ_IMPOSSIBLE_FUEL (1U << 20)

/* Only pays, so it may be called anywhere. The next check comes while the same frame is on top. */
static inline void spq_debit(uint32_t cost) {
    sp_fuel = (int32_t)((uint32_t)sp_fuel - cost);
}

/* Seconds of debits with no check between them wrap around, which also counts as running out. */
static inline bool spq_runs_out(uint32_t cost) {
    spq_debit(cost);
    return __builtin_expect((uint32_t)sp_fuel >= SPQ_IMPOSSIBLE_FUEL, 0);
}

/* Records a sample if one is due. */
void spq_look(void);

static inline void spq_spend(uint32_t cost) {
    if (spq_runs_out(cost)) {
        spq_look();
    }
}

#endif

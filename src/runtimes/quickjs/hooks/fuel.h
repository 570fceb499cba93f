/*
 * One counter, for the tick and for the sampler.
 *
 * All work pays its cost from spq_fuel, and pays the same in both builds. In the plain build that
 * is the count down to the next tick (interpreter.h). The perf build has to count down to the
 * sampler's next look as well, but a second counter at every jump would take 5% of the time. So
 * there spq_fuel holds only a portion: as much as lasts until the sooner of the two. When that has
 * run out, or the sampler is about to change its own count, we settle: what was paid comes off both
 * counts. Then we refuel with a new portion. The tick thus falls alike with and without a session.
 */
#ifndef SPQ_HOOKS_FUEL_H
#define SPQ_HOOKS_FUEL_H

#include <stdint.h>

#include "costs.h"
#include "samplepoint/runtime.h"

#define SPQ_FUEL_PER_TICK 260000U
#define SPQ_NO_FUEL UINT32_MAX

/* It wraps around below 0, and so stays out for seconds of work with no poll in them. */
extern _Thread_local uint32_t spq_fuel;

/* Safe anywhere. A macro, since it must vanish for a cost of 0. */
#define spq_pay(cost) ((void)(spq_fuel -= (uint32_t)SPQ_NOTED(cost)))

#define SPQ_RUNS_OUT(cost) (spq_pay(cost), SPQ_IS_OUT_OF_FUEL())

#ifdef SAMPLEPOINT_PERF

#define SPQ_IS_OUT_OF_FUEL() __builtin_expect(spq_fuel >= spi_fuel_ceiling, 0)

extern _Thread_local uint32_t spq_portion;      /* spq_fuel, when it was last settled */
extern _Thread_local uint32_t spq_tick_reserve; /* how far beyond spq_fuel the tick lies */

/* Returns the fuel until the tick. */
static inline uint32_t spq_settle(void) {
    sp_fuel_debit((int32_t)(spq_portion - spq_fuel));
    spq_portion = spq_fuel;
    return spq_fuel + spq_tick_reserve;
}

/* Whatever has been paid since settling is forgiven, as it was the sampler's own work. */
static inline void spq_refuel(uint32_t until_tick) {
    bool is_out = sp_fuel_debit(0) || until_tick > SPQ_FUEL_PER_TICK;
    uint32_t sooner = until_tick < (uint32_t)sp_fuel ? until_tick : (uint32_t)sp_fuel;
    spq_fuel = spq_portion = is_out ? SPQ_NO_FUEL : sooner;
    spq_tick_reserve = until_tick - spq_fuel;
}

/* Lets the sampler look, if it is the sampler's fuel that has run out. */
__attribute__((cold)) void spq_look(void);

/* Pays where the stack may be walked. */
#define spq_spend(cost) (SPQ_RUNS_OUT(cost) ? spq_look() : (void)0)

#define SPQ_TICK_IS_DUE() (SPQ_IS_OUT_OF_FUEL() && spq_fuel + spq_tick_reserve > SPQ_FUEL_PER_TICK)
#define SPQ_LOOK_FINDS_TICK() (spq_look(), SPQ_TICK_IS_DUE())

#else

#define SPQ_IS_OUT_OF_FUEL() __builtin_expect(spq_fuel > SPQ_FUEL_PER_TICK, 0)

static inline uint32_t spq_settle(void) {
    return spq_fuel;
}

static inline void spq_refuel(uint32_t until_tick) {
    spq_fuel = until_tick;
}

#define spq_spend(cost) spq_pay(cost)
#define SPQ_TICK_IS_DUE() SPQ_IS_OUT_OF_FUEL()
#define SPQ_LOOK_FINDS_TICK() true

#endif

#define SPQ_TICK_FALLS_DUE() (spq_settle(), spq_refuel(SPQ_NO_FUEL))

#endif

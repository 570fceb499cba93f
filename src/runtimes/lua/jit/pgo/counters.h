/*
 * Exact counts, which both tiers add to: an arrival at each block's first instruction, each jump
 * that is taken, and the operands of each instruction before it runs. Other edges follow from
 * those.
 */
#ifndef SPL_COUNTERS_H
#define SPL_COUNTERS_H

#include "hints.h"
#include "instrumented.h"

#define SPL_TYPE_COUNT 14
#define SPL_MOST_TARGETS 4
#define SPL_MOST_PROBES_PER_INSTRUCTION 2

typedef enum spl_probe_role {
    PROBE_LEFT,
    PROBE_RIGHT,
    PROBE_CALLEE
} spl_probe_role;

typedef struct spl_probe {
    uint32_t offset;
    uint16_t role;
    uint16_t operand;                /* a register */
    uint64_t counts[SPL_TYPE_COUNT]; /* by type; or by target, and then of all other targets */
    char *target_names[SPL_MOST_TARGETS];
    uintptr_t targets[SPL_MOST_TARGETS];
} spl_probe;

#define SPL_MOST_COUNTER_BYTES_PER_INSTRUCTION \
    (SPL_MOST_PROBES_PER_INSTRUCTION * sizeof(spl_probe) + (1 + SPL_HINT_WORDS) * sizeof(uint32_t))

/* Returns false when out of memory. */
bool spl_add_probes(spl_instrumented *function, const Proto *proto);

static inline spl_probe *spl_first_probe_at(const spl_instrumented *function, int pc) {
    return function->probes + function->first_probe_at[pc];
}

/* Generated code calls this too. */
void spl_count_value(lua_State *L, spl_probe *probe, const TValue *value);

#endif

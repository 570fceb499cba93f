/* What goes into one generated function: the function itself, and the calls that are inlined. */
#ifndef SPL_PLAN_H
#define SPL_PLAN_H

#include "jit/base/code.h"
#include "jit/base/flow.h"
#include "jit/base/liveness.h"

/* Lua's 255 registers, and room for the results of an intrinsic that is called from the last. */
#define SPL_MAX_SLOTS 260

typedef struct spl_unit {
    const Proto *proto;
    const spl_observation *observations; /* null if there are none */
    const spl_node *node;                /* null for the compiled function itself */
    const struct spl_unit *caller;       /* likewise */
    int base;                            /* the slot of its first register */
    spl_flow flow;
    spl_liveness liveness;
    struct spl_unit **inlinees;   /* for each instruction, the first that it inlines, or null */
    struct spl_unit *alternative; /* the next that the same call inlines */
} spl_unit;

typedef struct spl_plan {
    bool may_speculate; /* without it the code has no guard that leads to the interpreter */
    bool omits_unseen;  /* an instruction that has never run is only an exit */
    int slot_count;     /* registers, with the inlinees' */
    int instruction_count;
    size_t unit_count;
    spl_unit *units[SPL_MAX_NODES + 1]; /* the function itself is the first */
} spl_plan;

/* Adds the inline tree to `version`. Free the plan whatever the result. */
spl_flow_result spl_plan_build(spl_plan *plan, spl_code *code, bool may_speculate,
                               spl_version *version);
void spl_plan_free(spl_plan *plan);

/* By its bytecode alone. */
bool spl_is_inlinable(const Proto *proto);

/* Whether a guard may leave for the interpreter here, which it may not once it keeps failing. */
static inline bool spl_is_trusted(const spl_observation *observation) {
    return observation->failures < 2;
}

#endif

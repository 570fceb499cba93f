/*
 * What work costs in fuel, which is roughly nanoseconds of optimised wasm. With a coarse clock
 * these divide up the time between two of its ticks. `npm run bench:fit` fits them to measurements.
 */
#ifndef SPQ_HOOKS_COSTS_H
#define SPQ_HOOKS_COSTS_H

enum {
    SPQ_COST_CODE_BYTE = 2,
    SPQ_COST_CALL = 15,
    SPQ_COST_METHOD_CALL = 39, /* with finding the method */
    SPQ_COST_RETURN = 14,
    SPQ_COST_BUILTIN = 24,
    SPQ_COST_JOB = 99,
    SPQ_COST_ALLOCATION = 29,
    SPQ_COST_REALLOCATION = 55,
    SPQ_COST_FREEING = 48,
    SPQ_COST_COMPUTED_KEY = 49,   /* paid when its atom is let go */
    SPQ_COST_INDEX_ARGUMENT = 75, /* builtins that take one are slower than the rest */
    SPQ_COST_POLL = 28, /* a call from C, a slow operator, or an element that a builtin visits */

    SPQ_COST_LOOP_TURN = 5,
    SPQ_COST_LIMB = 2, /* of a product of big integers */
    SPQ_COST_CASE_CHANGE = 12,
    SPQ_COST_LINK = 4,
    SPQ_FREE_LINKS = 4,
    SPQ_COST_MATCH_STEP = 3,
    SPQ_MATCH_STEPS_PER_POLL = 10000,
    SPQ_PATTERN_BYTES_PER_STEP = 768,
    SPQ_COMPARED_BYTES_PER_STEP = 2,
    SPQ_COST_BACKTRACE_FRAME = 600,
    SPQ_COST_DIVISION_BIT = 4,
    SPQ_COST_CLOCK = 211,
    SPQ_COST_TIME_ZONE = 1000,
    SPQ_BYTES_COPIED_PER_FUEL = 8,

    /* Freeing this many objects takes long enough that two looks at the clock add only a few %. */
    SPQ_OBJECTS_WORTH_TIMING = 128,
    SPQ_ELEMENTS_PER_OBJECT = 16
};

/* Around each payment, for the build that the fitting makes: see bench/oracle/ledger. */
#ifdef SPQ_LEDGER
unsigned spq_noted(const char *expression, unsigned fuel);
#define SPQ_NOTED(cost) spq_noted(#cost, (unsigned)(cost))
#else
#define SPQ_NOTED(cost) (cost)
#endif

#endif

/*
 * What work costs in fuel, which is roughly nanoseconds of optimised wasm. The clock corrects these
 * guesses for any stretch longer than a microsecond or so; they only divide up shorter ones.
 */
#ifndef SPQ_HOOKS_COSTS_H
#define SPQ_HOOKS_COSTS_H

enum {
    SPQ_COST_CODE_BYTE = 2,
    SPQ_COST_CALL = 12,
    SPQ_COST_RETURN = 8,
    SPQ_COST_BUILTIN = 16,
    SPQ_COST_JOB = 100,
    SPQ_COST_ALLOCATION = 40, /* with the freeing, later */
    SPQ_COST_POLL = 13, /* a call from C, a slow operator, or an element that a builtin visits */

    SPQ_COST_LOOP_TURN = 3,
    SPQ_COST_CASE_CHANGE = 12,
    SPQ_COST_LINK = 4,
    SPQ_FREE_LINKS = 4,
    SPQ_COST_MATCH_STEP = 6,
    SPQ_COST_LONG_MATCH = 10000 * SPQ_COST_MATCH_STEP,
    SPQ_PATTERN_BYTES_PER_STEP = 128 * SPQ_COST_MATCH_STEP,
    SPQ_COMPARED_BYTES_PER_STEP = SPQ_COST_MATCH_STEP / SPQ_COST_LOOP_TURN,
    SPQ_COST_BACKTRACE_FRAME = 600,
    SPQ_COST_DIVISION_BIT = 4,
    SPQ_COST_CLOCK = 100,
    SPQ_COST_TIME_ZONE = 1000,
    SPQ_BYTES_COPIED_PER_FUEL = 8,

    /* Freeing this many objects takes long enough that two looks at the clock add only a few %. */
    SPQ_OBJECTS_WORTH_TIMING = 128,
    SPQ_ELEMENTS_PER_OBJECT = 16
};

#endif

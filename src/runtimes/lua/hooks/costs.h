/*
 * What work costs in fuel, which is roughly nanoseconds of optimised wasm. With a coarse clock
 * these divide up the time between two of its ticks. `npm run bench:fit` fits them to measurements,
 * with the builtins' in adapter/metering.c and the intrinsics' in jit/emit/builtins.c.
 */
#ifndef SPL_COSTS_H
#define SPL_COSTS_H

enum {
    /* An instruction's size in bytes, so that a run of them costs a pointer difference. */
    SPL_COST_INSTRUCTION = 4,
    SPL_COST_CALL = 28,
    SPL_COST_RETURN = 24,
    SPL_COST_COMPILED_STEP = 1,
    SPL_COST_COMPILED_TEST = 4, /* which the processor may guess wrongly */
    SPL_COST_COMPILED_ACCESS = 2,
    SPL_COST_COMPILED_SEARCH = 6,
    SPL_COST_COMPILED_DIVISION = 4,
    SPL_COST_COMPILED_POWER = 56, /* or a float's remainder */
    SPL_COST_COMPILED_CALL = 27,
    SPL_COST_COMPILED_RETURN = 12,
    SPL_COST_SHORTCUT = 7,
    SPL_COST_HASHING = 27, /* a shortcut with an object for its key */
    SPL_COST_HELPER = 24,
    SPL_COST_POWER = 32,
    SPL_COST_FLOAT_MODULO = 40,
    SPL_COST_CONCAT = 75,
    SPL_COST_CHAIN_LINK = 25, /* of __index or __newindex */
    SPL_COST_COMPARING_TEXT = 15,

    SPL_COST_OBJECT = 28,
    SPL_COST_TABLE_PART = 1, /* of a new table */
    SPL_COST_RESIZE = 63,
    SPL_COST_REHASH = 40, /* for each node */
    SPL_COST_ELEMENT = 4,
    SPL_COST_BYTE = 2,

    SPL_COST_BUILTIN = 16,
    SPL_COST_ARGUMENT = 2,
    SPL_COST_FIELD = 97, /* that C sets by its name */
    /* src/hosts/emscripten/timed_io.c times the real reads and writes, so the buffered ones need no
     * look. A limit is checked after any builtin that costs this much. */
    SPL_COST_BUFFERED_IO = 120,
    SPL_COST_CALL_FROM_C = 40,
    SPL_COST_OPERAND_ERROR = 824,
    SPL_COST_UNWINDING = 2000,
    SPL_COST_MATCH_STEP = 15,
    SPL_COST_MATCH_ITEM = 2,
    SPL_COST_PATTERN_BYTE = 59, /* to compile it */
    SPL_COST_MATCH_BYTE = 3,
    SPL_COST_REPLACEMENT = 175,
    SPL_COST_SORT_ELEMENT = 200, /* with no function to compare by, which would pay for itself */
    SPL_COST_TABLE_MOVE = 24,
    SPL_COST_JOINED_ELEMENT = 43,
    SPL_COST_PRINT_NUMBER = 138,
    SPL_COST_PRINT_BY_LIBRARY = 400,
    SPL_COST_PARSE_FLOAT = 200,
    SPL_COST_EXPONENT_STEP = 4,
    SPL_COST_TOKEN = 100,

    /* Work that is known to cost this much is timed: two looks at the clock add only a few %. */
    SPL_COST_WORTH_TIMING = 4000,
    SPL_BYTES_COPIED_PER_FUEL = 16
};

/* Around each payment, for the build that the fitting makes: see bench/oracle/ledger. */
#ifdef SPL_LEDGER
int spl_noted(const char *expression, int fuel);
#define SPL_NOTED(cost) spl_noted(#cost, cost)
#else
#define SPL_NOTED(cost) (cost)
#endif

#endif

/* What the interpreter saw each instruction of a warm function do. */
#ifndef SPL_FEEDBACK_H
#define SPL_FEEDBACK_H

#include "lopcodes.h"
#include "lstate.h"
#include "types.h"

enum {
    SEEN_RUNNING = 1 << 0,
    SEEN_SLOW = 1 << 1, /* it needed a metamethod, memory, or Lua's own code for another reason */

    /* Where a table's entry was. */
    SEEN_IN_ARRAY = 1 << 2,
    SEEN_IN_FIELD = 1 << 3,  /* under a short string, in the table itself */
    SEEN_INHERITED = 1 << 4, /* the same, in the table that is its __index */
    SEEN_ABSENT = 1 << 5,    /* a short string was in no table, which had no metatable */
    SEEN_ELSEWHERE = 1 << 6,
    SEEN_PLACES = SEEN_IN_ARRAY | SEEN_IN_FIELD | SEEN_INHERITED | SEEN_ABSENT | SEEN_ELSEWHERE,

    SEEN_MANY_CALLS = 1 << 7 /* of more than one function, or with differing counts of arguments */
};

/* Which node of a hash part of which size held a key. Tables that are built alike share it. */
typedef struct spl_shape {
    uint16_t node;
    uint8_t size_log;
    enum __attribute__((packed)) {
        SHAPE_UNSEEN,
        SHAPE_ONE,
        SHAPE_MANY
    } variety;
} spl_shape;

#define SPL_MAX_CALLEES 4

typedef struct spl_observation {
    uint8_t seen;
    uint8_t failures;       /* how many versions of the code a guard here failed in */
    uint8_t entry_failures; /* the same, for the way from the interpreter into a loop here */
    bool have_hints_failed; /* on the way into that loop from above */
    uint8_t intrinsic;      /* that it called */
    uint8_t arguments;
    uint8_t chain_cost; /* of the links of __index that a read follows, as a running mean */
    /* Two operands, a table and a key, or the first two arguments. */
    spl_types left;
    spl_types right;
    spl_types result; /* for a call, the function */
    spl_shape field_shape;
    spl_shape index_shape; /* of __index in the metatable */
    spl_shape inherited_shape;
    bool has_other_callees; /* than those below */
    /* Counted references to the functions that it called and might inline, and then nulls. */
    struct spl_code *callees[SPL_MAX_CALLEES];
} spl_observation;

/* Generated code looks one table up by itself, and leaves longer chains to a shortcut. */
static inline bool spl_follows_chains(const spl_observation *read) {
    return (read->seen & SEEN_ELSEWHERE) && read->chain_cost > 0;
}

void spl_forget_callees(spl_observation *observation);

/* Before `ci` runs the instruction at `pc`. `observations` has one for each of its instructions. */
void spl_feedback_observe(lua_State *L, const CallInfo *ci, const Instruction *pc,
                          spl_observation *observations);

/* How many arguments `instruction`, a call whose function is at `function`, is about to pass. */
static inline int spl_argument_count(const lua_State *L, StkId function, Instruction instruction) {
    int b = GETARG_B(instruction);
    return b != 0 ? b - 1 : (int)(L->top.p - function) - 1;
}

#endif

/* What is known about C functions: their names, and how they are called. */
#ifndef SPL_BUILTINS_H
#define SPL_BUILTINS_H

#include "metering.h"

/* Both take a TValue. */
#define spl_is_c_function(value) (ttislcf(value) || ttisCclosure(value))
#define spl_c_function_in(value) (ttislcf(value) ? fvalue(value) : clCvalue(value)->f)

typedef enum spl_naming {
    SPL_UNREGISTERED,
    SPL_NAMED_STATICALLY,
    SPL_NAMED_BY_UPVALUE, /* the closure's last upvalue is its name */
    SPL_NO_FRAME,         /* an implementation detail, whose time is its caller's */
    /* The rest are the embedder's functions. */
    SPL_NAMED_BY_KEY, /* in a table that has no name yet */
    SPL_NAMED_IN_FULL,
    SPL_NAMED_BY_CALLER /* it backs closures of several names */
} spl_naming;

typedef struct spl_builtin {
    spl_naming naming;
    const char *prefix;
    const char *name;
    char *own_name;  /* of an embedder's function, from malloc */
    uint64_t key_id; /* of the key under which that was first stored */
} spl_builtin;

void spl_register(spl_c_function function, spl_naming naming, uint8_t cost);
void spl_register_builtin(const char *prefix, const char *name, spl_c_function function);

/* These results last until the next spl_entry_of or registration. */
const spl_builtin *spl_find_builtin(spl_c_function function);
/* Null if there is no room for it. */
spl_builtin *spl_entry_of(spl_c_function function);

/* Of one that is named statically. The result lasts until the next call. */
const char *spl_name_of_stock(spl_c_function function);

static inline void spl_pay_for_call(uint8_t fixed_cost, int32_t arguments) {
    spl_debit(SPL_NOTED(fixed_cost) + SPL_NOTED(arguments * SPL_COST_ARGUMENT));
}

/* For a function that spl_may_be_slow. */
int spl_call_slow_c(struct lua_State *L, spl_c_function function, int32_t arguments);
/* Returns `results`, which the caller then need not keep across this call. */
int spl_tick_after_builtin(struct lua_State *L, int results);

/*
 * Pays first, so that the cost joins the caller's own in one store. It settles the function's time
 * while its frame is still on the stack. A limit that is passed empties the fuel, so one check
 * serves both.
 */
static inline SPL_INLINED int spl_call_c(struct lua_State *L, spl_c_function function,
                                         int32_t arguments) {
    uint8_t fixed_cost = spl_cost_of_call(function);
    if (__builtin_expect(spl_may_be_slow(fixed_cost), 0)) {
        return spl_call_slow_c(L, function, arguments);
    }
    spl_pay_for_call(fixed_cost, arguments);
    int results = function(L);
    return __builtin_expect(spl_debit(0), 0) ? spl_tick_after_builtin(L, results) : results;
}

#endif

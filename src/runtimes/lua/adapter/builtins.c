#include "lprefix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lauxlib.h"

#define SLOTS_TO_SPARE 256

static spl_builtin *builtins;
static size_t builtin_count;

const spl_builtin *spl_find_builtin(spl_c_function function) {
    static const spl_builtin unregistered = {SPL_UNREGISTERED};
    uintptr_t slot = (uintptr_t)function;
    return slot < builtin_count ? &builtins[slot] : &unregistered;
}

const char *spl_name_of_stock(spl_c_function function) {
    static char joined[64];
    const spl_builtin *builtin = spl_find_builtin(function);
    (void)snprintf(joined, sizeof joined, "%s%s", builtin->prefix, builtin->name);
    return joined;
}

spl_builtin *spl_entry_of(spl_c_function function) {
    uintptr_t slot = (uintptr_t)function;
    if (slot >= builtin_count && slot < SPL_BUILTIN_SLOTS) {
        size_t count = slot + SLOTS_TO_SPARE;
        spl_builtin *grown = realloc(builtins, count * sizeof *grown);
        if (grown != NULL) {
            memset(grown + builtin_count, 0, (count - builtin_count) * sizeof *grown);
            builtins = grown;
            builtin_count = count;
        }
    }
    return slot < builtin_count && slot < SPL_BUILTIN_SLOTS ? &builtins[slot] : NULL;
}

/* A function with two names keeps the first. Stock ones were taken for the embedder's until now. */
static void add(spl_c_function function, spl_builtin builtin, uint8_t cost) {
    spl_builtin *entry = spl_entry_of(function);
    if (entry != NULL && (entry->naming == SPL_UNREGISTERED || entry->own_name != NULL)) {
        free(entry->own_name);
        *entry = builtin;
        spl_set_cost(function, cost);
    }
}

void spl_register(spl_c_function function, spl_naming naming, uint8_t cost) {
    add(function, (spl_builtin){.naming = naming}, cost);
}

void spl_register_builtin(const char *prefix, const char *name, spl_c_function function) {
    add(function, (spl_builtin){SPL_NAMED_STATICALLY, prefix, name},
        spl_cost_of_builtin(prefix, name));
}

static int call_timed(lua_State *L, spl_c_function function) {
    sp_lmf record;
    sp_lmf_push_timed(&record, NULL);
    int results = function(L);
    sp_lmf_pop(&record);
    return results;
}

static int call_metered(lua_State *L, spl_c_function function, uint8_t fixed_cost,
                        int32_t arguments) {
    spl_pay_for_call(fixed_cost, arguments);
    int results = function(L);
    SPL_SETTLE();
    return results;
}

/* Kept out of line, so that the quick path needs no room on the C stack for a record. */
SPL_OUT_OF_LINE int spl_call_slow_c(lua_State *L, spl_c_function function, int32_t arguments) {
    uint8_t fixed_cost = spl_cost_of_call(function);
    int results = fixed_cost == SPL_IS_TIMED ? call_timed(L, function)
                                             : call_metered(L, function, fixed_cost, arguments);
    if (spl_is_limited) {
        spl_stop_after_call(L);
    }
    return results;
}

SPL_OUT_OF_LINE int spl_tick_after_builtin(lua_State *L, int results) {
    spl_tick_in_c();
    if (spl_is_stopping()) {
        spl_stop_after_call(L);
    }
    return results;
}

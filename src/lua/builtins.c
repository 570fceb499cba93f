#include "lprefix.h"

#include <string.h>

#include "lauxlib.h"

/* src/js/timed_io.c times the real reads and writes, so the buffered ones need no look. */
#define COST_BUFFERED_IO 120

#define ANY_NAME NULL

typedef struct cost_rule {
    const char *prefix;
    const char *name;
    int32_t cost;
} cost_rule;

/* The first match wins. These are fixed costs: work that grows with the input pays on top. */
static const cost_rule cost_rules[] = {
    {"", "print", COST_BUFFERED_IO},
    {"", "dofile", SPL_IS_TIMED},
    {"", "loadfile", SPL_IS_TIMED},
    {"", "pcall", 50},
    {"", "xpcall", 50},
    {"", "tostring", 50},
    {"coroutine.", ANY_NAME, 60},
    {"debug.", "debug", SPL_IS_TIMED},
    {"debug.", "traceback", SPL_IS_TIMED},
    {"debug.", "getinfo", 200},
    {"file:", "read", COST_BUFFERED_IO},
    {"file:", "write", COST_BUFFERED_IO},
    {"file:", ANY_NAME, SPL_IS_TIMED},
    {"io.", "read", COST_BUFFERED_IO},
    {"io.", "write", COST_BUFFERED_IO},
    {"io.", "lines", COST_BUFFERED_IO},
    {"io.", ANY_NAME, SPL_IS_TIMED},
    {"os.", "clock", 100},
    {"os.", ANY_NAME, SPL_IS_TIMED},
    {"package.", ANY_NAME, SPL_IS_TIMED},
    {"string.", "byte", 30},
    {"string.", "len", SPL_COST_BUILTIN},
    {"string.", ANY_NAME, 60},
    {"table.", ANY_NAME, 50},
};

spl_builtin spl_builtins[SPL_BUILTIN_SLOTS];

/* The function's slot, or the free one where it belongs. Lua's own fill a fifth of the table. */
static spl_builtin *slot_for(spl_c_function function) {
    size_t slot = spl_home_slot(function);
    while (spl_builtins[slot].function != NULL && spl_builtins[slot].function != function) {
        slot = (slot + 1) % SPL_BUILTIN_SLOTS;
    }
    return &spl_builtins[slot];
}

const spl_builtin *spl_find_builtin(spl_c_function function) {
    const spl_builtin *builtin = slot_for(function);
    return builtin->function != NULL ? builtin : NULL;
}

static int32_t cost_of(const char *prefix, const char *name) {
    for (size_t index = 0; index < sizeof cost_rules / sizeof cost_rules[0]; index++) {
        const cost_rule *rule = &cost_rules[index];
        if (strcmp(rule->prefix, prefix) == 0 &&
            (rule->name == ANY_NAME || strcmp(rule->name, name) == 0)) {
            return rule->cost;
        }
    }
    return SPL_COST_BUILTIN;
}

void spl_register(spl_c_function function, spl_naming naming, int32_t cost) {
    *slot_for(function) = (spl_builtin){.function = function, .cost = cost, .naming = naming};
}

/* A function with two names keeps the first. */
void spl_register_builtin(const char *prefix, const char *name, spl_c_function function) {
    spl_builtin *builtin = slot_for(function);
    if (builtin->function == NULL) {
        *builtin = (spl_builtin){
            .function = function, .cost = cost_of(prefix, name), .prefix = prefix, .name = name};
    }
}

void spl_register_library(const char *prefix, const luaL_Reg *functions) {
    for (const luaL_Reg *entry = functions; entry->name != NULL; entry++) {
        if (entry->func != NULL) {
            spl_register_builtin(prefix, entry->name, entry->func);
        }
    }
}

/* Kept out of line, so that the quick path needs no room on the C stack for a record. */
__attribute__((noinline)) int spl_call_c_slowly(lua_State *L, spl_c_function function) {
    int32_t cost = slot_for(function)->cost;
    if (cost != SPL_IS_TIMED) {
        int results = function(L);
        sp_fuel_spend(cost);
        return results;
    }
    sp_lmf record;
    sp_lmf_push_timed(&record, NULL);
    int results = function(L);
    sp_lmf_pop(&record);
    return results;
}

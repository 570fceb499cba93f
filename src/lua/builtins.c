#include "lprefix.h"

#include <string.h>

#include "lauxlib.h"

/* src/js/timed_io.c times the real reads and writes, so the buffered ones need no look. */
#define COST_BUFFERED_IO 120

#define ANY_NAME NULL

typedef struct cost_rule {
    const char *prefix;
    const char *name;
    uint8_t cost;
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
    {"debug.", ANY_NAME, SPL_IS_TIMED},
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

uint8_t spl_builtin_costs[SPL_BUILTIN_SLOTS];
static spl_builtin builtins[SPL_BUILTIN_SLOTS];

const spl_builtin *spl_find_builtin(spl_c_function function) {
    uintptr_t slot = (uintptr_t)function;
    return slot < SPL_BUILTIN_SLOTS && builtins[slot].naming != SPL_UNREGISTERED ? &builtins[slot]
                                                                                 : NULL;
}

static uint8_t cost_of(const char *prefix, const char *name) {
    for (size_t index = 0; index < sizeof cost_rules / sizeof cost_rules[0]; index++) {
        const cost_rule *rule = &cost_rules[index];
        if (strcmp(rule->prefix, prefix) == 0 &&
            (rule->name == ANY_NAME || strcmp(rule->name, name) == 0)) {
            return rule->cost;
        }
    }
    return SPL_COST_BUILTIN;
}

/* A function with two names keeps the first. */
static void add(spl_c_function function, spl_builtin builtin, uint8_t cost) {
    uintptr_t slot = (uintptr_t)function;
    if (slot < SPL_BUILTIN_SLOTS && builtins[slot].naming == SPL_UNREGISTERED) {
        builtins[slot] = builtin;
        spl_builtin_costs[slot] = cost;
    }
}

void spl_register(spl_c_function function, spl_naming naming, uint8_t cost) {
    add(function, (spl_builtin){.naming = naming}, cost);
}

void spl_register_builtin(const char *prefix, const char *name, spl_c_function function) {
    add(function, (spl_builtin){SPL_NAMED_AT_REGISTRATION, prefix, name}, cost_of(prefix, name));
}

void spl_register_library(const char *prefix, const luaL_Reg *functions) {
    for (const luaL_Reg *entry = functions; entry->name != NULL; entry++) {
        if (entry->func != NULL) {
            spl_register_builtin(prefix, entry->name, entry->func);
        }
    }
}

/* Kept out of line, so that the quick path needs no room on the C stack for a record. */
SPL_OUT_OF_LINE int spl_call_timed(lua_State *L, spl_c_function function) {
    sp_lmf record;
    sp_lmf_push_timed(&record, NULL);
    int results = function(L);
    sp_lmf_pop(&record);
    return results;
}

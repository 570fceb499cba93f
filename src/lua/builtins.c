#include "lprefix.h"

#include <stdlib.h>
#include <string.h>

#include "lauxlib.h"

/* src/js/timed_io.c times the real reads and writes, so the buffered ones need no look. */
#define COST_BUFFERED_IO 120

#define SLOTS_TO_SPARE 256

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
    {"debug.", "getmetatable", SPL_COST_BUILTIN},
    {"debug.", "setmetatable", SPL_COST_BUILTIN},
    {"debug.", "getupvalue", 60},
    {"debug.", "setupvalue", 60},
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
    {"samplepoint.", ANY_NAME, 200},
    {"string.", "byte", 30},
    {"string.", "len", SPL_COST_BUILTIN},
    {"string.", ANY_NAME, 60},
    {"table.", ANY_NAME, 50},
};

uint8_t spl_builtin_costs[SPL_BUILTIN_SLOTS];
static spl_builtin *builtins;
static size_t builtin_count;

const spl_builtin *spl_find_builtin(spl_c_function function) {
    static const spl_builtin unregistered = {SPL_UNREGISTERED};
    uintptr_t slot = (uintptr_t)function;
    return slot < builtin_count ? &builtins[slot] : &unregistered;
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

/* A function with two names keeps the first. Stock ones were taken for the embedder's until now. */
static void add(spl_c_function function, spl_builtin builtin, uint8_t cost) {
    spl_builtin *entry = spl_entry_of(function);
    if (entry != NULL && (entry->naming == SPL_UNREGISTERED || entry->own_name != NULL)) {
        free(entry->own_name);
        *entry = builtin;
        spl_builtin_costs[(uintptr_t)function] = cost;
    }
}

void spl_register(spl_c_function function, spl_naming naming, uint8_t cost) {
    add(function, (spl_builtin){.naming = naming}, cost);
}

void spl_register_builtin(const char *prefix, const char *name, spl_c_function function) {
    add(function, (spl_builtin){SPL_NAMED_STATICALLY, prefix, name}, cost_of(prefix, name));
}

/* Kept out of line, so that the quick path needs no room on the C stack for a record. */
SPL_OUT_OF_LINE int spl_call_timed(lua_State *L, spl_c_function function) {
    sp_lmf record;
    sp_lmf_push_timed(&record, NULL);
    int results = function(L);
    sp_lmf_pop(&record);
    return results;
}

#include "lprefix.h"

#include "intrinsics.h"

#include <string.h>

#include "lauxlib.h"
#include "lgc.h"
#include "lstring.h"

static const struct {
    const char *prefix;
    const char *name;
} names[INTRINSIC_COUNT] = {
    [INTRINSIC_ASSERT] = {"", "assert"},
    [INTRINSIC_TYPE] = {"", "type"},
    [INTRINSIC_SETMETATABLE] = {"", "setmetatable"},
    [INTRINSIC_PAIRS] = {"", "pairs"},
    [INTRINSIC_IPAIRS] = {"", "ipairs"},
    [INTRINSIC_IPAIRS_STEP] = {"", "ipairs"}, /* which is announced second */
    [INTRINSIC_NEXT] = {"", "next"},
    [INTRINSIC_ABS] = {"math.", "abs"},
    [INTRINSIC_CEIL] = {"math.", "ceil"},
    [INTRINSIC_FLOOR] = {"math.", "floor"},
    [INTRINSIC_MAX] = {"math.", "max"},
    [INTRINSIC_MIN] = {"math.", "min"},
    [INTRINSIC_SQRT] = {"math.", "sqrt"},
    [INTRINSIC_SIN] = {"math.", "sin"},
    [INTRINSIC_COS] = {"math.", "cos"},
    [INTRINSIC_EXP] = {"math.", "exp"},
    [INTRINSIC_LOG] = {"math.", "log"},
    [INTRINSIC_BYTE] = {"string.", "byte"},
    [INTRINSIC_LEN] = {"string.", "len"},
    [INTRINSIC_INSERT] = {"table.", "insert"},
    [INTRINSIC_CHAR] = {"string.", "char"},
    [INTRINSIC_SUB] = {"string.", "sub"},
    [INTRINSIC_REMOVE] = {"table.", "remove"},
    [INTRINSIC_RAWGET] = {"", "rawget"},
    [INTRINSIC_GETMETATABLE] = {"", "getmetatable"},
    [INTRINSIC_ERROR] = {"", "error"},
    [INTRINSIC_YIELD] = {"coroutine.", "yield"},
    [INTRINSIC_PCALL] = {"", "pcall"},
    [INTRINSIC_XPCALL] = {"", "xpcall"},
};

lua_CFunction spl_intrinsic_functions[INTRINSIC_COUNT];

spl_intrinsic spl_intrinsic_of(lua_CFunction function) {
    for (int intrinsic = INTRINSIC_NONE + 1; intrinsic < INTRINSIC_COUNT; intrinsic++) {
        if (spl_intrinsic_functions[intrinsic] == function) {
            return intrinsic;
        }
    }
    return INTRINSIC_NONE;
}

static void find_intrinsic(const char *prefix, const char *name, lua_CFunction function) {
    for (int intrinsic = INTRINSIC_NONE + 1; intrinsic < INTRINSIC_COUNT; intrinsic++) {
        if (spl_intrinsic_functions[intrinsic] == NULL &&
            strcmp(names[intrinsic].prefix, prefix) == 0 &&
            strcmp(names[intrinsic].name, name) == 0) {
            spl_intrinsic_functions[intrinsic] = function;
            return;
        }
    }
}

void spl_announce_builtin(const char *prefix, const char *name, lua_CFunction function) {
    SPL_NAME_BUILTIN(prefix, name, function);
    if (spl_intrinsic_of(function) == INTRINSIC_NONE) {
        find_intrinsic(prefix, name, function);
    }
}

void spl_announce_library(const char *prefix, const luaL_Reg *functions) {
    for (const luaL_Reg *entry = functions; entry->name != NULL; entry++) {
        if (entry->func != NULL) {
            spl_announce_builtin(prefix, entry->name, entry->func);
        }
    }
}

TString *spl_keep_character(lua_State *L, TString *character) {
    luaC_fix(L, obj2gco(character));
    G(L)->spl_characters[(uint8_t)getstr(character)[0]] = character;
    return character;
}

void spl_keep_names(lua_State *L) {
    _Static_assert(SPL_NAME_EMPTY == LUA_NUMTYPES, "the types come first");
    static const char *const texts[SPL_NAME_COUNT] = {
        [SPL_NAME_EMPTY] = "",
        [SPL_NAME_METATABLE] = "__metatable",
        [SPL_NAME_PAIRS] = "__pairs",
        [SPL_NAME_TOSTRING] = "__tostring",
    };
    for (int index = 0; index < SPL_NAME_COUNT; index++) {
        TString *name = luaS_new(L, index < LUA_NUMTYPES ? ttypename(index) : texts[index]);
        if (G(L)->allgc == obj2gco(name)) { /* the others are reserved words, and fixed already */
            luaC_fix(L, obj2gco(name));
        }
        G(L)->spl_names[index] = name;
    }
}

/* The module "samplepoint". The plain build checks the same arguments, and then does nothing. */
#include "lprefix.h"

#include "lauxlib.h"
#include "samplepoint/event.h"

static int label(lua_State *L) {
    const char *key = luaL_checkstring(L, 1);
    const char *value = NULL;
    if (lua_isboolean(L, 2)) {
        value = lua_toboolean(L, 2) ? "true" : "false";
    } else {
        value = luaL_optstring(L, 2, NULL);
    }
    sp_label_set(key, value);
    return 0;
}

static int mark(lua_State *L) {
    sp_mark(luaL_checkstring(L, 1));
    return 0;
}

static int counter(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    sp_counter_set(name, luaL_checknumber(L, 2));
    return 0;
}

static int open_module(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"label", label}, {"mark", mark}, {"counter", counter}, {NULL, NULL}};
    luaL_newlib(L, functions);
    SPL_LIBRARY("samplepoint.", functions);
    return 1;
}

void spl_preload_app_module(lua_State *L) {
    SPL_HOST_PLUMBING(open_module);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, open_module);
    lua_setfield(L, -2, "samplepoint");
    lua_pop(L, 1);
}

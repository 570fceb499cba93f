/* A choice of Lua's libraries. What is not chosen is out of reach, with `debug` gone too. */
#include "lprefix.h"

#include "samplepoint/lua.h"

#include <string.h>

#include "lauxlib.h"
#include "lstate.h"
#include "lualib.h"

typedef struct library {
    const char *name;
    lua_CFunction open;
    unsigned whole;
    unsigned safe_part;
    const char *safe_fields[5]; /* up to a null */
} library;

static const library package_library = {LUA_LOADLIBNAME,
                                        luaopen_package,
                                        SP_LUA_PACKAGE,
                                        SP_LUA_SAFE_PACKAGE,
                                        {"config", "loaded", "preload", "searchers"}};

static const library other_libraries[] = {
    {LUA_COLIBNAME, luaopen_coroutine, SP_LUA_COROUTINE},
    {LUA_TABLIBNAME, luaopen_table, SP_LUA_TABLE},
    {LUA_IOLIBNAME, luaopen_io, SP_LUA_IO},
    {LUA_OSLIBNAME, luaopen_os, SP_LUA_OS, SP_LUA_SAFE_OS, {"clock", "date", "difftime", "time"}},
    {LUA_STRLIBNAME, luaopen_string, SP_LUA_STRING},
    {LUA_MATHLIBNAME, luaopen_math, SP_LUA_MATH},
    {LUA_UTF8LIBNAME, luaopen_utf8, SP_LUA_UTF8},
    {LUA_DBLIBNAME, luaopen_debug, SP_LUA_DEBUG, SP_LUA_SAFE_DEBUG, {"traceback"}},
};

static void remove_field(lua_State *L, const char *name) {
    lua_pushnil(L);
    lua_setfield(L, -2, name);
}

static bool is_among(const char *name, const char *const *names) {
    while (*names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

/* In place, since `require` holds on to its library's table. */
static void keep_only(lua_State *L, const char *const *fields) {
    lua_pushnil(L);
    while (lua_next(L, -2)) {
        lua_pop(L, 1);
        if (!is_among(lua_tostring(L, -1), fields)) {
            lua_pushvalue(L, -1);
            lua_pushnil(L);
            lua_rawset(L, -4);
        }
    }
}

/* Leaves the library's table on the stack. */
static void open_library(lua_State *L, const library *chosen, unsigned libraries) {
    SPL_HOST_PLUMBING(chosen->open);
    luaL_requiref(L, chosen->name, chosen->open, true);
    if (!(libraries & chosen->whole)) {
        keep_only(L, chosen->safe_fields);
    }
}

static void open_base(lua_State *L, unsigned libraries) {
    SPL_HOST_PLUMBING(luaopen_base);
    luaL_requiref(L, LUA_GNAME, luaopen_base, true);
    if (!(libraries & SP_LUA_IO)) {
        remove_field(L, "dofile");
        remove_field(L, "loadfile");
    }
    lua_pop(L, 1);
}

/* The first searcher is the one that looks in `preload`. */
static void remove_file_searchers(lua_State *L) {
    lua_getfield(L, -1, "searchers");
    for (lua_Integer index = luaL_len(L, -1); index > 1; index--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, index);
    }
    lua_pop(L, 1);
}

static void open_package(lua_State *L, unsigned libraries) {
    open_library(L, &package_library, libraries);
    if (!(libraries & SP_LUA_PACKAGE)) {
        remove_file_searchers(L);
    }
    if (!(libraries & (SP_LUA_PACKAGE | SP_LUA_SAFE_PACKAGE))) {
        lua_getfield(L, -1, "loaded");
        remove_field(L, LUA_LOADLIBNAME);
        lua_pushglobaltable(L);
        remove_field(L, LUA_LOADLIBNAME);
        lua_pop(L, 2);
    }
    lua_pop(L, 1);
}

void sp_lua_open_libraries(lua_State *L, unsigned libraries) {
    G(L)->spl_refuses_bytecode = !(libraries & SP_LUA_DEBUG);
    open_base(L, libraries);
    open_package(L, libraries);
    for (size_t index = 0; index < sizeof other_libraries / sizeof other_libraries[0]; index++) {
        const library *each = &other_libraries[index];
        if (libraries & (each->whole | each->safe_part)) {
            open_library(L, each, libraries);
            lua_pop(L, 1);
        }
    }
    spl_preload_app_module(L);
}

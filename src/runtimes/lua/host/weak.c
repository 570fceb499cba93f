#include "weak.h"

/* A small heap would be collected all the time if these bytes were passed on one by one. */
#define BATCH_KILOBYTES 256

void spl_open_weak_table(lua_State *L, const void *key, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

void spl_hurry_collector(lua_State *L, int bytes) {
    static int unreported;
    unreported += bytes;
    if (unreported < BATCH_KILOBYTES * 1024) {
        return;
    }
    int kilobytes = unreported / 1024;
    unreported = 0;
    if (lua_gc(L, LUA_GCISRUNNING) == 1) {
        lua_gc(L, LUA_GCSTEP, kilobytes);
    }
}

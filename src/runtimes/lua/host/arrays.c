#include "protect.h"

#include "arrays.h"
#include "weak.h"

/* A few times what an entry takes in the weak table. */
#define BYTES_PER_ARRAY 128

/* Its address is the key in the registry of a table that holds each array's extent. */
static const char extents_key;

/* Lua cannot store nil, so `length` is greater than `last` if the array ended with some. */
typedef union extent {
    struct {
        int32_t length;
        int32_t last;
    };
    lua_Integer packed;
} extent;

void spl_open_arrays(lua_State *L) {
    spl_open_weak_table(L, &extents_key, "k");
}

static bool find_extent(lua_State *L, int index, extent *found) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &extents_key);
    lua_pushvalue(L, index);
    bool is_found = lua_rawget(L, -2) != LUA_TNIL;
    found->packed = lua_tointeger(L, -1);
    lua_pop(L, 2);
    return is_found;
}

int32_t spl_original_length(lua_State *L, int index) {
    extent original = {0};
    return find_extent(L, index, &original) ? original.length : -1;
}

/* The highest position up to `length` that holds a value, or 0. */
static int32_t last_within(lua_State *L, int index, int32_t length) {
    int32_t last = length;
    for (; last > 0; last--) {
        bool is_nil = lua_rawgeti(L, index, last) == LUA_TNIL;
        lua_pop(L, 1);
        if (!is_nil) {
            break;
        }
    }
    return last;
}

static void store_extent(lua_State *L, void *argument) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &extents_key);
    lua_insert(L, -2);
    lua_pushinteger(L, ((const extent *)argument)->packed);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    spl_hurry_collector(L, BYTES_PER_ARRAY);
}

/* The table at the positive `index` has just been filled from an array of this length. */
EMSCRIPTEN_KEEPALIVE int spl_host_mark_array(lua_State *L, int index, int32_t length) {
    extent filled = {.length = length, .last = last_within(L, index, length)};
    lua_pushvalue(L, index);
    return spl_protect(L, 1, store_extent, &filled);
}

/* How much of the original length an array keeps. What the script has added beyond is left out. */
EMSCRIPTEN_KEEPALIVE int32_t spl_host_array_length(lua_State *L, int index) {
    extent original = {0};
    find_extent(L, index, &original);
    int32_t last = last_within(L, index, original.length);
    return last == original.last ? original.length : last;
}

/* Plain values on the Lua stack, for js/runtimes/lua to convert. */
#include "protect.h"

#include "arrays.h"
#include "handles.h"
#include "lauxlib.h"

#define MAX_SAFE_INTEGER 9007199254740992LL
/* Keys that lie much further apart than this are ids, and no longer positions. */
#define LONGEST_GAP 1024

/* Mirrored by `Kind` in js/runtimes/lua/exports.ts. */
typedef enum value_kind {
    KIND_NIL,
    KIND_FALSE,
    KIND_TRUE,
    KIND_NUMBER,
    KIND_BIG_INTEGER,
    KIND_STRING,
    KIND_TABLE,
    KIND_FUNCTION,
    KIND_HANDLE,
    KIND_OTHER
} value_kind;

static value_kind number_kind(lua_State *L, int index) {
    lua_Integer integer = lua_isinteger(L, index) ? lua_tointeger(L, index) : 0;
    return integer < -MAX_SAFE_INTEGER || integer > MAX_SAFE_INTEGER ? KIND_BIG_INTEGER
                                                                     : KIND_NUMBER;
}

EMSCRIPTEN_KEEPALIVE value_kind spl_host_kind(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNIL:
        return KIND_NIL;
    case LUA_TBOOLEAN:
        return lua_toboolean(L, index) ? KIND_TRUE : KIND_FALSE;
    case LUA_TNUMBER:
        return number_kind(L, index);
    case LUA_TSTRING:
        return KIND_STRING;
    case LUA_TTABLE:
        return KIND_TABLE;
    case LUA_TFUNCTION:
        return spl_host_handle_at(L, index) != 0 ? KIND_HANDLE : KIND_FUNCTION;
    default:
        return spl_host_handle_at(L, index) != 0 ? KIND_HANDLE : KIND_OTHER;
    }
}

/* Integral numbers become integers, except -0, which only a float can hold. */
EMSCRIPTEN_KEEPALIVE void spl_host_push_number(lua_State *L, double number) {
    lua_Integer integer = 0;
    bool is_negative_zero = number == 0 && __builtin_signbit(number);
    if (lua_numbertointeger(number, &integer) && (double)integer == number && !is_negative_zero) {
        lua_pushinteger(L, integer);
    } else {
        lua_pushnumber(L, number);
    }
}

EMSCRIPTEN_KEEPALIVE size_t spl_host_string_size(lua_State *L, int index) {
    return (size_t)lua_rawlen(L, index);
}

/* Mirrored by `Shape` in js/runtimes/lua/exports.ts. */
typedef enum table_shape {
    SHAPE_RECORD,
    SHAPE_RECORD_IF_UTF8,
    SHAPE_SEQUENCE,
    SHAPE_ARRAY,
    SHAPE_MAP
} table_shape;

static bool is_ascii_at(lua_State *L, int index) {
    size_t size = 0;
    const char *text = lua_tolstring(L, index, &size);
    unsigned char bits = 0;
    for (size_t offset = 0; offset < size; offset++) {
        bits |= (unsigned char)text[offset];
    }
    return bits < 0x80;
}

/*
 * An array came from JavaScript as one, and its keys are still positions. Of other tables, a record
 * has only string keys, or none, and a sequence has exactly 1 to n. `index` is positive.
 */
EMSCRIPTEN_KEEPALIVE table_shape spl_host_table_shape(lua_State *L, int index) {
    lua_Integer count = 0;
    lua_Integer strings = 0;
    lua_Integer positions = 0;
    lua_Integer highest = 0;
    bool is_ascii = true;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lua_Integer position = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        count++;
        if (lua_type(L, -2) == LUA_TSTRING) {
            strings++;
            is_ascii = is_ascii && is_ascii_at(L, -2);
        }
        positions += position > 0;
        highest = position > highest ? position : highest;
    }
    int32_t length = positions == count ? spl_original_length(L, index) : -1;
    if (length >= 0 && highest <= length + 2 * count + LONGEST_GAP) {
        return SHAPE_ARRAY;
    }
    if (strings == count) {
        return is_ascii ? SHAPE_RECORD : SHAPE_RECORD_IF_UTF8;
    }
    return positions == count && highest == count ? SHAPE_SEQUENCE : SHAPE_MAP;
}

typedef struct bytes {
    const char *data;
    size_t size;
} bytes;

static void push_string(lua_State *L, void *argument) {
    const bytes *string = argument;
    lua_pushlstring(L, string->data, string->size);
}

EMSCRIPTEN_KEEPALIVE int spl_host_push_string(lua_State *L, const char *data, size_t size) {
    return spl_protect(L, 0, push_string, &(bytes){data, size});
}

static void push_table(lua_State *L, void *length) {
    lua_createtable(L, *(int *)length, 0);
}

EMSCRIPTEN_KEEPALIVE int spl_host_push_table(lua_State *L, int length) {
    return spl_protect(L, 0, push_table, &length);
}

static void raw_set(lua_State *L, void *table_index) {
    lua_rawset(L, *(int *)table_index);
}

/* Pops a key and a value. */
EMSCRIPTEN_KEEPALIVE int spl_host_raw_set(lua_State *L, int table_index) {
    return spl_protect(L, 2, raw_set, &table_index);
}

static void take_reference(lua_State *L, void *unused) {
    (void)unused;
    lua_pushinteger(L, luaL_ref(L, LUA_REGISTRYINDEX));
}

/* Replaces the top value with a number under which the registry keeps it alive. */
EMSCRIPTEN_KEEPALIVE int spl_host_take_reference(lua_State *L) {
    return spl_protect(L, 1, take_reference, NULL);
}

EMSCRIPTEN_KEEPALIVE void spl_host_push_reference(lua_State *L, int reference) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, reference);
}

EMSCRIPTEN_KEEPALIVE void spl_host_drop_reference(lua_State *L, int reference) {
    luaL_unref(L, LUA_REGISTRYINDEX, reference);
}

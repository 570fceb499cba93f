#include "protect.h"

#include "handles.h"
#include "lauxlib.h"

/* In imports.js. A call leaves its result or error on the stack, and says which. */
bool spl_js_call(lua_State *L, int handle);
void spl_js_retain(int handle);
void spl_js_release(int handle);

/* Their addresses are keys in the registry. */
static const char metatable_key;
static const char values_by_handle_key;

typedef struct js_value {
    int handle;
    bool was_finalized;
} js_value;

/* Null unless the value is one of our userdata. It cannot raise an error. */
static js_value *js_value_at(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) {
        return NULL;
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &metatable_key);
    bool is_ours = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_ours ? lua_touserdata(L, index) : NULL;
}

/* Other finalizers of the same cycle may still use the value, so it is released a cycle later. */
static int release_handle(lua_State *L) {
    js_value *value = js_value_at(L, 1);
    if (value != NULL && !value->was_finalized) {
        value->was_finalized = true;
        lua_getmetatable(L, 1);
        lua_setmetatable(L, 1);
    } else if (value != NULL && value->handle != 0) {
        spl_js_release(value->handle);
        value->handle = 0;
    }
    return 0;
}

/* Its upvalues are the userdata and the function's name. */
static int call_js(lua_State *L) {
    const js_value *function = lua_touserdata(L, lua_upvalueindex(1));
    return spl_js_call(L, function != NULL ? function->handle : 0) ? 1 : lua_error(L);
}

void spl_open_handles(lua_State *L) {
    SPL_HOST_TRAMPOLINE(call_js);
    SPL_HOST_PLUMBING(release_handle);

    lua_createtable(L, 0, 3);
    lua_pushcfunction(L, release_handle);
    lua_setfield(L, -2, "__gc");
    lua_pushliteral(L, "JavaScript");
    lua_setfield(L, -2, "__name");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &metatable_key);

    /* Weak, so that a value which crosses twice is equal to itself but can still be collected. */
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &values_by_handle_key);
}

EMSCRIPTEN_KEEPALIVE int spl_host_handle_at(lua_State *L, int index) {
    if (lua_tocfunction(L, index) == call_js) {
        lua_getupvalue(L, index, 1);
    } else {
        lua_pushvalue(L, index);
    }
    const js_value *value = js_value_at(L, -1);
    lua_pop(L, 1);
    return value != NULL ? value->handle : 0;
}

static void push_userdata(lua_State *L, int handle) {
    *(js_value *)lua_newuserdatauv(L, sizeof(js_value), 0) = (js_value){.handle = handle};
    lua_rawgetp(L, LUA_REGISTRYINDEX, &metatable_key);
    lua_setmetatable(L, -2);
    spl_js_retain(handle);
}

static void push_handle(lua_State *L, void *argument) {
    int handle = *(int *)argument;
    int name = lua_gettop(L);
    int values_by_handle = name + 1;

    lua_rawgetp(L, LUA_REGISTRYINDEX, &values_by_handle_key);
    if (lua_rawgeti(L, values_by_handle, handle) == LUA_TNIL) {
        push_userdata(L, handle);
        if (!lua_isnil(L, name)) {
            lua_pushvalue(L, name);
            lua_pushcclosure(L, call_js, 2);
        }
        lua_pushvalue(L, -1);
        lua_rawseti(L, values_by_handle, handle);
    }
    lua_replace(L, name);
    lua_settop(L, name);
}

/* Replaces a name on the stack with a function of that name, or a nil with a bare userdata. */
EMSCRIPTEN_KEEPALIVE int spl_host_push_handle(lua_State *L, int handle) {
    return spl_protect(L, 1, push_handle, &handle);
}

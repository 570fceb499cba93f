// Runs Lua in numbered states, and lends it functions that use and misuse the profiler.
#include <emscripten.h>
#include <lua.hpp>
#include <samplepoint/event.h>
#include <samplepoint/lua.h>
#include <samplepoint/runtime.h>
#include <samplepoint/scope.h>
#include <samplepoint/session.h>
#include <stdlib.h>
#include <unistd.h>

#if __has_include("lvm.h") || __has_include("hooks/hooks.h") ||                        \
                                            __has_include("sampler/lmf.h") ||          \
                                                          __has_include("uthash.h") || \
                                                                        defined(LUA_USE_POSIX)
#error "samplepoint's private settings have reached its user"
#endif

namespace {

lua_State *states[2];

struct Failure {};

lua_State *state(lua_Integer index);

// Leaves the result, or else the error, on the stack.
bool run(lua_State *L, const char *name, const char *source) {
    lua_settop(L, 0);
    return luaL_loadbuffer(L, source, __builtin_strlen(source), name) == LUA_OK &&
           lua_pcall(L, 0, 1, 0) == LUA_OK;
}

// in_scope(name, callback)
int in_scope(lua_State *L) {
    SP_SCOPE(lua_tostring(L, 1));
    lua_call(L, 0, 0);
    return 0;
}

// in_state(index, chunk_name, source)
int in_state(lua_State *L) {
    lua_State *other = state(luaL_checkinteger(L, 1));
    run(other, luaL_checkstring(L, 2), luaL_checkstring(L, 3));
    lua_pushstring(L, lua_tostring(other, -1));
    return 1;
}

// throw_and_catch(callback) calls back before the exception and after it.
int throw_and_catch(lua_State *L) {
    lua_pushvalue(L, 1);
    try {
        SP_SCOPE("doomed");
        lua_call(L, 0, 0);
        throw Failure();
    } catch (const Failure &) {
        SP_SCOPE("handler");
        lua_call(L, 0, 0);
    }
    return 0;
}

int begin_scope(lua_State *L) {
    lua_pushinteger(L, sp_scope_begin(lua_tostring(L, 1)).id);
    return 1;
}

int push_result(lua_State *L, sp_result result) {
    lua_pushstring(L, sp_result_text(result));
    return 1;
}

int end_scope(lua_State *L) {
    return push_result(L, sp_scope_end({static_cast<uint32_t>(luaL_checkinteger(L, 1))}));
}

int mark(lua_State *L) {
    return push_result(L, sp_mark(lua_tostring(L, 1)));
}

// write_event(text, number)
int write_event(lua_State *L) {
    static const sp_field fields[] = {{"Text", SP_FIELD_TEXT}, {"Number", SP_FIELD_F64}};
    static const sp_event event = {"TestApp", "Happened", 7, 0, 0, SP_LEVEL_INFO, fields, 2};
    sp_value values[2];
    values[0].text = lua_tostring(L, 1);
    values[1].f64 = lua_tonumber(L, 2);
    return push_result(L, sp_event_write(&event, values));
}

int stop_a_session_twice(lua_State *L) {
    sp_session_config config = {};
    config.sink = [](void *, const uint8_t *, size_t, uint64_t) { return true; };
    sp_session *session = nullptr;
    sp_session_start(&config, &session);
    sp_session_stop(session);
    sp_result result = sp_session_stop(session);
    sp_session_release(session);
    return push_result(L, result);
}

int trap(lua_State *) {
    SP_SCOPE("doomed");
    __builtin_trap();
}

// It knows nothing of the allocator before it, except that its blocks were malloc's.
void *allocate_and_count(void *used, void *block, size_t old_size, size_t new_size) {
    *static_cast<size_t *>(used) += new_size - (block != nullptr ? old_size : 0);
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    return realloc(block, new_size);
}

size_t counted_bytes;

// A different C function for each number. It calls `print`.
template <int number> int printer(lua_State *L) {
    lua_getglobal(L, "print");
    lua_pushinteger(L, number);
    lua_call(L, 1, 0);
    return 0;
}

// Pushes a table whose one member is a closure.
void push_library(lua_State *L, const char *key, lua_CFunction function) {
    const luaL_Reg members[] = {{key, function}, {nullptr, nullptr}};
    lua_newtable(L);
    lua_pushnil(L);
    luaL_setfuncs(L, members, 1);
}

int open_audio(lua_State *L) {
    push_library(L, "play", printer<0>);
    return 1;
}

void add_instance(lua_State *L, const char *class_name, const char *name) {
    lua_newtable(L);
    luaL_setmetatable(L, class_name);
    lua_setglobal(L, name);
}

void add_closure(lua_State *L, const char *name, lua_CFunction function) {
    lua_pushnil(L);
    lua_pushcclosure(L, function, 1);
    lua_setglobal(L, name);
}

// Registers functions in each of the usual ways.
void register_printers(lua_State *L) {
    luaL_requiref(L, "audio", open_audio, 1);
    lua_setglobal(L, "sound");

    const luaL_Reg video[] = {{"draw", printer<1>}, {nullptr, nullptr}};
    luaL_newlib(L, video);
    lua_setglobal(L, "video");

    const luaL_Reg vector[] = {{"length", printer<2>}, {"__add", printer<3>}, {nullptr, nullptr}};
    luaL_newmetatable(L, "Vector");
    luaL_setfuncs(L, vector, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    add_instance(L, "Vector", "vector");

    luaL_newmetatable(L, "Body");
    push_library(L, "push", printer<4>);
    lua_setfield(L, -2, "__index");
    add_instance(L, "Body", "body");

    lua_register(L, "plain", printer<5>);
    add_closure(L, "red", printer<6>);
    add_closure(L, "blue", printer<6>);

    push_library(L, "get", printer<7>);
    lua_setglobal(L, "disk");
    push_library(L, "get", printer<7>);
    lua_setglobal(L, "network");

    lua_newtable(L);
    lua_pushstring(L, "poll");
    lua_pushcfunction(L, printer<8>);
    lua_rawset(L, -3);
    lua_pushstring(L, "wait");
    lua_pushcfunction(L, printer<9>);
    lua_settable(L, -3);
    lua_setglobal(L, "input");
}

lua_State *state(lua_Integer index) {
    lua_State *&L = states[index];
    if (L == nullptr) {
        L = luaL_newstate();
        luaL_openlibs(L);
        lua_register(L, "in_scope", in_scope);
        lua_register(L, "in_state", in_state);
        lua_register(L, "throw_and_catch", throw_and_catch);
        lua_register(L, "begin_scope", begin_scope);
        lua_register(L, "end_scope", end_scope);
        lua_register(L, "mark", mark);
        lua_register(L, "write_event", write_event);
        lua_register(L, "stop_a_session_twice", stop_a_session_twice);
        lua_register(L, "trap", trap);
        register_printers(L);
    }
    return L;
}

} // namespace

extern "C" {

const char *app_run(int index, const char *name, const char *source);
void app_close(int index);
void app_open_limited(int index, double time_ms, size_t memory_bytes);
sp_limit app_passed_limit(int index);
const char *app_limit_traceback(int index);
void app_count_memory(int index);
size_t app_counted_bytes();
void *app_end_of_heap();

EMSCRIPTEN_KEEPALIVE void app_count_memory(int index) {
    lua_State *L = state(index);
    counted_bytes = static_cast<size_t>(lua_gc(L, LUA_GCCOUNT) * 1024 + lua_gc(L, LUA_GCCOUNTB));
    lua_setallocf(L, allocate_and_count, &counted_bytes);
}

EMSCRIPTEN_KEEPALIVE size_t app_counted_bytes() {
    return counted_bytes;
}

EMSCRIPTEN_KEEPALIVE void *app_end_of_heap() {
    return sbrk(0);
}

EMSCRIPTEN_KEEPALIVE void app_open_limited(int index, double time_ms, size_t memory_bytes) {
    lua_State *L = states[index] = luaL_newstate();
    sp_lua_open_libraries(L, SP_LUA_SAFE);
    lua_register(L, "in_state", in_state);
    const sp_limits limits = {time_ms, memory_bytes};
    sp_lua_set_limits(L, &limits);
}

EMSCRIPTEN_KEEPALIVE sp_limit app_passed_limit(int index) {
    return sp_lua_passed_limit(state(index));
}

EMSCRIPTEN_KEEPALIVE const char *app_limit_traceback(int index) {
    return sp_lua_limit_traceback(state(index));
}

EMSCRIPTEN_KEEPALIVE const char *app_run(int index, const char *name, const char *source) {
    run(state(index), name, source);
    return lua_tostring(state(index), -1);
}

EMSCRIPTEN_KEEPALIVE void app_close(int index) {
    lua_close(state(index));
    states[index] = nullptr;
}
}

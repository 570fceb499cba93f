#include "protect.h"

#include "handles.h"
#include "lauxlib.h"
#include "tasks.h"

#ifdef SAMPLEPOINT_PERF
#include "lstate.h"
#include "samplepoint/private/marshal.h"
#endif

/* Only a value of JavaScript's can be a promise. Any other is its own result. */
static int await(lua_State *L) {
    luaL_checkany(L, 1);
    lua_settop(L, 1);
    return spl_host_handle_at(L, 1) != 0 ? spl_await(L) : 1;
}

/* Its upvalue is the loader of the rest of the module. */
static int open_module_with_await(lua_State *L) {
    static const luaL_Reg functions[] = {{"await", await}, {NULL, NULL}};
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_call(L, 0, 1);
    luaL_setfuncs(L, functions, 0);
    SPL_LIBRARY("samplepoint.", functions);
    return 1;
}

void spl_open_tasks(lua_State *L) {
    SPL_HOST_PLUMBING(open_module_with_await);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_getfield(L, -1, "samplepoint");
    lua_pushcclosure(L, open_module_with_await, 1);
    lua_setfield(L, -2, "samplepoint");
    lua_pop(L, 1);
}

static void push_task(lua_State *L, void *unused) {
    (void)unused;
    lua_newthread(L);
}

EMSCRIPTEN_KEEPALIVE int spl_host_push_task(lua_State *L) {
    return spl_protect(L, 0, push_task, NULL);
}

/* Raises the error that is on top of the task's stack, once its variables have been closed. */
static void fail(lua_State *L, lua_State *task) {
    lua_xmove(task, L, 1);
    spl_keep_traceback(L, task, 0);
    if (lua_closethread(task, L) != LUA_OK) {
        lua_xmove(task, L, 1);
    }
    lua_error(L);
}

static void run_task(lua_State *L, void *task_index) {
    int index = *(int *)task_index;
    lua_State *task = lua_tothread(L, index);
    int count = lua_gettop(L) - index;
    if (!lua_checkstack(task, count + 1)) {
        luaL_error(L, "stack overflow");
    }
    lua_xmove(L, task, count);
    if (spl_is_awaiting(task)) {
        spl_end_await(task);
    } else {
        count--;
    }

    int status = lua_resume(task, L, count, &count);
    if (status == LUA_YIELD && !spl_is_awaiting(task)) {
        lua_pushliteral(L, "attempt to yield from outside a coroutine");
        lua_pop(task, count);
        lua_xmove(L, task, 1);
        fail(L, task);
    } else if (status != LUA_YIELD && status != LUA_OK) {
        fail(L, task);
    }
    lua_settop(task, lua_gettop(task) - count + 1);
    lua_xmove(task, L, 1);
}

/*
 * Above the task are a function and its arguments, or the outcome of what it awaits. They are
 * replaced with its first result, or with what it awaits next.
 */
EMSCRIPTEN_KEEPALIVE int spl_host_run_task(lua_State *L, int task_index) {
    return spl_protect(L, lua_gettop(L) - task_index, run_task, &task_index);
}

EMSCRIPTEN_KEEPALIVE bool spl_host_is_awaiting(lua_State *L, int task_index) {
    return spl_is_awaiting(lua_tothread(L, task_index));
}

#ifdef SAMPLEPOINT_PERF
EMSCRIPTEN_KEEPALIVE bool spl_host_marshal_for_task(lua_State *L, int task_index) {
    if (!sp_js_marshal_begin()) {
        return false;
    }
    for (lua_State *thread = lua_tothread(L, task_index); thread != NULL;
         thread = spl_awaited_through(thread)) {
        spi_marshal_add_recipient(&spl_runtime, thread, &thread->base_ci);
    }
    return true;
}
#endif

/*
 * For running Lua scripts that you did not write. These come with samplepoint::lua, and work with
 * and without SAMPLEPOINT_PERF.
 *
 *     lua_State *L = luaL_newstate();
 *     sp_lua_open_libraries(L, SP_LUA_SAFE);
 *     sp_lua_set_limits(L, &(sp_limits){.time_ms = 50, .memory_bytes = 16 << 20});
 *
 *     if (luaL_dostring(L, script) && sp_lua_passed_limit(L) != SP_LIMIT_NONE) {
 *         puts(sp_lua_limit_traceback(L));
 *     }
 */
#ifndef SAMPLEPOINT_LUA_H
#define SAMPLEPOINT_LUA_H

#include "limits.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* ---- Libraries ------------------------------------------------------------------------------ */

typedef enum sp_lua_library {
    SP_LUA_COROUTINE = 1 << 0,
    SP_LUA_MATH = 1 << 1,
    SP_LUA_STRING = 1 << 2,
    SP_LUA_TABLE = 1 << 3,
    SP_LUA_UTF8 = 1 << 4,

    SP_LUA_SAFE_DEBUG = 1 << 5,   /* traceback */
    SP_LUA_SAFE_OS = 1 << 6,      /* clock, date, difftime and time */
    SP_LUA_SAFE_PACKAGE = 1 << 7, /* config, loaded, preload, and the searcher of preload */

    SP_LUA_DEBUG = 1 << 8, /* and the loading of bytecode, by you too: either can corrupt memory */
    SP_LUA_IO = 1 << 9,    /* and dofile and loadfile */
    SP_LUA_OS = 1 << 10,
    SP_LUA_PACKAGE = 1 << 11,

    /* No way to reach files, end the program, load bytecode or look into other functions. */
    SP_LUA_SAFE = SP_LUA_DEBUG - 1,
    /* As luaL_openlibs. */
    SP_LUA_ALL = (SP_LUA_PACKAGE << 1) - 1
} sp_lua_library;

/*
 * In place of luaL_openlibs, and like it may raise a memory error. `libraries` are sp_lua_library
 * flags. The other basic functions are always there, and so is `require`, which finds "samplepoint"
 * and what you put in the registry's LUA_PRELOAD_TABLE.
 */
void sp_lua_open_libraries(struct lua_State *L, unsigned libraries);

/* ---- Limits --------------------------------------------------------------------------------- */

/*
 * Replaces the limits of the whole state. Null removes them.
 *
 * The time is for each outermost lua_pcall, lua_resume, lua_load, lua_closethread or lua_close, and
 * for each step of the collector outside of those. A call that is running gets it afresh.
 *
 * The memory is what the state's allocator has handed out, which this wraps: call lua_setallocf
 * first, if at all. The last 3%, up to 128 KiB, are held back for the calls after a stop.
 *
 * A call that passes a limit is stopped: it fails with LUA_ERRRUN or LUA_ERRMEM, and until it has,
 * so does every call inside it. No message handler runs, and no __close or __gc but C functions of
 * userdata. A C function of yours is not interrupted, but the stop follows when it returns.
 */
void sp_lua_set_limits(struct lua_State *L, const sp_limits *limits);

/* Of the outermost call that is running, or else of the last. Ask before using the state again. */
sp_limit sp_lua_passed_limit(struct lua_State *L);

/* Where that call was stopped, or "". It lasts until the next outermost call. */
const char *sp_lua_limit_traceback(struct lua_State *L);

/* The bytes that count towards the limit, garbage included. */
size_t sp_lua_memory_usage(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif

/*
 * wasmoon calls Lua's C API with no protection, and all its engines share one module, so one error
 * would abort them all. So js/runtimes/lua/wasmoon/border.ts enters here first, and is called back
 * to make the call itself. However that ends, the state and the profiler are left in order.
 */
#include "lprefix.h"

#include <emscripten.h>
#include <string.h>

#include "ldo.h"
#include "lstate.h"
#include "samplepoint/labels.h"
#include "samplepoint/lua.h"

/* As many as wasmoon pushes between two entries, with some to spare. */
#define SPARE_SLOTS 8

/* In place of a count of operands: the thread's whole stack is the call's. */
#define RESUMES (-1)

/* In imports.js. It returns false if a JavaScript exception or a trap has ended the call. */
bool spl_js_make_call(void);

static void make_call(lua_State *L, void *unused) {
    (void)unused;
    struct lua_longjmp *jump = L->errorJmp;
    const spl_catcher catcher = spl_innermost_catcher;
    if (!spl_js_make_call()) {
        /* The exception has passed any handlers in between. This error undoes the rest. */
        L->errorJmp = jump;
        spl_innermost_catcher = catcher;
        luaD_throw(L, LUA_ERRMEM);
    }
}

/* luaD_pcall would take away the message handler of an xpcall that has yielded. */
static int make_resume(lua_State *L) {
    sp_pinned *labels = sp_pinned_capture();
    int status = luaD_rawrunprotected(L, make_call, NULL);
    if (status != LUA_OK) {
        sp_pinned_release(sp_pinned_enter(labels));
        luaE_resetthread(L, LUA_OK);
    }
    sp_pinned_release(labels);
    return status;
}

/* Returns a Lua status. An error's value takes the place of the operands. */
EMSCRIPTEN_KEEPALIVE int spl_wasmoon_protect(lua_State *L, int operands) {
    const spl_limited_call call = spl_call_begins(L);
    (void)lua_checkstack(L, SPARE_SLOTS);
    int status = operands == RESUMES
                     ? make_resume(L)
                     : luaD_pcall(L, make_call, NULL, savestack(L, L->top.p - operands), 0);
    spl_call_ends(L, call);
    return status;
}

/* ---- Timeouts ---- */

/* From now on. With 0 there is no limit. */
EMSCRIPTEN_KEEPALIVE void spl_wasmoon_limit_time(lua_State *L, double time_ms) {
    sp_lua_set_limits(L, &(sp_limits){.time_ms = time_ms});
}

static bool has_timed_out;

/* Of the latest spl_wasmoon_run. */
EMSCRIPTEN_KEEPALIVE bool spl_wasmoon_has_timed_out(void) {
    return has_timed_out;
}

/* A thread's deadline is kept by its address, which a later thread may get. That has no mark. */
EMSCRIPTEN_KEEPALIVE void spl_wasmoon_mark(lua_State *L) {
    *(lua_State **)lua_getextraspace(L) = L;
}

EMSCRIPTEN_KEEPALIVE bool spl_wasmoon_is_marked(lua_State *L) {
    return *(lua_State **)lua_getextraspace(L) == L;
}

/* ---- Running scripts ---- */

#ifdef SAMPLEPOINT_PERF

/* A script's frames belong under the caller, and not under its copying of values. */
static int protect_outside_marshal(lua_State *L, int operands) {
    sp_lmf *newest = sp_lmf_newest();
    if (newest->label != NULL && strcmp(newest->label, SP_LABEL_MARSHAL) == 0) {
        sp_lmf_unwind(newest->previous);
    }
    int status = spl_wasmoon_protect(L, operands);
    sp_lmf_unwind(newest);
    return status;
}

#else
#define protect_outside_marshal spl_wasmoon_protect
#endif

/* As spl_wasmoon_protect, for at most `time_ms` unless that is 0, and within the caller's time. */
EMSCRIPTEN_KEEPALIVE int spl_wasmoon_run(lua_State *L, int operands, double time_ms) {
    spl_limiter *limiter = &G(L)->spl_limiter;
    const double outer_time_ms = limiter->limits.time_ms;
    const double outer_deadline_ms = limiter->deadline_ms;
    if (time_ms > 0) {
        spl_wasmoon_limit_time(L, time_ms);
        if (outer_time_ms > 0 && outer_deadline_ms < limiter->deadline_ms) {
            limiter->deadline_ms = outer_deadline_ms;
        }
    }

    int status = protect_outside_marshal(L, operands);
    has_timed_out = sp_lua_passed_limit(L) == SP_LIMIT_TIME;

    /* This forgets the stop. If the caller's time is up too, it soon meets its own. */
    if (limiter->limits.time_ms > 0 || outer_time_ms > 0) {
        spl_wasmoon_limit_time(L, outer_time_ms);
        limiter->deadline_ms = outer_deadline_ms;
    }
    return status;
}

/* ---- States ---- */

EMSCRIPTEN_KEEPALIVE lua_State *spl_wasmoon_main_thread(lua_State *L) {
    return G(L)->mainthread;
}

EMSCRIPTEN_KEEPALIVE bool spl_wasmoon_is_running(lua_State *L) {
    return G(L)->spl_limiter.is_in_call;
}

void __real_lua_close(lua_State *L);

EMSCRIPTEN_KEEPALIVE void spl_wasmoon_close(lua_State *L) {
    __real_lua_close(L);
}

/* Through the linker's --wrap, for os.exit, which would free a state that its engine still uses. */
void __wrap_lua_close(lua_State *L) {
    (void)L;
}

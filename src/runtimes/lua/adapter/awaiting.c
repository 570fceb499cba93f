/*
 * Lets a script wait for its host, from inside any number of its own coroutines.
 *
 * An await is a yield that is meant for the host. When coroutine.resume or a wrapped function finds
 * that its coroutine has yielded so, it yields the same value in the same way, and so on outwards.
 * The outcome travels back in: each of those functions is called again, with it as the arguments.
 * A thread that cannot yield sends an error back in at once. The script's own scheduler thus never
 * sees an await, and cannot resume a coroutine that is in one.
 */
#include "lprefix.h"

#include "lauxlib.h"
#include "lstate.h"

#define CANNOT_YIELD                                                                         \
    "samplepoint.await works only under callAsync or runAsync, and not inside a call from C" \
    " or JavaScript"

/* As a thread's continuation, it marks that as awaiting. Only C code could make it run. */
static int refuse_to_continue(lua_State *L, int status, lua_KContext inner) {
    (void)status, (void)inner;
    return luaL_error(L, "cannot resume a coroutine that is awaiting");
}

static int continue_with_outcome(lua_State *L, int status, lua_KContext inner) {
    (void)status;
    if (inner == 0) {
        return lua_toboolean(L, -2) ? 1 : lua_error(L);
    }
    spl_end_await((lua_State *)inner);
    const TValue *resumer = s2v(L->ci->func.p);
    return (ttislcf(resumer) ? fvalue(resumer) : clCvalue(resumer)->f)(L);
}

int spl_await(lua_State *L) {
    return lua_isyieldable(L) ? lua_yieldk(L, 1, 0, refuse_to_continue)
                              : luaL_error(L, CANNOT_YIELD);
}

bool spl_is_awaiting(const lua_State *thread) {
    return thread->status == LUA_YIELD && !isLua(thread->ci) &&
           thread->ci->u.c.k == refuse_to_continue;
}

lua_State *spl_awaited_through(const lua_State *thread) {
    return spl_is_awaiting(thread) ? (lua_State *)thread->ci->u.c.ctx : NULL;
}

void spl_end_await(lua_State *thread) {
    thread->ci->u.c.k = continue_with_outcome;
}

int spl_pass_on_await(lua_State *L, lua_State *inner, int *result_count) {
    if (lua_isyieldable(L)) {
        lua_xmove(inner, L, 1);
        return lua_yieldk(L, 1, (lua_KContext)inner, refuse_to_continue);
    }
    lua_pushboolean(L, false);
    lua_pushliteral(L, CANNOT_YIELD);
    lua_xmove(L, inner, 2);
    spl_end_await(inner);
    return lua_resume(inner, L, 2, result_count);
}

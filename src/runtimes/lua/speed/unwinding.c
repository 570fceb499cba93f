/* See hooks/unwinding.h. */
#include "lprefix.h"

#include "jit/base/intrinsics.h"
#include "ldo.h"
#include "lstate.h"

spl_catcher spl_innermost_catcher;

/* A host's function may call the builtin's C function itself, and would not look at the catcher. */
static bool is_running(const lua_State *L, spl_intrinsic builtin) {
    const TValue *function = s2v(L->ci->func.p);
    return ttislcf(function) && fvalue(function) == spl_intrinsic_functions[builtin];
}

/* A stop needs its traceback, which a throw takes. */
static bool can_return_to_catcher(const lua_State *L) {
    return spl_innermost_catcher.thread == L && spl_innermost_catcher.c_calls == L->nCcalls &&
           !spl_is_stopping();
}

bool spl_yield_by_returning(lua_State *L) {
    if (!yieldable(L) || !can_return_to_catcher(L) || !is_running(L, INTRINSIC_YIELD)) {
        return false;
    }
    L->ci->u2.nyield = lua_gettop(L);
    L->ci->u.c.k = NULL;
    L->status = LUA_YIELD;
    spl_innermost_catcher.status = LUA_YIELD;
    return true;
}

bool spl_raise_by_returning(lua_State *L) {
    const TValue *error = s2v(L->top.p - 1);
    bool is_memory_error = ttisshrstring(error) && tsvalue(error) == G(L)->memerrmsg;
    if (is_memory_error || !can_return_to_catcher(L) ||
        !(is_running(L, INTRINSIC_ERROR) || is_running(L, INTRINSIC_ASSERT))) {
        return false;
    }
    if (L->errfunc != 0) {
        setobjs2s(L, L->top.p, restorestack(L, L->errfunc));
        L->top.p++;
        lua_insert(L, -2);
        luaD_callnoyield(L, L->top.p - 2, 1);
    }
    spl_innermost_catcher.status = LUA_ERRRUN;
    return true;
}

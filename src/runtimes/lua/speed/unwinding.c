/* See hooks/unwinding.h. */
#include "lprefix.h"

#include "jit/base/intrinsics.h"
#include "ldebug.h"
#include "ldo.h"
#include "lgc.h"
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

void spl_call_passing_returns(lua_State *L, StkId function, int results) {
    SPL_PASSES_RETURNS(L, luaD_call(L, function, results));
}

void spl_call_in_yieldable_pcall(lua_State *L, StkId function, int results) {
    if (is_running(L, INTRINSIC_PCALL) || is_running(L, INTRINSIC_XPCALL)) {
        spl_call_passing_returns(L, function, results);
    } else {
        luaD_call(L, function, results);
    }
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

/* As luaG_errormsg. */
static void begin_returning_error(lua_State *L) {
    if (L->errfunc != 0) {
        setobjs2s(L, L->top.p, restorestack(L, L->errfunc));
        L->top.p++;
        lua_insert(L, -2);
        luaD_callnoyield(L, L->top.p - 2, 1);
    }
    spl_innermost_catcher.status = LUA_ERRRUN;
}

bool spl_raise_by_returning(lua_State *L) {
    const TValue *error = s2v(L->top.p - 1);
    bool is_memory_error = ttisshrstring(error) && tsvalue(error) == G(L)->memerrmsg;
    if (is_memory_error || !can_return_to_catcher(L) ||
        !(is_running(L, INTRINSIC_ERROR) || is_running(L, INTRINSIC_ASSERT))) {
        return false;
    }
    begin_returning_error(L);
    return true;
}

static void add_position(lua_State *L, const char *message) {
    const Proto *proto = ci_func(L->ci)->p;
    int line = luaG_getfuncline(proto, pcRel(L->ci->u.l.savedpc, proto));
    luaG_addinfo(L, message, proto->source, line);
    lua_remove(L, -2);
}

void spl_operand_error(lua_State *L, const char *format, ...) {
    luaC_checkGC(L);
    va_list values;
    va_start(values, format);
    const char *message = luaO_pushvfstring(L, format, values);
    va_end(values);
    if (isLua(L->ci)) {
        add_position(L, message);
    }
    SPL_SPEND(SPL_COST_OPERAND_ERROR);
    if (!isLuacode(L->ci) || !can_return_to_catcher(L)) {
        luaG_errormsg(L);
    }
    begin_returning_error(L);
    L->ci->u.l.trap = 1;
}

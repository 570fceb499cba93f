/* Calls of C functions. The usual cases of a few builtins go past Lua's C API, in their own frame.
 */
#include "lprefix.h"

#include "helpers.h"

#include "jit/base/intrinsics.h"
#include "ldo.h"
#include "lgc.h"
#include "lstring.h"
#include "ltable.h"
#include "jit/base/shortcuts.h"

/* Each of these returns how many results are on top of the stack, or SPL_DECLINED. */

static int quick_select(lua_State *L, StkId arguments, int count) {
    const TValue *selector = s2v(arguments);
    if (count >= 1 && ttisshrstring(selector) && getstr(tsvalue(selector))[0] == '#') {
        setivalue(s2v(L->top.p), count - 1);
        L->top.p++;
        return 1;
    }
    bool is_in_range =
        count >= 1 && ttisinteger(selector) && ivalue(selector) >= 1 && ivalue(selector) <= count;
    return is_in_range ? count - (int)ivalue(selector) : SPL_DECLINED;
}

static int quick_sub(lua_State *L, StkId arguments, int count) {
    if (count != 3 || !ttisstring(s2v(arguments)) || !ttisinteger(s2v(arguments + 1)) ||
        !ttisinteger(s2v(arguments + 2))) {
        return SPL_DECLINED;
    }
    const TString *text = tsvalue(s2v(arguments));
    lua_Integer first = ivalue(s2v(arguments + 1));
    lua_Integer last = ivalue(s2v(arguments + 2));
    if (first < 1 || last < first || last > (lua_Integer)tsslen(text)) {
        return SPL_DECLINED;
    }
    TString *part = luaS_newlstr(L, getstr(text) + first - 1, (size_t)(last - first + 1));
    setsvalue2s(L, L->top.p, part);
    L->top.p++;
    luaC_checkGC(L);
    return 1;
}

/* Lexers try one anchored pattern after another, and most fail at once. */
static int quick_match(lua_State *L, StkId arguments, int count, bool wants_positions) {
    if (count < 2 || count > 3 || !ttisstring(s2v(arguments)) || !ttisstring(s2v(arguments + 1)) ||
        (count == 3 && !ttisinteger(s2v(arguments + 2)))) {
        return SPL_DECLINED;
    }
    const TString *text = tsvalue(s2v(arguments));
    const TString *pattern = tsvalue(s2v(arguments + 1));
    lua_Unsigned offset = count == 3 ? l_castS2U(ivalue(s2v(arguments + 2))) - 1 : 0;
    if (getstr(pattern)[0] != '^' || offset > tsslen(text)) {
        return SPL_DECLINED;
    }
    const spl_match_attempt attempt = {
        getstr(text),        tsslen(text),        (size_t)offset,
        getstr(pattern) + 1, tsslen(pattern) - 1, wants_positions,
    };
    return spl_vm_match_at(L, &attempt);
}

static int quick_remove(lua_State *L, StkId arguments, int count) {
    if (count != 1 || !ttistable(s2v(arguments))) {
        return SPL_DECLINED;
    }
    Table *table = hvalue(s2v(arguments));
    int length = spl_shortcut_length(L, table);
    if (length <= 0) {
        return SPL_DECLINED;
    }
    TValue *last = (TValue *)luaH_getint(table, length);
    setobj2s(L, L->top.p, last);
    L->top.p++;
    setnilvalue(last);
    return 1;
}

static bool is_intrinsic(lua_CFunction function, spl_intrinsic intrinsic) {
    return function == spl_intrinsic_functions[intrinsic];
}

static int run_builtin(lua_State *L, lua_CFunction function, StkId arguments, int count) {
    int results = SPL_DECLINED;
    if (is_intrinsic(function, INTRINSIC_SUB)) {
        results = quick_sub(L, arguments, count);
    } else if (is_intrinsic(function, INTRINSIC_FIND) || is_intrinsic(function, INTRINSIC_MATCH)) {
        results = quick_match(L, arguments, count, is_intrinsic(function, INTRINSIC_FIND));
    } else if (is_intrinsic(function, INTRINSIC_SELECT)) {
        results = quick_select(L, arguments, count);
    } else if (is_intrinsic(function, INTRINSIC_REMOVE)) {
        results = quick_remove(L, arguments, count);
    }
    if (results == SPL_DECLINED) {
        return SPL_CALL_C(L, function, count + 1);
    }
    SPL_SPEND(SPL_COST_BUILTIN);
    return results;
}

static bool can_yield_by_returning(const lua_State *L) {
    return spl_latest_resume.thread == L && spl_latest_resume.c_calls == L->nCcalls;
}

/* Leaves the thread as lua_yield would. */
static void yield(lua_State *L, CallInfo *ci, int count) {
    SPL_SPEND(SPL_COST_CALL_FROM_C);
    ci->u2.nyield = count;
    ci->u.c.k = NULL;
    L->status = LUA_YIELD;
    spl_latest_resume.has_yielded = true;
}

static void return_from_builtin(lua_State *L, CallInfo *ci, int results) {
    if ((ci->nresults == 1 || ci->nresults == LUA_MULTRET) && results == 1 && !L->hookmask) {
        setobjs2s(L, ci->func.p, L->top.p - 1);
        L->top.p = ci->func.p + 1;
        L->ci = ci->previous;
    } else {
        luaD_poscall(L, ci, results);
    }
}

int spl_helper_call_builtin(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_keeping_top(L, position);
    if (GETARG_B(frame.instruction) != 0) {
        L->top.p = frame.a + GETARG_B(frame.instruction);
    }
    CallInfo *callee = frame.ci->next;
    if (!ttislcf(s2v(frame.a)) || callee == NULL || L->stack_last.p - L->top.p <= LUA_MINSTACK) {
        return spl_helper_call(L, position);
    }
    callee->func.p = frame.a;
    callee->top.p = L->top.p + LUA_MINSTACK;
    callee->nresults = (short)(GETARG_C(frame.instruction) - 1);
    callee->callstatus = CIST_C;
    L->ci = callee;

    lua_CFunction function = fvalue(s2v(frame.a));
    int count = (int)(L->top.p - frame.a) - 1;
    if (is_intrinsic(function, INTRINSIC_YIELD) && can_yield_by_returning(L)) {
        yield(L, callee, count);
        return true;
    }
    return_from_builtin(L, callee, run_builtin(L, function, frame.a + 1, count));
    return frame.ci->u.l.trap;
}

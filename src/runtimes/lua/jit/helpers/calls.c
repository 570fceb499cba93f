#include "lprefix.h"

#include "helpers.h"

#include "jit/base/decode.h"
#include "jit/base/dispatch.h"
#include "ldo.h"
#include "lfunc.h"

typedef struct pushed_frame {
    CallInfo *ci; /* null if it was not pushed */
    const Proto *proto;
} pushed_frame;

/* The usual case of luaD_precall: a Lua function, with room and a spare CallInfo at hand. */
static inline SPL_INLINED pushed_frame push_lua_frame(lua_State *L, CallInfo *caller,
                                                      StkId function, StkId top, int results) {
    CallInfo *callee = caller->next;
    if (luai_unlikely(!ttisLclosure(s2v(function)) || callee == NULL)) {
        return (pushed_frame){NULL, NULL};
    }
    const Proto *proto = clLvalue(s2v(function))->p;
    int registers = proto->maxstacksize;
    if (luai_unlikely(top + registers >= L->stack_last.p)) {
        return (pushed_frame){NULL, NULL};
    }
    for (StkId last = function + proto->numparams; top <= last; top++) {
        setnilvalue(s2v(top));
    }
    L->top.p = top;
    callee->func.p = function;
    callee->top.p = function + 1 + registers;
    callee->nresults = (short)results;
    callee->u.l.savedpc = proto->code;
    L->ci = callee;
    return (pushed_frame){callee, proto};
}

/* The usual case of luaD_poscall. */
static inline SPL_INLINED void return_values(lua_State *L, CallInfo *ci, int count) {
    int wanted = ci->nresults;
    if (luai_unlikely(L->hookmask || wanted < LUA_MULTRET)) {
        luaD_poscall(L, ci, count);
        return;
    }
    if (wanted == LUA_MULTRET) {
        SPL_RETURNS_ALL(L);
        SPL_DEBIT(count * SPL_COST_ELEMENT);
        wanted = count;
    }
    StkId from = L->top.p - count;
    StkId to = ci->func.p;
    if (wanted == 1 && count > 0) {
        setobjs2s(L, to, from);
        L->top.p = to + 1;
        L->ci = ci->previous;
        return;
    }
    for (int index = 0; index < wanted; index++) {
        if (index < count) {
            setobjs2s(L, to + index, from + index);
        } else {
            setnilvalue(s2v(to + index));
        }
    }
    L->top.p = to + wanted;
    L->ci = ci->previous;
}

/* For a frame of Lua's, which a vararg function has moved up by `shift`. */
static inline SPL_INLINED void return_from_lua(lua_State *L, CallInfo *ci, int shift, int count) {
    LClosure *function = ci_func(ci);
    ci->func.p -= shift;
    return_values(L, ci, count);
    spl_answer_for_returned(L, ci, function);
}

/* With a B of 0, the instruction before has left the stack's top at their end. */
static inline StkId end_of_arguments(const lua_State *L, const spl_frame *frame) {
    int b = GETARG_B(frame->instruction);
    return b != 0 ? frame->a + b : L->top.p;
}

SPL_OUT_OF_LINE static int call_anything(lua_State *L, StkId function, int results) {
    CallInfo *caller = L->ci;
    CallInfo *callee = luaD_precall(L, function, results);
    if (callee != NULL) {
        spl_run_nested(L, callee, ci_func(callee)->p, 0);
    }
    return spl_must_leave(caller);
}

int spl_helper_call(lua_State *L, spl_frame frame) {
    StkId top = end_of_arguments(L, &frame);
    int results = GETARG_C(frame.instruction) - 1;
    pushed_frame callee = push_lua_frame(L, frame.ci, frame.a, top, results);
    if (callee.ci == NULL) {
        L->top.p = top;
        return call_anything(L, frame.a, results);
    }
    spl_run_nested(L, callee.ci, callee.proto, 0);
    return spl_must_leave(frame.ci);
}

/* The usual case of luaD_precall for a C function. Null if it was not pushed. */
static inline SPL_INLINED CallInfo *push_c_frame(lua_State *L, CallInfo *caller, StkId function,
                                                 int results) {
    CallInfo *callee = caller->next;
    bool is_in_c = ttislcf(s2v(function)) || ttisCclosure(s2v(function));
    if (!is_in_c || callee == NULL || L->stack_last.p - L->top.p <= LUA_MINSTACK) {
        return NULL;
    }
    callee->func.p = function;
    callee->top.p = L->top.p + LUA_MINSTACK;
    callee->nresults = (short)results;
    callee->callstatus = CIST_C;
    L->ci = callee;
    return callee;
}

/* Returns how many results it has left on top. */
static inline SPL_INLINED int run_c_frame(lua_State *L, StkId function) {
    const TValue *called = s2v(function);
    lua_CFunction code = ttislcf(called) ? fvalue(called) : clCvalue(called)->f;
    return SPL_CALL_C(L, code, L->top.p - function);
}

int spl_helper_call_builtin(lua_State *L, spl_frame frame) {
    L->top.p = end_of_arguments(L, &frame);
    int results = GETARG_C(frame.instruction) - 1;
    CallInfo *callee = push_c_frame(L, frame.ci, frame.a, results);
    if (callee == NULL) {
        return call_anything(L, frame.a, results);
    }
    int count = run_c_frame(L, frame.a);
    if (SPL_IS_UNWINDING) {
        return true;
    }
    return_values(L, callee, count);
    return frame.ci->u.l.trap;
}

/* The interpreter runs the TFORLOOP as part of the call, so a new hook must not see it. */
static void finish_round(lua_State *L, const Instruction *position) {
    spl_frame frame = spl_frame_at(L, position);
    bool goes_round = !ttisnil(s2v(frame.a + ITERATOR_FIRST_RESULT));
    SPL_BRANCH_AT(spl_closure_of(&frame)->p, position, goes_round);
    if (goes_round) {
        setobjs2s(L, frame.a + ITERATOR_CONTROL, frame.a + ITERATOR_FIRST_RESULT);
        frame.ci->u.l.savedpc -= GETARG_Bx(frame.instruction);
    }
}

/* Lua counts an iterator as a C call, of which only so many may be nested. */
static inline SPL_INLINED void call_as_from_c(lua_State *L, StkId function, int results) {
    bool is_near_limit = getCcalls(L) + 1 >= LUAI_MAXCCALLS;
    pushed_frame callee = {NULL, NULL};
    if (luai_likely(!is_near_limit)) {
        callee = push_lua_frame(L, L->ci, function, L->top.p, results);
    }
    if (callee.ci == NULL) {
        luaD_call(L, function, results);
        return;
    }
    L->nCcalls++;
    spl_run_fresh(L, callee.ci, callee.proto, 0);
    L->nCcalls--;
}

SPL_OUT_OF_LINE const TValue *spl_call_metamethod(lua_State *L, const TValue *function,
                                                  const TValue *first, const TValue *second) {
    StkId top = L->top.p;
    setobj2s(L, top, function);
    setobj2s(L, top + 1, first);
    setobj2s(L, top + 2, second);
    L->top.p = top + 3;
    SPL_SPEND(SPL_COST_CALL_FROM_C);
    call_as_from_c(L, top, 1);
    return SPL_IS_UNWINDING ? NULL : s2v(--L->top.p);
}

/* As for gmatch and coroutine.wrap. */
static inline SPL_INLINED void call_iterator(lua_State *L, StkId function, int results) {
    bool is_near_limit = getCcalls(L) + 1 >= LUAI_MAXCCALLS;
    CallInfo *callee = is_near_limit ? NULL : push_c_frame(L, L->ci, function, results);
    if (callee == NULL) {
        call_as_from_c(L, function, results);
        return;
    }
    spl_answer_for_caller(L);
    L->nCcalls++;
    int count = run_c_frame(L, function);
    if (!SPL_IS_UNWINDING) {
        return_values(L, callee, count);
    }
    L->nCcalls--;
}

/* The loop's three control values are copied above the fourth, and called there. */
int spl_helper_call_iterator(lua_State *L, spl_frame frame) {
    StkId function = frame.a + ITERATOR_FIRST_RESULT;
    for (int index = 0; index <= ITERATOR_CONTROL; index++) {
        setobjs2s(L, function + index, frame.a + index);
    }
    L->top.p = function + ITERATOR_CONTROL + 1;
    SPL_PASSES_RETURNS(L, call_iterator(L, function, GETARG_C(frame.instruction)));
    if (frame.ci->u.l.trap && !SPL_IS_UNWINDING) {
        finish_round(L, frame.position + 1);
    }
    return frame.ci->u.l.trap;
}

/* A vararg function runs above its extra arguments, and C says how many fixed ones lie between. */
static int vararg_shift(const spl_frame *frame) {
    int c = GETARG_C(frame->instruction);
    return c == 0 ? 0 : frame->ci->u.l.nextraargs + c;
}

/* Its results stay on top, from where the caller's return takes them. */
static inline SPL_INLINED int run_tail_called_c_frame(lua_State *L, CallInfo *callee) {
    int count = run_c_frame(L, callee->func.p);
    if (SPL_IS_UNWINDING) {
        return 0;
    }
    if (luai_unlikely(L->hookmask || callee->nresults != LUA_MULTRET)) {
        luaD_poscall(L, callee, count);
    } else {
        L->ci = callee->previous;
    }
    return count;
}

/* Returns whether a Lua function has taken over the frame. If not, it has returned or unwinds. */
static inline SPL_INLINED bool begin_tail_call(lua_State *L, spl_frame frame) {
    L->top.p = end_of_arguments(L, &frame);
    int shift = vararg_shift(&frame);
    if (TESTARG_k(frame.instruction)) {
        luaF_closeupval(L, frame.base);
    }
    int results;
    CallInfo *builtin = push_c_frame(L, frame.ci, frame.a, LUA_MULTRET);
    if (builtin != NULL) {
        results = run_tail_called_c_frame(L, builtin);
    } else {
        int values = (int)(L->top.p - frame.a);
        if (SPL_HAS_BELL_STRUCK()) {
            spl_tick_in_c(); /* while the caller still has its frame */
        }
        SPL_INLINING results = luaD_pretailcall(L, frame.ci, frame.a, values, shift);
    }
    if (results >= 0 && !SPL_IS_UNWINDING) {
        return_from_lua(L, frame.ci, shift, results);
    }
    return results < 0;
}

int spl_helper_tail_call(lua_State *L, spl_frame frame) {
    if (begin_tail_call(L, frame)) {
        return (int)spl_way_into(L, ci_func(L->ci)->p);
    }
    return SPL_IS_UNWINDING ? SPL_INTERPRET : SPL_RETURNED;
}

int spl_helper_inlinee_tail_call(lua_State *L, spl_frame frame) {
    if (begin_tail_call(L, frame)) {
        spl_run_nested(L, L->ci, ci_func(L->ci)->p, CIST_TAIL);
    }
    return spl_must_leave(L->ci);
}

static void close_variables(lua_State *L, const spl_frame *frame, int results) {
    if (L->tbclist.p < frame->base) {
        luaF_closeupval(L, frame->base);
        return;
    }
    frame->ci->u2.nres = results; /* for luaV_finishOp, should a handler yield */
    if (L->top.p < frame->ci->top.p) {
        L->top.p = frame->ci->top.p;
    }
    luaF_close(L, frame->base, CLOSEKTOP, true);
}

int spl_helper_return(lua_State *L, spl_frame frame) {
    int b = GETARG_B(frame.instruction);
    int results = b != 0 ? b - 1 : (int)(L->top.p - frame.a);
    if (TESTARG_k(frame.instruction)) {
        close_variables(L, &frame, results);
    }
    /* Closing may have moved the stack. */
    L->top.p = frame.ci->func.p + 1 + GETARG_A(frame.instruction) + results;
    return_from_lua(L, frame.ci, vararg_shift(&frame), results);
    return SPL_RETURNED;
}

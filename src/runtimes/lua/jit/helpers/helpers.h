/*
 * What generated code calls to have an instruction done in full.
 *
 * It saves its registers and calls out with its site, and call_outs.c gives the inlinees real
 * frames and saves the position. The helper then does the instruction, so an error, a yield or the
 * debug library finds the stack just as the interpreter would have left it.
 *
 * Unless noted a helper returns the frame's `trap`. That is set when the stack has moved, a debug
 * hook has appeared or a local was set, and sends the frame back to the interpreter.
 */
#ifndef SPL_HELPERS_H
#define SPL_HELPERS_H

#include "lopcodes.h"
#include "lstate.h"
#include "ltable.h"
#include "jit/base/shortcuts.h"
#include "jit/base/sites.h"

#define SPL_PLAIN_HELPERS(X)                                       \
    X(get)                                                         \
    X(set)                                                         \
    X(new_table)                                                   \
    X(set_list)                                                    \
    X(arithmetic)                                                  \
    X(unary)                                                       \
    X(concat)                                                      \
    X(compare) /* returns the condition, or SPL_COMPARE_TRAPPED */ \
    X(closure)                                                     \
    X(close)                                                       \
    X(mark_to_close)                                               \
    X(keep_varargs)                                                \
    X(varargs)                                                     \
    X(for_prepare) /* returns whether to skip the loop */          \
    X(call_iterator)

/* Each calls the function in register A. */
#define SPL_CALLING_HELPERS(X)                                    \
    X(call)                                                       \
    X(call_builtin)      /* which the function is likely to be */ \
    X(inlinee_tail_call) /* runs the callee to its end */         \
    X(tail_call)         /* returns the function's spl_outcome */

/* These end a run, and pay for it first. */
#define SPL_PAYING_HELPERS(X) \
    SPL_CALLING_HELPERS(X)    \
    X(return ) /* returns the function's spl_outcome, and in an inlinee 0 */

#define SPL_CALL_OUTS(X)                                                  \
    SPL_PLAIN_HELPERS(X)                                                  \
    SPL_PAYING_HELPERS(X)                                                 \
    X(tick)      /* the fuel ran out in the run that ends at the site */  \
    X(miss)      /* a guard has failed; returns the function's outcome */ \
    X(make_room) /* for the inlinees' registers; returns the same */

/* The current frame, with its position saved. */
typedef struct spl_frame {
    CallInfo *ci;
    StkId base;
    const Instruction *position; /* just past the instruction */
    Instruction instruction;
    StkId a; /* the register that the instruction's A names */
} spl_frame;

#define SPL_DECLARE_HELPER(name) SPL_INLINED int spl_helper_##name(lua_State *L, spl_frame frame);
SPL_PLAIN_HELPERS(SPL_DECLARE_HELPER)
SPL_PAYING_HELPERS(SPL_DECLARE_HELPER)

/*
 * Generated code keeps the fuel to itself between calls out, and does not stop where that runs out.
 * It only links up the runs that have paid, ending with `due`, and the next call out picks one.
 * It passes register A too, for which a helper would wait through a chain of loads.
 */
#define SPL_DECLARE_CALL_OUT(name)                                                           \
    int spl_call_out_##name(lua_State *L, spl_site *site, int32_t fuel, const spl_site *due, \
                            StkId a);
SPL_CALL_OUTS(SPL_DECLARE_CALL_OUT)

#define SPL_COMPARE_TRAPPED 2

/* ---- For the helpers themselves ---- */

/* The current frame at another instruction, whose position it saves. */
static inline spl_frame spl_frame_at(lua_State *L, const Instruction *position) {
    CallInfo *ci = L->ci;
    ci->u.l.savedpc = position;
    StkId base = ci->func.p + 1;
    return (spl_frame){ci, base, position, position[-1], base + GETARG_A(position[-1])};
}

/* For any instruction but one that takes the stack's top from the one before. */
static inline void spl_reset_top(lua_State *L, const spl_frame *frame) {
    L->top.p = frame->ci->top.p;
}

/* After a call, which may also be unwinding. */
static inline int spl_must_leave(const CallInfo *ci) {
    return spl_innermost_catcher.status | ci->u.l.trap;
}

/* Null unless `value` is a table whose metatable has a Lua function for the event. */
static inline const TValue *spl_lua_metamethod_of(lua_State *L, const TValue *value, TMS event) {
    const TValue *found =
        ttistable(value) ? spl_metafield(hvalue(value)->metatable, G(L)->tmname[event]) : NULL;
    return found != NULL && ttisLclosure(found) ? found : NULL;
}

/* As luaT_callTMres, which is five calls deep. The stack may move. Null if it unwinds. */
const TValue *spl_call_metamethod(lua_State *L, const TValue *function, const TValue *first,
                                  const TValue *second);

static inline void spl_call_metamethod_into_a(lua_State *L, const spl_frame *frame,
                                              const TValue *function, const TValue *first,
                                              const TValue *second) {
    const TValue *result = spl_call_metamethod(L, function, first, second);
    if (result != NULL) {
        setobj2s(L, frame->ci->func.p + 1 + GETARG_A(frame->instruction), result);
    }
}

static inline LClosure *spl_closure_of(const spl_frame *frame) {
    return clLvalue(s2v(frame->base - 1));
}

static inline TValue *spl_register_of(const spl_frame *frame, int index) {
    return s2v(frame->base + index);
}

static inline TValue *spl_constant_of(const spl_frame *frame, int index) {
    return &spl_closure_of(frame)->p->k[index];
}

#endif

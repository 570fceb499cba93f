/*
 * What generated code calls for whatever it does not do inline.
 *
 * A helper gets its site: the position just past its instruction. It saves that in the frame and
 * then does the whole instruction, so an error, a yield or the debug library finds the frame just
 * as the interpreter would have left it.
 *
 * Unless noted it returns the frame's `trap`. That is set when the stack has moved or a debug hook
 * has appeared, and sends the frame back to the interpreter, at the saved position.
 */
#ifndef SPL_HELPERS_H
#define SPL_HELPERS_H

#include "lopcodes.h"
#include "lstate.h"

#define SPL_HELPERS(X)                                             \
    X(tick) /* its site is packed by spl_pack_run */               \
    X(get)                                                         \
    X(set)                                                         \
    X(new_table)                                                   \
    X(set_list)                                                    \
    X(arithmetic)                                                  \
    X(unary)                                                       \
    X(concat)                                                      \
    X(compare) /* returns the condition, or SPL_COMPARE_TRAPPED */ \
    X(set_upvalue)                                                 \
    X(closure)                                                     \
    X(close)                                                       \
    X(mark_to_close)                                               \
    X(varargs)                                                     \
    X(for_prepare) /* returns whether to skip the loop */          \
    X(call)                                                        \
    X(call_iterator)                                               \
    X(tail_call) /* returns the function's spl_outcome */          \
    X(return )   /* likewise */

#define SPL_DECLARE_HELPER(name) int spl_helper_##name(lua_State *L, const Instruction *site);
SPL_HELPERS(SPL_DECLARE_HELPER)

#define SPL_NUMBER_HELPER(name) SPL_HELPER_##name,
typedef enum spl_helper {
    SPL_HELPERS(SPL_NUMBER_HELPER) SPL_HELPER_COUNT
} spl_helper;

#define SPL_COMPARE_TRAPPED 2

/* A run of instructions, from `start` up to `end`, in one word. */
static inline int32_t spl_pack_run(int start, int end) {
    return start << 16 | end;
}

/* ---- For the helpers themselves ---- */

/* The current frame, with its site saved. */
typedef struct spl_frame {
    CallInfo *ci;
    StkId base;
    Instruction instruction;
    StkId a; /* the register that the instruction's A names */
} spl_frame;

/* For an instruction that takes the stack's top from the one before. */
static inline spl_frame spl_frame_keeping_top(lua_State *L, const Instruction *site) {
    CallInfo *ci = L->ci;
    ci->u.l.savedpc = site;
    StkId base = ci->func.p + 1;
    return (spl_frame){ci, base, site[-1], base + GETARG_A(site[-1])};
}

static inline spl_frame spl_frame_at(lua_State *L, const Instruction *site) {
    L->top.p = L->ci->top.p;
    return spl_frame_keeping_top(L, site);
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

/*
 * The tick of the interpreter, which both builds have.
 *
 * WebAssembly has no on-stack replacement: a call that began in the engine's baseline code stays
 * there. JS_CallInternal cannot return in mid-function, as the guest's variables are in its C
 * frame. So at its first tick it calls itself to go on with the same guest frame, and that call
 * returns at every later tick to be made again, which picks up the optimised code.
 *
 * A tick also checks the limits and calls the interrupt handler. It comes after a fixed amount of
 * fuel (fuel.h). Bytecode pays for that here, and the loops of builtins in implicit_costs.h.
 */
#ifndef SPQ_HOOKS_INTERPRETER_H
#define SPQ_HOOKS_INTERPRETER_H

#include "fuel.h"

/*
 * Fuel is paid for each run, a stretch of bytecode with no jump or call in it. All of a run has
 * been executed, so a sample can go to any of its lines, and never to a branch not taken.
 */
#define SPQ_RUN_BEGINS() (spq_run = pc)
#define SPQ_RUN_RUNS_OUT(last_cost) \
    (spq_pay((pc - spq_run) * SPQ_COST_CODE_BYTE), SPQ_RUNS_OUT(last_cost))
#define SPQ_RUN_ENDS(last_cost) (SPQ_RUN_RUNS_OUT(last_cost) ? SPQ_LOOK_IN_RUN(last_cost) : (void)0)

/* Both come while the frame that ran is still on top: the caller's, and the callee's. */
#define SPQ_ENTER(cost)                                       \
    if (SPQ_RUN_RUNS_OUT(cost)) {                             \
        SPQ_LOOK_IN_RUN(cost);                                \
        if (SPQ_TICK_IS_DUE() && __js_poll_interrupts(ctx)) { \
            goto exception;                                   \
        }                                                     \
    }                                                         \
    SPQ_RUN_BEGINS()

/* What is left of the call belongs to the caller's instruction. */
#define SPQ_LEAVE()                                                                               \
    do {                                                                                          \
        SPQ_RUN_ENDS(SPQ_COST_RETURN + b->var_count);                                             \
        SPQ_NOTE_INSTRUCTION(sf->prev_frame != NULL ? (uintptr_t)sf->prev_frame->cur_pc - 1 : 0); \
    } while (0)

/* With no bell, its own look would give it the time of all the run before. */
#define SPQ_BEFORE_SLOW_OPERATOR() (SPQ_RUN_ENDS(0), SPQ_RUN_BEGINS())

/* At every jump taken. `jump` is an expression that moves pc. */
#define SPQ_JUMP(jump) (SPQ_RUN_ENDS(0), (jump), SPQ_RUN_BEGINS())

/* For the jumps that can make a loop. */
#define SPQ_POLLED_JUMP(jump)  \
    if (SPQ_RUN_RUNS_OUT(0)) { \
        SPQ_LOOK_IN_RUN(0);    \
        (jump);                \
        goto spq_tick;         \
    }                          \
    (jump);                    \
    SPQ_RUN_BEGINS()

#define SPQ_CALL_FLAG_REENTERED (1 << 8)
/* No function returns a value with this tag. */
#define SPQ_TAG_CALL_AGAIN JS_TAG_CATCH_OFFSET

#define SPQ_INTERPRETER_BEGINS()                         \
    if (unlikely(flags & SPQ_CALL_FLAG_REENTERED)) {     \
        sf = rt->current_stack_frame;                    \
        p = JS_VALUE_GET_OBJ(sf->cur_func);              \
        b = p->u.func.function_bytecode;                 \
        ctx = b->realm;                                  \
        var_refs = p->u.func.var_refs;                   \
        arg_buf = sf->arg_buf;                           \
        var_buf = sf->var_buf;                           \
        local_buf = arg_buf == argv ? var_buf : arg_buf; \
        stack_buf = var_buf + b->var_count;              \
        sp = sf->cur_sp;                                 \
        sf->cur_sp = NULL;                               \
        pc = sf->cur_pc;                                 \
        goto restart;                                    \
    }

/* Before an instruction that allocates, so that the collector and the bytes show on its line. */
#define SPQ_HERE() (sf->cur_pc = pc)

#define SPQ_INTERPRETER_TICK()                                                                \
    spq_tick:                                                                                 \
    if (!SPQ_TICK_IS_DUE()) {                                                                 \
        goto restart;                                                                         \
    }                                                                                         \
    SPQ_RUN_BEGINS();                                                                         \
    sf->cur_pc = pc + 1;                                                                      \
    if (__js_poll_interrupts(ctx) == 0) {                                                     \
        sf->cur_pc = pc;                                                                      \
        sf->cur_sp = sp;                                                                      \
        if (flags & SPQ_CALL_FLAG_REENTERED) {                                                \
            return JS_MKVAL(SPQ_TAG_CALL_AGAIN, 0);                                           \
        }                                                                                     \
        do {                                                                                  \
            ret_val = JS_CallInternal(caller_ctx, func_obj, this_obj, new_target, argc, argv, \
                                      flags | SPQ_CALL_FLAG_REENTERED);                       \
        } while (JS_VALUE_GET_TAG(ret_val) == SPQ_TAG_CALL_AGAIN);                            \
        return ret_val;                                                                       \
    }

#endif

/*
 * The tick of the interpreter, which both builds have.
 *
 * WebAssembly has no on-stack replacement: a call that began in the engine's baseline code stays
 * there. JS_CallInternal cannot return in mid-function, as the guest's variables are in its C
 * frame. So at its first tick it calls itself to go on with the same guest frame, and that call
 * returns at every later tick to be made again, which picks up the optimised code.
 *
 * A tick also checks the limits and calls the interrupt handler. It comes after a fixed amount of
 * work, so it falls alike with and without a session. Calls and jumps count towards it here, and
 * the loops of builtins in implicit_costs.h.
 */
#ifndef SPQ_HOOKS_INTERPRETER_H
#define SPQ_HOOKS_INTERPRETER_H

#include <stdint.h>

#include "costs.h"

/* A prime, or the count could run out at the same call of a loop every time, never at its jump. */
#define SPQ_FUEL_PER_TICK 130003U

/* It wraps around below 0, and so stays due for seconds of work with no poll in them. */
extern _Thread_local uint32_t spq_until_tick;

#define SPQ_TICK_IS_DUE() unlikely(spq_until_tick > SPQ_FUEL_PER_TICK)
#define SPQ_TICK_FALLS_DUE() (spq_until_tick = UINT32_MAX)
#define SPQ_POLL_FINDS_TICK() (spq_until_tick -= SPQ_COST_POLL, SPQ_TICK_IS_DUE())

/* Much code can lie between two polls: a long function's, or a long loop's. */
#define SPQ_FUNCTION_BEGINS(b) \
    (spq_until_tick -= (b)->byte_code_len / SPQ_CODE_BYTES_PER_TICK_FUEL + (b)->var_count)

#define SPQ_FAR_JUMP(jump)                                                                 \
    {                                                                                      \
        const uint8_t *spq_from = pc;                                                      \
        SPQ_JUMP(jump);                                                                    \
        spq_until_tick -= max_int(0, (int)(spq_from - pc)) / SPQ_CODE_BYTES_PER_TICK_FUEL; \
    }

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

#define SPQ_POLL()               \
    if (SPQ_POLL_FINDS_TICK()) { \
        goto spq_tick;           \
    }

#define SPQ_INTERPRETER_TICK()                                                                \
    spq_tick:                                                                                 \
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

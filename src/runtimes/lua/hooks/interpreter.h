/*
 * The fuel tick of the interpreter, which both builds have.
 *
 * WebAssembly has no on-stack replacement: a call that began in the engine's baseline code stays
 * there. So when the fuel runs out at a jump, the interpreter returns and is called again, which
 * picks up the optimised code. In the perf build the sampler listens to the same tick.
 *
 * Fuel is paid for each run, a stretch of instructions with no jump or call in it. All of a run
 * has been executed, so a sample can go to any of its lines, and never to a branch not taken.
 */
#ifndef SPL_HOOKS_INTERPRETER_H
#define SPL_HOOKS_INTERPRETER_H

#include <stdbool.h>
#include <stdint.h>

struct lua_State;
struct spl_site;

#ifdef SAMPLEPOINT_PERF
#include "samplepoint/private/struck.h"
#define SPL_FUEL sp_fuel
#define SPL_IS_OUT(fuel) ((uint32_t)(fuel) >= spi_fuel_ceiling)
#define SPL_NOTE_INSTRUCTION(address) spi_note_instruction((uintptr_t)(address))
#else
extern int32_t spl_fuel;
#define SPL_FUEL spl_fuel
#define SPL_IS_OUT(fuel) ((fuel) < 0)
#define SPL_NOTE_INSTRUCTION(address) ((void)0)
#endif

/* Only then is even a fuel of 0 not below the ceiling. */
#define SPL_HAS_BELL_STRUCK() __builtin_expect(SPL_IS_OUT(0), 0)

/*
 * Refills the fuel, which ran out in the run from `start` to `end` or in its `last_cost`. It raises
 * the stop of a call that has passed a limit.
 */
void spl_tick(struct lua_State *L, const uint32_t *start, const uint32_t *end, int32_t last_cost);

/* The same for generated code at `last`, after the runs up to `due`. The caller raises the stop. */
void spl_tick_in_run(struct lua_State *L, const struct spl_site *last, const struct spl_site *due);

#define SPL_INTERPRETER() SPL_OUT_OF_LINE spl_outcome spl_interpret(lua_State *L, CallInfo *ci)

/* In a register, it would be saved and loaded again at every instruction. */
#define SPL_RUN_VARIABLE const Instruction *volatile spl_run
#define SPL_RUN_BEGINS() (spl_run = pc)

#define SPL_RUN_IS_OVERDRAWN(last_cost)                                                           \
    l_unlikely(SPL_IS_OUT(SPL_FUEL -= SPL_NOTED((int32_t)(pc - spl_run) * SPL_COST_INSTRUCTION) + \
                                      SPL_NOTED(last_cost)))

#define SPL_RUN_ENDS(last_cost)                                                         \
    ((SPL_RUN_IS_OVERDRAWN(last_cost) ? spl_tick(L, spl_run, pc, last_cost) : (void)0), \
     SPL_RUN_BEGINS())

#ifdef SAMPLEPOINT_PERF
/* With no bell, the check in such an instruction would give it the time of all the run before. */
#define SPL_BEFORE_CHECKED_WORK() SPL_RUN_ENDS(0)
/* Hashing or comparing a long key has a check, whose sample needs the line. */
#define SPL_BEFORE_ANY_KEY() savepc(L)
#else
#define SPL_BEFORE_CHECKED_WORK() ((void)0)
#define SPL_BEFORE_ANY_KEY() ((void)0)
#endif

#define SPL_FLOAT_MODULO(L, left, right) (SPL_BEFORE_CHECKED_WORK(), luaV_modf(L, left, right))

/* Both come while the frame that ran is still on top: the caller's, and the callee's. */
#define SPL_ENTER() SPL_RUN_ENDS(SPL_COST_CALL)
#define SPL_LEAVE()                                                                         \
    do {                                                                                    \
        SPL_BRANCH(true);                                                                   \
        SPL_RUN_ENDS(SPL_COST_RETURN);                                                      \
        SPL_NOTE_INSTRUCTION((uintptr_t)ci->previous->u.l.savedpc - 1); /* if Lua called */ \
    } while (0)

/* While looks come closer together than this, re-entering would be taken for the script's work. */
#define SPL_LEAST_FUEL_TO_REENTER 400

/* The samplepoint, at every jump taken. Re-entering under a debug hook could repeat the hook. */
#define SPL_JUMP_TO(distance)                                            \
    do {                                                                 \
        if (SPL_RUN_IS_OVERDRAWN(0)) {                                   \
            spl_tick(L, spl_run, pc, 0);                                 \
            if (!L->hookmask && SPL_FUEL >= SPL_LEAST_FUEL_TO_REENTER) { \
                ci->u.l.savedpc = pc + (distance);                       \
                return SPL_INTERPRET;                                    \
            }                                                            \
        }                                                                \
        pc += (distance);                                                \
        SPL_RUN_BEGINS();                                                \
    } while (0)

#define SPL_JUMP_FORWARD(distance) \
    do {                           \
        SPL_BRANCH(true);          \
        SPL_JUMP_TO(distance);     \
    } while (0)

#define SPL_JUMP_BACK(distance)          \
    do {                                 \
        SPL_BRANCH(true);                \
        SPL_COUNT_LOOP(pc + (distance)); \
        SPL_JUMP_TO(distance);           \
    } while (0)

#define SPL_JUMP(distance)                   \
    do {                                     \
        SPL_BRANCH(true);                    \
        if ((distance) < 0) {                \
            SPL_COUNT_LOOP(pc + (distance)); \
        }                                    \
        SPL_JUMP_TO(distance);               \
    } while (0)

#endif

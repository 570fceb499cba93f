/* The slow path of the interpreter's hooks. */
#include "lprefix.h"

#include "lstate.h"

_Static_assert(sizeof(Instruction) == SPL_COST_INSTRUCTION, "fuel is counted in code bytes");

#ifdef SAMPLEPOINT_PERF

/* Any instruction of the run, in proportion to its cost. As Lua's do, it points just past it. */
static const Instruction *position_in(const Instruction *start, const Instruction *end,
                                      int32_t last_cost) {
    /* Steps of the golden ratio spread more evenly than random numbers do. */
    static uint32_t fraction;
    fraction += 0x9E3779B9U;

    uint64_t slots = (uint64_t)(end - start) + (uint64_t)last_cost / SPL_COST_INSTRUCTION;
    ptrdiff_t chosen = (ptrdiff_t)((slots * fraction) >> 32);
    return chosen < end - start ? start + chosen + 1 : end;
}

void spl_tick(lua_State *L, const Instruction *start, const Instruction *end, int32_t last_cost) {
    if (sp_should_record_sample()) {
        sp_lmf site;
        sp_lmf_push_guest(&site, &spl_runtime, L, L->ci, position_in(start, end, last_cost));
        sp_record_sample();
        sp_lmf_pop(&site);
    }
}

#else

#define BASE_REFILL (1 << 18)
#define REFILL_STRIDE 1021

int32_t spl_fuel = BASE_REFILL;

void spl_tick(lua_State *L, const Instruction *start, const Instruction *end, int32_t last_cost) {
    (void)L, (void)start, (void)end, (void)last_cost;
    /* A constant refill could run out at the same call of a loop every time, never at its jump. */
    static int32_t extra;
    extra = (extra + REFILL_STRIDE) % BASE_REFILL;
    spl_fuel = BASE_REFILL + extra;
}

#endif

/* The slow path of the interpreter's hooks. */
#include "lprefix.h"

#include "lstate.h"

_Static_assert(sizeof(Instruction) == SPL_COST_INSTRUCTION, "fuel is counted in code bytes");

void spl_reenter(lua_State *L, spl_interpreter interpret) {
    /* An optimiser that saw which function this is could inline it, and so never leave it. */
    spl_interpreter volatile opaque = interpret;
    while (opaque(L, L->ci) == SPL_REENTER) {
    }
}

#ifdef SAMPLEPOINT_PERF

/* The result points just past its instruction, as Lua's saved positions do. */
static const Instruction *where_fuel_ran_out(const Instruction *start, const Instruction *end,
                                             int32_t overdraft) {
    ptrdiff_t instructions_after = overdraft > 0 ? (overdraft - 1) / SPL_COST_INSTRUCTION : 0;
    return instructions_after < end - start ? end - instructions_after : start + 1;
}

void spl_tick(lua_State *L, const Instruction *start, const Instruction *end, int32_t last_cost) {
    int32_t overdraft = -sp_fuel - last_cost;
    if (sp_should_record_sample()) {
        sp_lmf site;
        sp_lmf_push_guest(&site, &spl_runtime, L, L->ci, where_fuel_ran_out(start, end, overdraft));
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

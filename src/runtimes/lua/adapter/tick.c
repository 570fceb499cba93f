/* The slow path of both tiers' hooks. */
#include "lprefix.h"

#include "blame.h"
#include "jit/base/dispatch.h"
#include "samplepoint/private/spread.h"

_Static_assert(sizeof(Instruction) == SPL_COST_INSTRUCTION, "fuel is counted in code bytes");

static void limit_interpreter(lua_State *L, const Instruction *position) {
    spl_note_time();
    if (spl_is_stopping()) {
        L->ci->u.l.savedpc = position;
        spl_stop_if_passed(L);
    }
}

#ifdef SAMPLEPOINT_PERF

#define STEPS_PER_CHECK 256

int32_t spl_steps_until_check;

/* Any instruction of the run, in proportion to its cost. As Lua's do, it points just past it. */
static const Instruction *position_in(const Instruction *start, const Instruction *end,
                                      int32_t last_cost) {
    return start + spi_spread_in_run(end - start, last_cost / SPL_COST_INSTRUCTION);
}

static void record(void) {
    sp_record_sample();
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_BRANCHES, spl_write_burst(spi_spread_fraction()));
}

static void record_at(lua_State *L, const void *position) {
    sp_lmf here;
    sp_lmf_push_guest(&here, &spl_runtime, L, L->ci, position);
    record();
    sp_lmf_pop(&here);
}

SPL_OUT_OF_LINE void spl_tick_in_c(void) {
    if (sp_should_record_sample()) {
        record();
    }
    spl_note_time();
}

void spl_check_time(void) {
    spl_steps_until_check = STEPS_PER_CHECK;
    spl_note_time();
}

void spl_tick(lua_State *L, const Instruction *start, const Instruction *end, int32_t last_cost) {
    if (sp_should_record_sample()) {
        L->ci->callstatus &= ~SPL_CIST_COMPILED; /* an inlinee may have returned to this frame */
        record_at(L, position_in(start, end, last_cost));
    }
    limit_interpreter(L, end);
}

void spl_tick_in_run(lua_State *L, const spl_site *last, const spl_site *due) {
    bool has_struck = SPL_HAS_BELL_STRUCK();
    int32_t tolls = has_struck ? spl_refund_tolls() : 0;
    if (sp_should_record_sample()) {
        spl_trail trail = {last, due};
        const spl_site *site =
            has_struck ? spl_blame_by_tolls(trail, tolls) : spl_blame_by_cost(trail);
        record_at(L, spl_site_as_position(site));
    }
    spl_note_time();
}

#else

#define BASE_REFILL (1 << 18)
#define REFILL_STRIDE 1021

int32_t spl_fuel = BASE_REFILL;

static void refill(void) {
    /* A constant refill could run out at the same call of a loop every time, never at its jump. */
    static int32_t extra;
    extra = (extra + REFILL_STRIDE) % BASE_REFILL;
    spl_fuel = BASE_REFILL + extra;
}

SPL_OUT_OF_LINE void spl_tick_in_c(void) {
    refill();
    spl_note_time();
}

void spl_check_time(void) {
    spl_tick_in_c();
}

void spl_tick(lua_State *L, const Instruction *start, const Instruction *end, int32_t last_cost) {
    (void)start, (void)last_cost;
    refill();
    limit_interpreter(L, end);
}

void spl_tick_in_run(lua_State *L, const spl_site *last, const spl_site *due) {
    (void)L, (void)last, (void)due;
    spl_tick_in_c();
}

#endif

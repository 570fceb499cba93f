/* The way from generated code to a helper: it settles the fuel, and makes inlined frames real. */
#include "lprefix.h"

#include "helpers.h"

#include "jit/base/dispatch.h"
#include "ldo.h"

/* Running out of memory starts the collector, which must keep every inlinee's registers. */
static CallInfo *add_call_info(lua_State *L, StkId highest) {
    StkId top = L->top.p;
    L->top.p = top > highest ? top : highest;
    CallInfo *added = luaE_extendCI(L, true);
    L->top.p = top;
    return added;
}

static inline StkId top_of(const spl_node *node, StkId base) {
    return base + node->base + node->proto->maxstacksize;
}

static void push_inlinee(lua_State *L, const spl_node *node, StkId base, StkId highest) {
    if (node->parent != NULL) {
        push_inlinee(L, node->parent, base, highest);
    }
    CallInfo *caller = L->ci;
    caller->u.l.savedpc = node->call;
    CallInfo *callee = luai_likely(caller->next != NULL) ? caller->next : add_call_info(L, highest);
    callee->func.p = base + node->base - 1;
    callee->top.p = top_of(node, base);
    callee->nresults = node->results;
    callee->callstatus = SPL_CIST_COMPILED | (node->is_tail_call ? CIST_TAIL : 0);
    callee->u.l.savedpc = node->proto->code;
    callee->u.l.trap = 0;
    L->ci = callee;
}

static inline void push_inlinees(lua_State *L, const spl_node *innermost) {
    StkId base = L->ci->func.p + 1;
    push_inlinee(L, innermost, base, top_of(innermost, base));
}

/* A stop is raised like an error of the instruction at `site`. */
SPL_OUT_OF_LINE void spl_tick_at_site(lua_State *L, const spl_site *site, const spl_site *due) {
    spl_tick_in_run(L, site, due);
    if (spl_must_stop(L)) {
        if (site->node != NULL) {
            push_inlinees(L, site->node);
        }
        L->ci->u.l.savedpc = site->position;
        spl_stop_if_passed(L);
    }
}

static inline void hand_over_fuel(lua_State *L, const spl_site *site, int32_t fuel,
                                  const spl_site *due) {
    SPL_FUEL = fuel;
    if (luai_unlikely(SPL_IS_OUT(fuel))) {
        spl_tick_at_site(L, site, due);
    }
}

static inline void pay(lua_State *L, const spl_site *site, int32_t fuel, const spl_site *due) {
    hand_over_fuel(L, site, fuel - site->run_cost, due);
}

/*
 * The processor would check for a strike long before it has found the function, and the callee
 * would be blamed for that search. So the check's address depends on the tag, whose top bit is 0.
 */
static inline void pay_for_call(lua_State *L, const spl_site *site, int32_t fuel,
                                const spl_site *due, StkId function) {
#ifdef SAMPLEPOINT_PERF
    SPL_FUEL = fuel - site->run_cost;
    if (luai_unlikely((uint32_t)SPL_FUEL >= (&spi_fuel_ceiling)[rawtt(s2v(function)) >> 7])) {
        spl_tick_at_site(L, site, due);
    }
#else
    (void)function;
    pay(L, site, fuel, due);
#endif
}

/* After a trap the frames stay, since the interpreter goes on in them. */
static inline SPL_INLINED int call_helper(lua_State *L, const spl_site *site, StkId a,
                                          int (*helper)(lua_State *, spl_frame), int32_t cost) {
    CallInfo *compiled = L->ci;
    const spl_node *node = site->node;
    spl_frame frame = {compiled, a - GETARG_A(site->instruction), site->position, site->instruction,
                       a};
    if (node != NULL) {
        push_inlinees(L, node);
        frame.ci = L->ci;
    }
    frame.ci->u.l.savedpc = frame.position;
    int result = helper(L, frame);
    if (cost > 0) {
        SPL_SPEND(cost);
    }
    if (node != NULL && !spl_must_leave(L->ci)) {
        L->ci = compiled;
    }
    return result;
}

#define DEFINE_CALL_OUT(name, settle, cost)                                                  \
    int spl_call_out_##name(lua_State *L, spl_site *site, int32_t fuel, const spl_site *due, \
                            StkId a) {                                                       \
        settle;                                                                              \
        return call_helper(L, site, a, spl_helper_##name, cost);                             \
    }
#define DEFINE_PLAIN(name) \
    DEFINE_CALL_OUT(name, hand_over_fuel(L, site, fuel, due), SPL_COST_HELPER)
#define DEFINE_CALLING(name) DEFINE_CALL_OUT(name, pay_for_call(L, site, fuel, due, a), 0)

SPL_PLAIN_HELPERS(DEFINE_PLAIN)
SPL_CALLING_HELPERS(DEFINE_CALLING)
DEFINE_CALL_OUT(return, pay(L, site, fuel, due), 0)

/* The site is seldom in the cache, so a look must not read it: the wait would be the script's. */
int spl_call_out_tick(lua_State *L, spl_site *site, int32_t fuel, const spl_site *due, StkId a) {
    (void)a;
    hand_over_fuel(L, site, fuel, due);
    return 0;
}

int spl_call_out_miss(lua_State *L, spl_site *site, int32_t fuel, const spl_site *due, StkId a) {
    (void)a;
    pay(L, site, fuel, due);
    Proto *compiled = ci_func(L->ci)->p;
    if (site->node != NULL) {
        push_inlinees(L, site->node);
    }
    L->ci->u.l.savedpc = site->position - 1;
    spl_guard_failed(L, compiled, site);
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_COUNTS, spl_count_exit(site));
    return SPL_INTERPRET;
}

/* At Lua's limit the stack is left alone, so that it overflows where it would have. */
int spl_call_out_make_room(lua_State *L, spl_site *site, int32_t fuel, const spl_site *due,
                           StkId a) {
    (void)site, (void)fuel, (void)due, (void)a;
    if (stacksize(L) < LUAI_MAXSTACK) {
        luaD_growstack(L, 1, false);
    }
    return SPL_INTERPRET;
}

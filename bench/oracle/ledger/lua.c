/*
 * Lua's part of the ledger.
 *
 * Counting everything would slow the program, and so change how much of it gets compiled. So the
 * ledger is open for short spells, in which no fuel is given and every hook comes to it.
 */
#include "lprefix.h"

#include "adapter/blame.h"
#include "jit/base/intrinsics.h"
#include "ledger.h"
#include "lopcodes.h"
#include "lstate.h"
#include "sampler/random.h"

#define FUEL_WHILE_OPEN 2000
#define FUEL_WHILE_SHUT 30000

static int32_t fuel_until_shut;

static bool is_open(void) {
    return fuel_until_shut > 0;
}

/* In place of a look at the clock. */
static void refill(void) {
    static bool was_open;
    static uint64_t random_state;
    if (!was_open) {
        fuel_until_shut = FUEL_WHILE_OPEN;
    }
    was_open = is_open();
    sp_fuel = was_open ? -1 : (int32_t)spi_random_around(&random_state, FUEL_WHILE_SHUT);
}

static void enter(ledger_account account, const char *text, int32_t fuel) {
    ledger_enter(account, text, 1, fuel);
    fuel_until_shut -= fuel;
}

static void enter_lua(const Proto *proto, const char *expression, int32_t fuel) {
    ledger_account account = {(uintptr_t)proto->source, expression, proto->linedefined};
    enter(account, proto->source != NULL ? getstr(proto->source) : "", fuel);
}

static void enter_c(lua_CFunction function, int intrinsic, const char *expression, int32_t fuel) {
    ledger_account account = {(uintptr_t)function, expression, -1, .intrinsic = intrinsic};
    bool is_stock = spl_find_builtin(function)->naming == SPL_NAMED_STATICALLY;
    enter(account, is_stock ? spl_name_of_stock(function) : "", fuel);
}

static void enter_current(const lua_State *L, const char *expression, int32_t fuel) {
    const TValue *slot = s2v(L->ci->func.p);
    if (ttisLclosure(slot)) {
        enter_lua(clLvalue(slot)->p, expression, fuel);
    } else {
        enter_c(spl_is_c_function(slot) ? spl_c_function_in(slot) : NULL, 0, expression, fuel);
    }
}

int32_t spl_noted(const char *expression, int32_t fuel) {
    const lua_State *L = sp_lmf_newest()->thread;
    if (is_open() && L != NULL) {
        enter_current(L, expression, fuel);
    }
    return fuel;
}

/* ---- Generated code, whose sites know only their sums ---- */

_Static_assert(SPL_COST_COMPILED_ACCESS < SPL_COST_COMPILED_SEARCH &&
                   SPL_COST_COMPILED_SEARCH < SPL_COST_SHORTCUT &&
                   SPL_COST_SHORTCUT < SPL_COST_HASHING,
               "an access's cost is known by its value, so these must differ");

static const char *expression_of_access(int32_t fuel) {
    if (fuel == SPL_COST_SHORTCUT) {
        return "SPL_COST_SHORTCUT";
    }
    if (fuel == SPL_COST_HASHING) {
        return "SPL_COST_HASHING";
    }
    if (fuel == SPL_COST_COMPILED_SEARCH) {
        return "SPL_COST_COMPILED_SEARCH";
    }
    return fuel == SPL_COST_COMPILED_ACCESS ? "SPL_COST_COMPILED_ACCESS" : "site";
}

static const char *expression_of(const spl_site *site, int32_t fuel) {
    OpCode opcode = GET_OPCODE(site->position[-1]);
    if ((opcode == OP_CALL || opcode == OP_TAILCALL) && fuel == SPL_COST_COMPILED_CALL) {
        return "SPL_COST_COMPILED_CALL";
    }
    if (opcode >= OP_RETURN && opcode <= OP_RETURN1 && fuel == SPL_COST_COMPILED_RETURN) {
        return "SPL_COST_COMPILED_RETURN";
    }
    if (opcode >= OP_GETTABUP && opcode <= OP_SELF && opcode != OP_NEWTABLE) {
        return expression_of_access(fuel);
    }
    if (testTMode(opcode) && fuel == SPL_COST_COMPILED_TEST) {
        return "SPL_COST_COMPILED_TEST";
    }
    if (fuel == SPL_COST_COMPILED_STEP) {
        return "SPL_COST_COMPILED_STEP";
    }
    return fuel == SPL_COST_COMPILED_DIVISION ? "SPL_COST_COMPILED_DIVISION" : "site";
}

static void enter_site(const lua_State *L, const spl_site *site) {
    int32_t fuel = spl_own_cost(site);
    const spl_site *blamed = spl_blamed_for(site);
    if (blamed->kind == SITE_INTRINSIC) {
        const char *expression = blamed == site ? "intrinsic" : "SPL_COST_COMPILED_CALL";
        enter_c(spl_intrinsic_functions[blamed->intrinsic], blamed->intrinsic, expression, fuel);
    } else if (fuel > 0 && site->node != NULL) {
        enter_lua(site->node->proto, expression_of(site, fuel), fuel);
    } else if (fuel > 0) {
        enter_current(L, expression_of(site, fuel), fuel);
    }
}

/* ---- The slow paths ---- */

void __wrap_spl_tick_in_c(void) {
    refill();
}

void __wrap_spl_tick(lua_State *L, const Instruction *start, const Instruction *end, int32_t cost) {
    (void)L, (void)start, (void)end, (void)cost;
    refill();
}

/* A call out in the middle of a run comes here too, and its part must not be counted again. */
void __wrap_spl_tick_in_run(lua_State *L, const spl_site *last, const spl_site *due) {
    static const spl_site *counted;
    if (is_open()) {
        spl_trail trail = {last, due};
        do {
            enter_site(L, trail.site);
        } while (spl_step_back(&trail) && trail.site != counted);
    }
    counted = last;
    refill();
}

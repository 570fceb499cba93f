/*
 * Counts the fuel that each function pays, by what it pays for. It is linked into a build of Lua in
 * which SPL_NOTED calls it, and takes the place of the hooks' slow paths.
 *
 * Counting everything would slow the program, and so change how much of it gets compiled. So the
 * ledger is open for short spells, in which no fuel is given and every hook comes here.
 */
#include "lprefix.h"

#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

#include "jit/base/intrinsics.h"
#include "jit/base/sites.h"
#include "lopcodes.h"
#include "lstate.h"
#include "samplepoint/private/hash.h"
#include "sampler/random.h"

#define FUEL_WHILE_OPEN 2000
#define FUEL_WHILE_SHUT 30000

typedef struct account {
    const char *expression;
    const void *function; /* a C function, or the source of a Lua function */
    int line;             /* -1 for a C function */
    int intrinsic;
} account;

typedef struct entry {
    account account;
    char *text;
    double payments;
    double fuel;
    UT_hash_handle hh;
} entry;

static entry *entries;
static int32_t fuel_until_shut;

static account account_of_lua(const Proto *proto) {
    return (account){.function = proto->source, .line = proto->linedefined};
}

static account account_of_current(const lua_State *L) {
    const TValue *slot = s2v(L->ci->func.p);
    if (ttisLclosure(slot)) {
        return account_of_lua(clLvalue(slot)->p);
    }
    uintptr_t pointer = spl_is_c_function(slot) ? (uintptr_t)spl_c_function_in(slot) : 0;
    return (account){.function = (const void *)pointer, .line = -1};
}

/* The name of a Lua function's chunk, or of one of Lua's builtins. */
static const char *text_of(const account *payer) {
    if (payer->line >= 0) {
        const TString *source = payer->function;
        return source != NULL ? getstr(source) : "";
    }
    lua_CFunction function = (lua_CFunction)(uintptr_t)payer->function;
    bool is_stock = spl_find_builtin(function)->naming == SPL_NAMED_STATICALLY;
    return is_stock ? spl_name_of_stock(function) : "";
}

static void enter(account payer, const char *expression, int32_t fuel) {
    payer.expression = expression;
    entry *found = NULL;
    HASH_FIND(hh, entries, &payer, sizeof payer, found);
    if (found == NULL) {
        found = calloc(1, sizeof *found);
        found->account = payer;
        found->text = strdup(text_of(&payer));
        found->text[strcspn(found->text, "\t\r\n")] = '\0';
        HASH_ADD(hh, entries, account, sizeof payer, found);
    }
    found->payments++;
    found->fuel += fuel;
    fuel_until_shut -= fuel;
}

int32_t spl_noted(const char *expression, int32_t fuel) {
    const lua_State *L = sp_lmf_newest()->thread;
    if (fuel_until_shut > 0 && L != NULL) {
        enter(account_of_current(L), expression, fuel);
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
    return fuel == SPL_COST_COMPILED_ACCESS ? "SPL_COST_COMPILED_ACCESS"
                                            : "SPL_COST_COMPILED_SEARCH";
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
    if (fuel == SPL_COST_COMPILED_STEP) {
        return "SPL_COST_COMPILED_STEP";
    }
    return fuel == SPL_COST_COMPILED_DIVISION ? "SPL_COST_COMPILED_DIVISION" : "site";
}

static void enter_site(const lua_State *L, const spl_site *site) {
    int32_t fuel = site->run_cost - (site->previous != NULL ? site->previous->run_cost : 0);
    if (site->kind == SITE_INTRINSIC) {
        uintptr_t pointer = (uintptr_t)spl_intrinsic_functions[site->intrinsic];
        enter((account){NULL, (const void *)pointer, -1, site->intrinsic}, "intrinsic", fuel);
    } else if (fuel > 0) {
        account payer = site->node ? account_of_lua(site->node->proto) : account_of_current(L);
        enter(payer, expression_of(site, fuel), fuel);
    }
}

/* ---- The slow paths ---- */

void __wrap_spl_tick_in_c(void) {
    static bool is_open;
    static uint64_t random_state;
    if (!is_open) {
        fuel_until_shut = FUEL_WHILE_OPEN;
    }
    is_open = fuel_until_shut > 0;
    sp_fuel = is_open ? -1 : (int32_t)spi_random_around(&random_state, FUEL_WHILE_SHUT);
}

void __wrap_spl_tick_at_end_of_builtin(void) {
    __wrap_spl_tick_in_c();
}

void __wrap_spl_tick(lua_State *L, const Instruction *start, const Instruction *end, int32_t cost) {
    (void)L, (void)start, (void)end, (void)cost;
    __wrap_spl_tick_in_c();
}

/* A call out in the middle of a run comes here too, and its part must not be counted again. */
void __wrap_spl_tick_in_run(lua_State *L, const spl_site *last, const spl_site *due) {
    static const spl_site *counted;
    for (const spl_site *run = last; run != NULL && fuel_until_shut > 0;) {
        for (const spl_site *site = run; site != NULL && (site != counted || site == last);
             site = site->previous) {
            enter_site(L, site);
        }
        run = due;
        due = due != NULL ? due->earlier_run : NULL;
    }
    counted = last;
    __wrap_spl_tick_in_c();
}

/* A line for each account, as ledger.ts reads it. */
EMSCRIPTEN_KEEPALIVE char *spl_ledger_text(void) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (const entry *each = entries; each != NULL; each = each->hh.next) {
        const account *payer = &each->account;
        (void)fprintf(stream, "%p\t%d\t%s\t%s\t%d\t%.0f\t%.0f\n", payer->function, payer->line,
                      each->text, payer->expression, payer->intrinsic, each->payments, each->fuel);
    }
    (void)fclose(stream);
    return text;
}

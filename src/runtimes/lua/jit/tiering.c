/*
 * Decides what to observe and compile, from each function's own count of calls and loop rounds.
 * Halfway to the threshold a function is warm. It is observed for a while, and then shares the
 * module of the next one that gets hot. Code whose guards keep failing is compiled again.
 * A function that a PGO profile calls hot skips both waits.
 */
#include "lprefix.h"

#include <emscripten.h>

#include "compile.h"
#include "jit/base/dispatch.h"
#include "jit/pgo/guide.h"
#include "jit/base/engine.h"
#include "jit/emit/plan.h"

#define DEFAULT_THRESHOLD 20000
#define NEVER INT32_MAX
#define ROUNDS_TO_OBSERVE 200
/* How often to ask whether a PGO profile can stand in for the remaining rounds. */
#define ROUNDS_PER_QUESTION 20
/* Compiling costs more the longer a function is, so it must be that much hotter. */
#define INSTRUCTIONS_PER_EXTRA_WAIT 100
/*
 * The default threshold bets that a function will go on running, and few programs need this many
 * modules. One that keeps loading scripts to run them once loses each bet, so its waits grow, until
 * they take longer than compiling does.
 */
#define MODULES_PER_DOUBLING 32
#define MOST_DOUBLINGS 5
/* A miss costs as much as this many interpreted calls. */
#define HEAT_PER_MISS 20
#define MISSES_PER_OBSERVATION 16
/* The last version has no guard that leads to the interpreter. */
#define MAX_VERSIONS 12
/* Firefox fails near 16,000 modules, counting those that it has yet to collect. */
#define MAX_LIVE_MODULES 2000
#define WAIT_FOR_A_FREE_MODULE 100000
/* By a debug hook or by deep nesting, which it would be slow to ask about at every round. */
#define WAIT_WHILE_BARRED 50

int32_t spl_first_heat = DEFAULT_THRESHOLD / 2;

static int32_t half_threshold = DEFAULT_THRESHOLD / 2;
static bool is_threshold_given;

static const char too_many_modules[] = "too many modules";

/* For functions that are loaded from now on. A negative threshold turns the jiterpreter off. */
EMSCRIPTEN_KEEPALIVE void spl_jiterp_set_threshold(int32_t threshold) {
    is_threshold_given = true;
    half_threshold = threshold < 0 ? NEVER : threshold / 2;
    spl_first_heat = spl_has_pgo_profile ? 0 : half_threshold;
}

/* Functions that are loaded from now on are looked up at their first call. */
EMSCRIPTEN_KEEPALIVE void spl_jiterp_use_profile(void) {
    spl_has_pgo_profile = true;
    spl_first_heat = 0;
}

static int32_t wait_for(const Proto *proto) {
    uint32_t doublings = is_threshold_given ? 0 : spl_created_modules() / MODULES_PER_DOUBLING;
    int64_t wait = (int64_t)half_threshold * (1 + proto->sizecode / INSTRUCTIONS_PER_EXTRA_WAIT);
    wait <<= doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS;
    return wait < NEVER ? (int32_t)wait : NEVER;
}

/* ---- Observing ---- */

static spl_code *become_warm(lua_State *L, Proto *proto) {
    bool is_observed = half_threshold > 0 && proto->sizecode <= SPL_MAX_INSTRUCTIONS;
    spl_code *code = spl_code_create(L, proto, is_observed);
    if (code != NULL && code->observations != NULL) {
        code->guide = spl_guide_load(proto);
        code->rounds_to_observe =
            half_threshold < ROUNDS_TO_OBSERVE ? half_threshold : ROUNDS_TO_OBSERVE;
    }
    proto->heat = code != NULL && code->rounds_to_observe > 0 ? 0 : wait_for(proto);
    return code;
}

spl_code *spl_code_of_callee(lua_State *L, Proto *proto) {
    if (!spl_is_inlinable(proto)) {
        return NULL;
    }
    return proto->tiering != NULL ? proto->tiering : become_warm(L, proto);
}

/* Lua stops before each instruction of a frame whose trap is set, as it would for a debug hook. */
static void observe_current_round(lua_State *L) {
    const Proto *proto = ci_func(L->ci)->p;
    if (proto->tiering != NULL && proto->tiering->observations != NULL) {
        proto->tiering->steps_to_observe = 2 * proto->sizecode;
        L->ci->u.l.trap = 1;
    }
}

static void end_round(spl_code *code) {
    if (--code->rounds_to_observe % ROUNDS_PER_QUESTION == 0 && spl_guide_has_seen_enough(code)) {
        code->rounds_to_observe = 0;
    }
    bool waits = code->rounds_to_observe == 0 && !spl_guide_is_hot(code->guide);
    code->proto->heat = waits ? wait_for(code->proto) - 1 : 0;
}

int spl_observe(lua_State *L, const Instruction *pc) {
    spl_code *code = ci_func(L->ci)->p->tiering;
    if (L->hookmask || code == NULL || code->steps_to_observe == 0) {
        return SPL_IS_COUNTING;
    }
    code->steps_to_observe--;
    spl_feedback_observe(L, L->ci, pc, code->observations);
    return true;
}

/* ---- Compiling ---- */

static void give_up(spl_code *code, const char *reason, int32_t wait) {
    code->proto->compiled = NULL;
    code->proto->heat = wait;
    if (code->given_up != reason) {
        code->given_up = reason;
        spl_code_settle(code);
        SPL_REPORT_CODE(code);
    }
}

static void adopt(const spl_compilation *compilation) {
    spl_code *code = compilation->code;
    spl_version *version = compilation->version;
    if (version == NULL) {
        give_up(code, compilation->failure, NEVER);
        return;
    }
    version->older = code->version;
    version->misses_left = 1 + wait_for(code->proto) / HEAT_PER_MISS;
    code->version = version;
    code->version_count++;
    code->given_up = NULL;
    code->proto->compiled = version->entry;
    code->proto->heat = 0; /* so that the interpreter asks at every call and round */
    spl_code_settle(code);
    SPL_REPORT_CODE(code);
}

static spl_compilation compilation_of(spl_code *code, const char *trigger) {
    return (spl_compilation){code, trigger,
                             .may_speculate = code->version_count + 1 < MAX_VERSIONS};
}

static void compile_with_the_warm(spl_code *hot, const char *trigger) {
    if (spl_live_modules() >= MAX_LIVE_MODULES) {
        give_up(hot, too_many_modules, WAIT_FOR_A_FREE_MODULE);
        return;
    }
    spl_compilation batch[SPL_MAX_BATCH] = {compilation_of(hot, trigger)};
    size_t count = 1;
    for (spl_code *code = spl_warm_codes; code != NULL && count < SPL_MAX_BATCH;
         code = code->next) {
        if (code != hot && code->rounds_to_observe == 0 && !spl_code_is_garbage(code) &&
            code->proto->sizecode <= SPL_MAX_BATCHED_INSTRUCTIONS) {
            batch[count++] = compilation_of(code, "batch");
        }
    }

    SPL_TIMED_BEGINS(SP_LABEL_COMPILE);
    spl_compile(batch, count);
    for (size_t index = 0; index < count; index++) {
        adopt(&batch[index]);
    }
    spl_engine_reported();
    SPL_RECORD_ENDS();
    SPL_NOTE_TIME();
}

/* With a PGO profile every function gets here at its first call, which is too soon for most. */
static bool is_too_soon(Proto *proto) {
    bool is_first_call = spl_has_pgo_profile && !proto->is_looked_up;
    proto->is_looked_up = true;
    return is_first_call && !spl_is_hot_in_pgo_profile(proto) && half_threshold > 0;
}

static void tier_up(lua_State *L, Proto *proto, spl_hotness hotness) {
    spl_code *code = proto->tiering;
    if (code == NULL) {
        if (is_too_soon(proto)) {
            proto->heat = half_threshold - 1;
            return;
        }
        code = half_threshold == NEVER ? NULL : become_warm(L, proto);
        proto->heat = code != NULL ? proto->heat : wait_for(proto);
        if (code == NULL || proto->heat > 0) {
            return;
        }
    }
    if (code->rounds_to_observe > 0) {
        observe_current_round(L);
        end_round(code);
    } else if (code->given_up != NULL && code->given_up != too_many_modules) {
        proto->heat = NEVER;
    } else {
        const char *trigger = hotness == SPL_HOT_BY_LOOP ? "loop" : "calls";
        compile_with_the_warm(code, spl_guide_is_hot(code->guide) ? "profile" : trigger);
    }
}

spl_outcome spl_way_when_hot(lua_State *L, Proto *proto, spl_hotness hotness) {
    proto->heat = 0; /* so that the interpreter asks again next time */
    if (proto->compiled == NULL && !L->hookmask) {
        tier_up(L, proto, hotness);
        if (proto->compiled != NULL) {
            sp_time_until_spend(); /* the engine compiles it at its first call */
        }
    }
    if (proto->compiled == NULL) {
        return SPL_INTERPRET;
    }
    spl_outcome way = spl_way_into(L, proto);
    proto->heat = way == SPL_INTERPRET ? WAIT_WHILE_BARRED : 0;
    return way;
}

void spl_tiering_freed(Proto *proto) {
    if (proto->tiering != NULL) {
        SPL_REPORT_LATEST_MISSES(proto->tiering);
        spl_code_forget_function(proto->tiering);
    }
}

/* ---- Compiling again ---- */

static void note_failure(const spl_code *compiled, const spl_site *site) {
    const spl_code *code = site->node != NULL ? site->node->code : compiled;
    if (code->observations == NULL || site->kind == SITE_UNSEEN) {
        return;
    }
    spl_observation *observation = &code->observations[site->position - 1 - code->proto->code];
    if (site->kind == SITE_LOOP_ENTRY && site->is_from_above) {
        observation->have_hints_failed = true;
    } else if (site->kind == SITE_LOOP_ENTRY) {
        observation->entry_failures++;
    } else if (observation->failures < UINT8_MAX) {
        observation->failures++;
    }
}

static void compile_again(spl_code *code) {
    const spl_version *version = code->version;
    for (size_t index = 0; index < version->site_count; index++) {
        const spl_site *site = &version->sites[index];
        if (site->misses > 0) {
            note_failure(code, site);
        }
    }
    if (code->version_count < MAX_VERSIONS && code->observations != NULL) {
        compile_with_the_warm(code, "failed guards");
    } else {
        give_up(code, "guards keep failing", NEVER);
    }
}

void spl_guard_failed(lua_State *L, Proto *compiled, spl_site *site) {
    spl_code *code = compiled->tiering;
    spl_version *version = code->version;
    bool is_current = compiled->compiled != NULL && site >= version->sites &&
                      site < version->sites + version->site_count;
    if (!is_current) {
        return;
    }
    if (site->kind == SITE_INTRINSIC) {
        site--; /* its call's, so that one instruction fails once */
    }
    site->misses++;
    SPL_REPORT_MISS(code, site);
    if (site->misses <= MISSES_PER_OBSERVATION || site->misses % MISSES_PER_OBSERVATION == 0) {
        observe_current_round(L);
    }
    if (version->misses_left-- == 0) {
        compile_again(code);
    }
}

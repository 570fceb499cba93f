/*
 * Decides what to compile, from each function's own count of calls and loop rounds. Halfway to the
 * threshold a function is warm, and then shares the module of the next one that gets hot.
 */
#include "lprefix.h"

#include <emscripten.h>

#include "compile.h"
#include "dispatch.h"

#define DEFAULT_THRESHOLD 20000
#define NEVER INT32_MAX
/* Compiling costs more the longer a function is, so it must be that much hotter. */
#define INSTRUCTIONS_PER_EXTRA_WAIT 100
/* Firefox fails near 16,000 modules, counting those that it has yet to collect. */
#define MAX_LIVE_MODULES 2000
#define WAIT_FOR_A_FREE_MODULE 100000

int32_t spl_first_heat = DEFAULT_THRESHOLD / 2;

static const char too_many_modules[] = "too many modules";

/* For functions that are loaded from now on. A negative threshold turns the jiterpreter off. */
EMSCRIPTEN_KEEPALIVE void spl_jiterp_set_threshold(int32_t threshold) {
    spl_first_heat = threshold < 0 ? NEVER : threshold / 2;
}

static void become_warm(lua_State *L, Proto *proto) {
    proto->tiering = spl_code_create(L, proto);
    int64_t wait = (int64_t)spl_first_heat * (1 + proto->sizecode / INSTRUCTIONS_PER_EXTRA_WAIT);
    proto->heat = wait < NEVER ? (int32_t)wait : NEVER;
}

static void compile_with_the_warm(spl_code *hot, spl_hotness hotness) {
    spl_code *batch[SPL_MAX_BATCH] = {hot};
    size_t count = 1;
    hot->trigger = hotness == SPL_HOT_BY_LOOP ? "loop" : "calls";
    for (spl_code *code = spl_warm_codes; code != NULL && count < SPL_MAX_BATCH;
         code = code->next) {
        if (code != hot && !spl_code_is_garbage(code)) {
            code->trigger = "batch";
            batch[count++] = code;
        }
    }

    SPL_TIMED_BEGINS(SP_LABEL_COMPILE);
    spl_compile(batch, count);
    for (size_t index = 0; index < count; index++) {
        spl_code *code = batch[index];
        code->proto->heat = code->module != NULL ? 0 : NEVER;
        spl_code_settle(code);
        SPL_REPORT_CODE(code);
    }
    SPL_RECORD_ENDS();
}

static void wait_for_a_free_module(spl_code *code) {
    code->proto->heat = WAIT_FOR_A_FREE_MODULE;
    if (code->given_up == NULL) {
        code->given_up = too_many_modules;
        spl_code_settle(code);
        SPL_REPORT_CODE(code);
    }
}

static void tier_up(lua_State *L, Proto *proto, spl_hotness hotness) {
    if (proto->tiering == NULL) {
        if (spl_first_heat == NEVER) {
            proto->heat = NEVER;
            return;
        }
        become_warm(L, proto);
        if (proto->heat > 0 || proto->tiering == NULL) {
            return;
        }
    }
    spl_code *code = proto->tiering;
    if (code->given_up != NULL && code->given_up != too_many_modules) {
        proto->heat = NEVER;
    } else if (spl_live_modules() >= MAX_LIVE_MODULES) {
        wait_for_a_free_module(code);
    } else {
        compile_with_the_warm(code, hotness);
    }
}

spl_outcome spl_way_when_hot(lua_State *L, Proto *proto, spl_hotness hotness) {
    proto->heat = 0; /* so that the interpreter asks again next time */
    if (proto->compiled == NULL && !L->hookmask) {
        tier_up(L, proto, hotness);
    }
    return proto->compiled != NULL ? spl_way_into(L, proto) : SPL_INTERPRET;
}

void spl_tiering_freed(Proto *proto) {
    if (proto->tiering != NULL) {
        spl_code_free(proto->tiering);
    }
}

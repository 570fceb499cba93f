/*
 * A call takes from one to eight times as much of the WebAssembly engine's stack as of the C stack,
 * depending on how the engine has compiled QuickJS so far. A limit that is always safe allows only
 * a few hundred calls, so beyond it we go on in steps, and find out at each if there is still room.
 *
 * Only an overflow tells how much room there is, so we recurse until we have seen enough. Filling
 * that much stack would take several times as long as the script's calls. But an engine sets aside
 * a function's whole frame on entry, without touching it. So ours has a branch, never taken, that
 * needs a large one.
 */
#include "api.h"
#include "engine.h"
#include "samplepoint/private/platform.h"

#define WORST_RATIO 8
#define STEP ((size_t)4 * 1024)
/* For the sampler, a sink, or making the error. */
#define ENGINE_RESERVE ((size_t)64 * 1024)
/* Half of the module's STACK_SIZE, less a margin, for the safe limit and half for the steps. */
#define MAX_PART ((size_t)2 * 1024 * 1024)
#define NUMBERS_IN_FRAME 1024

/* In imports.js. It calls spq_descend, and catches the overflow. */
void spq_js_try_descending(size_t at_most);

void spq_descend(size_t at_most);

static size_t descended;
static volatile bool never;
/* An engine may inline a direct call, and two calls would then share one frame. */
static void (*const volatile descend_further)(size_t) = spq_descend;

EMSCRIPTEN_KEEPALIVE void spq_descend(size_t at_most) {
    descended += NUMBERS_IN_FRAME * sizeof(double);
    if (descended < at_most) {
        descend_further(at_most);
    }
    if (never) {
        /* Each number waits for all the later calls. Variables would be zeroed on entry. */
        double sum = 0;
        __asm__ volatile(".rept %1\n call %2\n .endr\n"
                         ".rept %1 - 1\n f64.add\n .endr\n"
                         "local.set %0"
                         : "=r"(sum)
                         : "i"(NUMBERS_IN_FRAME), "i"(spi_platform_now_ms));
        never = sum > 0;
    }
}

/* How much of the engine's stack is left, counting no further than `at_most`. */
static size_t spare_stack(size_t at_most) {
    descended = 0;
    spq_js_try_descending(at_most);
    return descended;
}

static bool can_grow(size_t excess) {
    static size_t granted;
    const size_t needed = STEP * WORST_RATIO + ENGINE_RESERVE;
    if (excess > granted) {
        if (excess > MAX_PART || spare_stack(needed) < needed) {
            return false;
        }
        granted = excess + STEP;
    } else if (excess + STEP < granted) {
        granted = excess + STEP; /* those calls have returned, and the next may take more room */
    }
    return true;
}

size_t spq_open_stack(void) {
    spq_stack_can_grow = can_grow;
    /* A fifth is left for the host's own frames, and for the first step. */
    return spare_stack(MAX_PART * WORST_RATIO) / WORST_RATIO * 4 / 5;
}

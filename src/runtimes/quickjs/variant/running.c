/* Which runtime is running, and what stops its script: the interrupt handler, and the stack. */
#include "guest.h"

#include <emscripten/stack.h>

#include "engine.h"
#include "hooks/fuel.h"
#include "host/api.h"

/* In imports.js. */
bool spq_js_should_interrupt(JSRuntime *rt);

static spq_entry running;

spq_entry spq_current_entry(void) {
    return running;
}

bool spq_is_running(const spq_guest *guest) {
    return guest == running.guest;
}

/* ---- Interrupts ---- */

/* And not a getter or the like that it has called. */
static bool is_hosts_own_work(void) {
    return running.is_for_values && running.frame == spq_current_frame(running.guest->rt);
}

/* Each runtime counts down to its own tick, or a script could hide its loop behind another's. */
static void switch_to(spq_entry entry) {
    if (entry.guest != running.guest) {
        uint32_t until_tick = spq_settle();
        if (running.guest != NULL) {
            running.guest->until_tick = until_tick;
        }
        if (entry.guest != NULL) {
            spq_refuel(entry.guest->until_tick);
        }
    }
    running = entry;
    if (entry.guest != NULL && entry.guest->has_put_off_asking && !is_hosts_own_work()) {
        entry.guest->has_put_off_asking = false;
        SPQ_TICK_FALLS_DUE();
    }
}

spq_entry spq_enter_guest(JSRuntime *rt, bool is_for_values) {
    sp_js_crosses(0);
    spq_entry outer = running;
    switch_to((spq_entry){spq_guest_of(rt), is_for_values, spq_current_frame(rt)});
    return outer;
}

void spq_return_to(const spq_entry *outer) {
    switch_to(*outer);
}

/* After an exception of the host's has crossed a call. */
EMSCRIPTEN_KEEPALIVE void spq_forget_running(void) {
    switch_to((spq_entry){0});
}

/* An app reads its results after their deadline, so its own work with values is never stopped. */
static int should_interrupt(JSContext *ctx, void *unused) {
    (void)unused;
    if (is_hosts_own_work()) {
        running.guest->has_put_off_asking = true;
        return false;
    }
    return spq_js_should_interrupt(JS_GetRuntime(ctx));
}

/* It is first asked as the next script starts, so a deadline that has passed lets none run. */
EMSCRIPTEN_KEEPALIVE void QTS_RuntimeEnableInterruptHandler(JSRuntime *rt) {
    SPQ_ENTERS(rt);
    JS_SetInterruptHandler(rt, should_interrupt, NULL);
    SPQ_TICK_FALLS_DUE();
}

EMSCRIPTEN_KEEPALIVE void QTS_RuntimeDisableInterruptHandler(JSRuntime *rt) {
    JS_SetInterruptHandler(rt, NULL, NULL);
}

/* ---- The stack. Whatever the app allows, a script never overflows the host's ---- */

/* An app has chosen its limit for the library's own builds, whose calls take less room. */
#define FRAME_RATIO 2.25

static size_t always_safe_depth;
static bool (*engine_stack_can_grow)(size_t excess);

static bool stack_can_grow(size_t excess) {
    if (running.guest == NULL) {
        return false;
    }
    size_t depth = running.guest->stack_checkpoint + excess;
    return depth <= running.guest->stack_limit &&
           (depth <= always_safe_depth || engine_stack_can_grow(depth - always_safe_depth));
}

/* 0 removes the app's limit. */
EMSCRIPTEN_KEEPALIVE void QTS_RuntimeSetMaxStackSize(JSRuntime *rt, double size) {
    spq_guest *guest = spq_guest_of(rt);
    bool is_limited = size >= 1 && size * FRAME_RATIO < (double)INT32_MAX;
    guest->stack_limit = is_limited ? guest->stack_start + (size_t)(size * FRAME_RATIO) : SIZE_MAX;

    size_t checkpoint =
        guest->stack_limit < always_safe_depth ? guest->stack_limit : always_safe_depth;
    guest->stack_checkpoint = checkpoint > guest->stack_start ? checkpoint : guest->stack_start + 1;
    JS_SetMaxStackSize(rt, guest->stack_checkpoint - guest->stack_start);
}

void spq_open_guest_stack(spq_guest *guest) {
    if (engine_stack_can_grow == NULL) {
        always_safe_depth = spq_open_stack();
        engine_stack_can_grow = spq_stack_can_grow;
        spq_stack_can_grow = stack_can_grow;
    }
    JS_UpdateStackTop(guest->rt);
    guest->stack_start = emscripten_stack_get_base() - emscripten_stack_get_current();
    QTS_RuntimeSetMaxStackSize(guest->rt, 0);
}

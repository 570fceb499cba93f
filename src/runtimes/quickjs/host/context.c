#define _POSIX_C_SOURCE 200809L /* clock_gettime */
#include "context.h"

#include <string.h>
#include <time.h>

#include "microtasks.h"

/* As many as QuickJS can give. */
#define MOST_FRAMES_IN_ERROR 64

static double origin_ms;

double spq_now_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6 - origin_ms;
}

static JSValue performance_now(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc, (void)argv;
    return JS_NewFloat64(ctx, spq_now_ms());
}

static JSValue global_table(JSContext *ctx, JSValueConst global, const char *name, size_t size) {
    JSAtom key = JS_NewAtomLen(ctx, name, size);
    JSValue table = JS_GetProperty(ctx, global, key);
    if (JS_IsUndefined(table)) {
        table = JS_NewObject(ctx);
        JS_SetProperty(ctx, global, key, JS_DupValue(ctx, table));
    }
    JS_FreeAtom(ctx, key);
    return table;
}

void spq_define_function(JSContext *ctx, const char *name, JSCFunction *function, int length) {
    JSValue global = JS_GetGlobalObject(ctx);
    JSValue value = JS_NewCFunction(ctx, function, name, length);
    const char *dot = strchr(name, '.');
    if (dot == NULL) {
        JS_SetPropertyStr(ctx, global, name, value);
    } else {
        JSValue table = global_table(ctx, global, name, (size_t)(dot - name));
        JS_SetPropertyStr(ctx, table, dot + 1, value);
        JS_FreeValue(ctx, table);
    }
    JS_FreeValue(ctx, global);
}

static void adjust_builtins(JSContext *ctx) {
    JSValue global = JS_GetGlobalObject(ctx);
    /* QuickJS's own has a `now` that a script cannot replace. */
    JS_SetPropertyStr(ctx, global, "performance", JS_NewObject(ctx));

    JSValue error_class = JS_GetPropertyStr(ctx, global, "Error");
    JS_SetPropertyStr(ctx, error_class, "stackTraceLimit", JS_NewInt32(ctx, MOST_FRAMES_IN_ERROR));
    JS_FreeValue(ctx, error_class);
    JS_FreeValue(ctx, global);
}

JSContext *spq_open_context(size_t stack_limit) {
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *ctx = runtime != NULL ? JS_NewContext(runtime) : NULL;
    if (ctx == NULL) {
        return NULL;
    }
    JS_SetMaxStackSize(runtime, stack_limit);
    origin_ms = spq_now_ms();

    adjust_builtins(ctx);
    spq_define_function(ctx, "performance.now", performance_now, 0);
    spq_open_console(ctx);
    spq_open_microtasks(ctx);
    spq_open_marks(ctx);
    return ctx;
}

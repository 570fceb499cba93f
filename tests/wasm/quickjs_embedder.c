/* An app that embeds QuickJS and knows nothing of the profiler. Its own code takes 10 ms a call. */
#include <emscripten.h>
#include <string.h>

#include "quickjs.h"

#define CALL_MS 10

void work_clock_advance(double ms);
int embedder_run(const char *source);

static JSClassID widget_class;
static int polls_until_interrupt;

static JSValue paint(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)argc;
    work_clock_advance(CALL_MS);
    return JS_IsFunction(ctx, argv[0]) ? JS_Call(ctx, argv[0], self, 0, NULL) : JS_UNDEFINED;
}

static JSValue paint_with_data(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int magic, JSValue *data) {
    (void)magic, (void)data;
    return paint(ctx, self, argc, argv);
}

static JSValue call_widget(JSContext *ctx, JSValueConst widget, JSValueConst self, int argc,
                           JSValueConst *argv, int flags) {
    (void)widget, (void)flags;
    JSValueConst callback = argc > 0 ? argv[0] : JS_UNDEFINED;
    return paint(ctx, self, 1, &callback);
}

static void finalize_widget(JSRuntime *rt, JSValue widget) {
    (void)rt, (void)widget;
    work_clock_advance(CALL_MS);
}

static JSValue create_widget(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc, (void)argv;
    return JS_NewObjectClass(ctx, (int)widget_class);
}

static JSValue in_other_runtime(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    const char *source = JS_ToCString(ctx, argv[0]);
    int succeeded = embedder_run(source);
    JS_FreeCString(ctx, source);
    return JS_NewBool(ctx, succeeded);
}

/* By QuickJS's own count, less the 8 bytes that it adds for a block. */
static JSValue heap_bytes(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc, (void)argv;
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(JS_GetRuntime(ctx), &usage);
    return JS_NewInt64(ctx, usage.malloc_size);
}

static int poll_interrupt(JSContext *ctx, void *unused) {
    (void)ctx, (void)unused;
    work_clock_advance(CALL_MS);
    return --polls_until_interrupt == 0;
}

static JSValue interrupt_after(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    JS_SetInterruptHandler(JS_GetRuntime(ctx), poll_interrupt, NULL);
    return JS_ToInt32(ctx, &polls_until_interrupt, argv[0]) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("paint", 1, paint),
    JS_CFUNC_DEF("createWidget", 0, create_widget),
    JS_CFUNC_DEF("inOtherRuntime", 1, in_other_runtime),
    JS_CFUNC_DEF("heapBytes", 0, heap_bytes),
    JS_CFUNC_DEF("interruptAfter", 1, interrupt_after),
};

static void define_globals(JSContext *ctx) {
    static const JSClassDef widget = {"Widget", .finalizer = finalize_widget, .call = call_widget};
    JSRuntime *rt = JS_GetRuntime(ctx);
    JS_NewClass(rt, JS_NewClassID(rt, &widget_class), &widget);

    JSValue global = JS_GetGlobalObject(ctx);
    JS_SetPropertyFunctionList(ctx, global, functions, sizeof functions / sizeof functions[0]);
    JS_SetPropertyStr(ctx, global, "paintWithData",
                      JS_NewCFunctionData(ctx, paint_with_data, 1, 0, 0, NULL));
    JS_FreeValue(ctx, global);
}

/* Runs `source`, and then its jobs, in a new runtime. Returns whether it did not throw. */
EMSCRIPTEN_KEEPALIVE int embedder_run(const char *source) {
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = JS_NewContext(rt);
    define_globals(ctx);

    JSValue result = JS_Eval(ctx, source, strlen(source), "app.js", JS_EVAL_TYPE_GLOBAL);
    int succeeded = !JS_IsException(result);
    JS_FreeValue(ctx, result);
    while (JS_IsJobPending(rt)) {
        JSContext *job_context = NULL;
        JS_ExecutePendingJob(rt, &job_context);
    }
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return succeeded;
}

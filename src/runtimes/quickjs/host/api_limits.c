/* Limits, for js/runtimes/quickjs/limiter.ts. */
#include "api.h"
#include "samplepoint/quickjs.h"
#include "engine.h"

EMSCRIPTEN_KEEPALIVE void spq_host_set_limits(double time_ms, double memory_bytes) {
    sp_quickjs_set_limits(JS_GetRuntime(spq_host_context),
                          &(sp_limits){time_ms, (size_t)memory_bytes});
}

EMSCRIPTEN_KEEPALIVE double spq_host_heap_size(void) {
    return sp_quickjs_memory_usage(JS_GetRuntime(spq_host_context));
}

EMSCRIPTEN_KEEPALIVE void spq_host_begin_call(void) {
    sp_quickjs_begin_call(spq_host_context);
}

EMSCRIPTEN_KEEPALIVE sp_limit spq_host_end_call(void) {
    return sp_quickjs_end_call(spq_host_context);
}

EMSCRIPTEN_KEEPALIVE bool spq_host_stop_for_memory(void) {
    spq_stop_for_memory(spq_host_context);
    return false;
}

/* Takes the pending stop, and returns its stack for spq_host_free_text, or null. */
EMSCRIPTEN_KEEPALIVE const char *spq_host_take_stop(void) {
    JSContext *ctx = spq_host_context;
    JSValue error = JS_GetException(ctx);
    JSValue stack = spq_stack_of(error);
    const char *text = JS_IsString(stack) ? JS_ToCString(ctx, stack) : NULL;
    JS_FreeValue(ctx, stack);
    JS_FreeValue(ctx, error);
    return text;
}

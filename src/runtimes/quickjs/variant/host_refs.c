/* The host's objects and functions inside QuickJS. The library knows each by a number, never 0. */
#include "variant.h"

/* In imports.js. A call returns a handle that is ours to free, or null for undefined. */
JSValue *spq_js_call_function(JSContext *ctx, const JSValue *self, int argc, const JSValue *argv,
                              int32_t id);
void spq_js_free_host_ref(JSRuntime *rt, int32_t id);

static JSClassID host_ref_class;

/* 0 if the value is not the host's. */
EMSCRIPTEN_KEEPALIVE int32_t QTS_GetHostRefId(const JSValue *handle) {
    return (int32_t)(intptr_t)JS_GetOpaque(*handle, host_ref_class);
}

static void free_host_ref(JSRuntime *rt, JSValueConst object) {
    spq_js_free_host_ref(rt, QTS_GetHostRefId(&object));
}

bool spq_add_host_ref_class(JSRuntime *rt) {
    static const JSClassDef definition = {"HostRef", .finalizer = free_host_ref};
    return JS_NewClass(rt, JS_NewClassID(rt, &host_ref_class), &definition) == 0;
}

static JSValue new_host_ref(JSContext *ctx, int32_t id) {
    JSValue object = JS_NewObjectClass(ctx, host_ref_class);
    if (JS_IsException(object)) {
        spq_js_free_host_ref(JS_GetRuntime(ctx), id);
    } else {
        JS_SetOpaque(object, (void *)(intptr_t)id);
    }
    return object;
}

EMSCRIPTEN_KEEPALIVE JSValue *QTS_NewHostRef(JSContext *ctx, int32_t id) {
    return spq_new_handle(ctx, new_host_ref(ctx, id));
}

/* ---- Functions ---- */

static JSValue call_host(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                         JSValueConst *host_ref) {
    (void)magic;
    /* The host's frames take no C stack, and so would not count towards QuickJS's limit. */
    char room_for_host[1024];
    __asm__ volatile("" : : "r"(room_for_host));

    JSContext *known = spq_context_known_to_host(ctx);
    if (known == NULL) {
        return JS_ThrowTypeError(ctx, "the host has disposed of every context");
    }
    /* The function may overflow the host's stack in a call of its own, and so never leave that. */
    spq_entry entry = spq_current_entry();
    JSValue *handle = spq_js_call_function(known, &self, argc, argv, QTS_GetHostRefId(host_ref));
    spq_return_to(&entry);
    if (handle == NULL) {
        return JS_UNDEFINED;
    }
    if (spq_handle_has_failed(ctx, handle)) {
        return JS_EXCEPTION;
    }
    return spq_take_from_handle(handle);
}

EMSCRIPTEN_KEEPALIVE JSValue *QTS_NewFunction(JSContext *ctx, const char *name, int length,
                                              bool is_constructor, int32_t id) {
    JSValue host_ref = new_host_ref(ctx, id);
    if (JS_IsException(host_ref)) {
        return spq_new_handle(ctx, host_ref);
    }
    JSValue function = JS_NewCFunctionData2(ctx, call_host, name, length, 0, 1, &host_ref);
    JS_FreeValue(ctx, host_ref);
    JS_SetConstructorBit(ctx, function, is_constructor);
    return spq_new_handle(ctx, function);
}

EMSCRIPTEN_KEEPALIVE const JSValue *QTS_ArgvGetJSValueConstPointer(const JSValue *argv, int index) {
    return &argv[index];
}

/* For an exception that has escaped one of the library's callbacks. */
EMSCRIPTEN_KEEPALIVE JSValue *spq_throw_for_host(JSContext *ctx, const char *message) {
    return spq_new_handle(ctx, JS_ThrowTypeError(ctx, "%s", message));
}

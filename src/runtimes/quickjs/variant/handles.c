/* Handles, and the values that need no conversion of text. */
#include "guest.h"

#include <stdlib.h>

typedef struct listed_handle {
    JSValue value; /* first, as its address is the handle */
    struct list_head link;
} listed_handle;

/* All exceptions share it, since the library does not free every one, and it needs no room. */
static JSValue failure = JS_EXCEPTION;

JSValue *spq_new_handle(JSContext *ctx, JSValue value) {
    sp_js_crosses(0);
    if (JS_IsException(value)) {
        return &failure;
    }
    listed_handle *handle = malloc(sizeof *handle);
    if (handle == NULL) {
        JS_FreeValue(ctx, value);
        JS_ThrowOutOfMemory(ctx);
        return &failure;
    }
    handle->value = value;
    list_add_tail(&handle->link, &spq_guest_of(JS_GetRuntime(ctx))->handles);
    return &handle->value;
}

JSValue spq_take_from_handle(JSValue *handle) {
    JSValue value = *handle;
    list_del(&((listed_handle *)handle)->link);
    free(handle);
    return value;
}

void spq_list_handles(JSRuntime *rt, void (*add)(JSValueConst value)) {
    struct list_head *link = NULL;
    list_for_each(link, &spq_guest_of(rt)->handles) {
        add(list_entry(link, listed_handle, link)->value);
    }
}

void spq_free_listed_handles(spq_guest *guest) {
    struct list_head *link = NULL;
    struct list_head *next = NULL;
    list_for_each_safe(link, next, &guest->handles) {
        free(list_entry(link, listed_handle, link));
    }
}

bool spq_handle_has_failed(JSContext *ctx, const JSValue *handle) {
    if (JS_IsException(*handle) && !JS_HasException(ctx)) {
        JS_ThrowTypeError(ctx, "the handle is that of an operation that failed");
    }
    return JS_IsException(*handle);
}

void spq_drop_exception(JSContext *ctx) {
    JS_FreeValue(ctx, JS_GetException(ctx));
}

EMSCRIPTEN_KEEPALIVE void QTS_FreeValuePointerRuntime(JSRuntime *rt, JSValue *handle) {
    sp_js_crosses(0);
    if (handle != NULL && handle != &failure) {
        JS_FreeValueRT(rt, spq_take_from_handle(handle));
    }
}

EMSCRIPTEN_KEEPALIVE void QTS_FreeValuePointer(JSContext *ctx, JSValue *handle) {
    QTS_FreeValuePointerRuntime(JS_GetRuntime(ctx), handle);
}

EMSCRIPTEN_KEEPALIVE JSValue *QTS_DupValuePointer(JSContext *ctx, const JSValue *handle) {
    return spq_new_handle(ctx, JS_DupValue(ctx, *handle));
}

/* ---- Constants, which all runtimes share ---- */

EMSCRIPTEN_KEEPALIVE const JSValue *QTS_GetUndefined(void) {
    static const JSValue value = JS_UNDEFINED;
    return &value;
}

EMSCRIPTEN_KEEPALIVE const JSValue *QTS_GetNull(void) {
    static const JSValue value = JS_NULL;
    return &value;
}

EMSCRIPTEN_KEEPALIVE const JSValue *QTS_GetFalse(void) {
    static const JSValue value = JS_FALSE;
    return &value;
}

EMSCRIPTEN_KEEPALIVE const JSValue *QTS_GetTrue(void) {
    static const JSValue value = JS_TRUE;
    return &value;
}

/* ---- Numbers ---- */

EMSCRIPTEN_KEEPALIVE JSValue *QTS_NewFloat64(JSContext *ctx, double number) {
    return spq_new_handle(ctx, JS_NewNumber(ctx, number));
}

/* NaN for what cannot be a number. */
EMSCRIPTEN_KEEPALIVE double QTS_GetFloat64(JSContext *ctx, const JSValue *handle) {
    SPQ_ENTERS(JS_GetRuntime(ctx));
    double number = 0;
    if (JS_ToFloat64(ctx, &number, *handle) < 0) {
        spq_drop_exception(ctx);
        return NAN;
    }
    return number;
}

/* ---- Errors ---- */

EMSCRIPTEN_KEEPALIVE JSValue *QTS_NewError(JSContext *ctx) {
    SPQ_ENTERS(JS_GetRuntime(ctx)); /* Error.prepareStackTrace may be the script's */
    return spq_new_handle(ctx, JS_NewError(ctx));
}

EMSCRIPTEN_KEEPALIVE const JSValue *QTS_Throw(JSContext *ctx, const JSValue *error) {
    if (!spq_handle_has_failed(ctx, error)) {
        JS_Throw(ctx, JS_DupValue(ctx, *error));
    }
    return &failure;
}

/* The error, or null if the handle holds a value. */
EMSCRIPTEN_KEEPALIVE JSValue *QTS_ResolveException(JSContext *ctx, const JSValue *handle) {
    return spq_handle_has_failed(ctx, handle) ? spq_new_handle(ctx, JS_GetException(ctx)) : NULL;
}

/* ---- Promises ---- */

/* `settlers` gets the handles of resolve and reject. */
EMSCRIPTEN_KEEPALIVE JSValue *QTS_NewPromiseCapability(JSContext *ctx, JSValue *settlers[2]) {
    SPQ_ENTERS(JS_GetRuntime(ctx));
    JSValue functions[2];
    JSValue promise = JS_NewPromiseCapability(ctx, functions);
    for (int index = 0; index < 2; index++) {
        settlers[index] = spq_new_handle(ctx, JS_IsException(promise) ? promise : functions[index]);
    }
    return spq_new_handle(ctx, promise);
}

EMSCRIPTEN_KEEPALIVE int QTS_PromiseState(JSContext *ctx, const JSValue *promise) {
    return JS_PromiseState(ctx, *promise);
}

EMSCRIPTEN_KEEPALIVE JSValue *QTS_PromiseResult(JSContext *ctx, const JSValue *promise) {
    return spq_new_handle(ctx, JS_PromiseResult(ctx, *promise));
}

/* ---- Comparing ---- */

enum {
    STRICTLY_EQUAL,
    SAME_VALUE,
    SAME_VALUE_ZERO
};

EMSCRIPTEN_KEEPALIVE int QTS_IsEqual(JSContext *ctx, const JSValue *left, const JSValue *right,
                                     int comparison) {
    switch (comparison) {
    case SAME_VALUE:
        return JS_IsSameValue(ctx, *left, *right);
    case SAME_VALUE_ZERO:
        return JS_IsSameValueZero(ctx, *left, *right);
    default:
        return JS_IsStrictEqual(ctx, *left, *right);
    }
}

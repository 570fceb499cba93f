/* Properties, globals and calls. */
#include <stdlib.h>

#include "api.h"
#include "engine.h"

/* JS_ATOM_NULL stands for an exception. */
static JSAtom pop_key(void) {
    JSValue value = spq_pop();
    JSAtom key = JS_ValueToAtom(spq_host_context, value);
    JS_FreeValue(spq_host_context, value);
    return key;
}

/* Stands for the global scope in place of an object's slot. Mirrored in
 * js/runtimes/quickjs/exports.ts. */
#define GLOBALS (-1)

/* Replaces a key with the value that it has in `object`. */
EMSCRIPTEN_KEEPALIVE bool spq_host_get(int object) {
    JSContext *ctx = spq_host_context;
    JSAtom key = pop_key();
    bool is_done = key != JS_ATOM_NULL &&
                   spq_push(object == GLOBALS ? spq_get_global(ctx, key)
                                              : JS_GetProperty(ctx, spq_slot(object), key));
    JS_FreeAtom(ctx, key);
    return is_done;
}

/* Pops a key and a value. An object gets a property of its own, even if the key is __proto__. */
EMSCRIPTEN_KEEPALIVE bool spq_host_set(int object) {
    JSContext *ctx = spq_host_context;
    JSValue value = spq_pop();
    JSAtom key = pop_key();
    if (key == JS_ATOM_NULL) {
        JS_FreeValue(ctx, value);
        return false;
    }
    int status = object == GLOBALS
                     ? spq_set_global(ctx, key, value)
                     : JS_DefinePropertyValue(ctx, spq_slot(object), key, value, JS_PROP_C_W_E);
    JS_FreeAtom(ctx, key);
    return status >= 0;
}

/* Pops a key. */
EMSCRIPTEN_KEEPALIVE bool spq_host_delete(int object) {
    JSContext *ctx = spq_host_context;
    JSAtom key = pop_key();
    bool is_done = key != JS_ATOM_NULL && JS_DeleteProperty(ctx, spq_slot(object), key, 0) >= 0;
    JS_FreeAtom(ctx, key);
    return is_done;
}

/* Pushes each key that Object.keys would list. */
EMSCRIPTEN_KEEPALIVE bool spq_host_push_keys(int object) {
    JSContext *ctx = spq_host_context;
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    bool is_done = JS_GetOwnPropertyNames(ctx, &keys, &count, spq_slot(object),
                                          JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) >= 0;
    for (uint32_t index = 0; index < count; index++) {
        is_done = is_done && spq_push(JS_AtomToString(ctx, keys[index].atom));
        JS_FreeAtom(ctx, keys[index].atom);
    }
    js_free(ctx, keys);
    return is_done;
}

/* A quick way to know that most objects inherit no methods of the script's. */
EMSCRIPTEN_KEEPALIVE bool spq_host_has_standard_prototype(int object) {
    JSContext *ctx = spq_host_context;
    if (JS_IsProxy(spq_slot(object))) {
        return false;
    }
    JSValue prototype = JS_GetPrototype(ctx, spq_slot(object));
    JSValue standard = JS_GetClassProto(ctx, JS_GetClassID(spq_slot(object)));
    bool is_standard = JS_IsSameValue(ctx, prototype, standard);
    JS_FreeValue(ctx, prototype);
    JS_FreeValue(ctx, standard);
    return is_standard;
}

EMSCRIPTEN_KEEPALIVE bool spq_host_push_prototype(int object) {
    return spq_push(JS_GetPrototype(spq_host_context, spq_slot(object)));
}

/* Replaces `count` arguments with the result. */
EMSCRIPTEN_KEEPALIVE bool spq_host_call(int function, int receiver, int count, bool is_new) {
    JSContext *ctx = spq_host_context;
    int first = spq_host_size() - count;
    /* A copy, since the slots may move during the call. */
    JSValue *arguments = malloc(((size_t)count + 1) * sizeof *arguments);
    if (arguments == NULL) {
        return spq_push(JS_ThrowOutOfMemory(ctx));
    }
    for (int index = 0; index < count; index++) {
        arguments[index] = spq_slot(first + index);
    }
    JSValue result = is_new
                         ? JS_CallConstructor(ctx, spq_slot(function), count, arguments)
                         : JS_Call(ctx, spq_slot(function), spq_slot(receiver), count, arguments);
    free(arguments);
    spq_host_truncate(first);
    return spq_push(result);
}

/* Pops a value, and makes it the pending exception. */
EMSCRIPTEN_KEEPALIVE void spq_host_throw(void) {
    JS_Throw(spq_host_context, spq_pop());
}

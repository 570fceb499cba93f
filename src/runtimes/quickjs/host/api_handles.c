/* The host's functions and objects inside QuickJS. Each holds a handle, a number above 0. */
#include "api.h"
#include "samplepoint/quickjs.h"

/* In imports.js. A call finds its arguments from the slot `first` on, and pushes its result. */
bool spq_js_call(int handle, int first);
bool spq_js_operate(int trap, int handle, int first);
void spq_js_retain(int handle);
void spq_js_release(int handle);

/*
 * A handle that a dead cycle holds waits for the collector, which is paced by QuickJS's heap. There
 * a handle takes a hundred bytes whatever it keeps alive in the host, so each counts as this much.
 */
#define BYTES_PER_HANDLE 4096
#define FEWEST_HANDLES_TO_COLLECT 64
/* However large the heap, beside as many again as outlived the last collection. */
#define MOST_HANDLES_TO_COLLECT 2048

static int held_count;
static int lowest_held_count; /* since the last collection that they started */

static JSClassID function_class;
static JSClassID object_class;
/* A live object is a proxy, since only that can pass for an array. Its handler has the handle. */
static JSClassID handler_class;

/* Mirrored by `Trap` in js/runtimes/quickjs/exports.ts. */
static const char *const trap_names[] = {"live.get",
                                         "live.set",
                                         "live.has",
                                         "live.deleteProperty",
                                         "live.ownKeys",
                                         "live.getOwnPropertyDescriptor",
                                         "live.defineProperty",
                                         "live.setPrototypeOf",
                                         "live.preventExtensions",
                                         "live.construct"};
#define NO_TRAP (-1)

/* The object of each handle, or null. It is not a reference: the finalizer takes it out. */
static void **objects;
static int object_capacity;

static int handle_of(JSValueConst value) {
    JSClassID class_id = JS_GetClassID(value);
    bool is_ours =
        class_id == function_class || class_id == object_class || class_id == handler_class;
    return is_ours ? (int)(intptr_t)JS_GetOpaque(value, class_id) : 0;
}

/* The handle of the value in a slot, or 0 if it is not the host's. */
EMSCRIPTEN_KEEPALIVE int spq_host_handle_at(int index) {
    JSContext *ctx = spq_host_context;
    if (!JS_IsProxy(spq_slot(index))) {
        return handle_of(spq_slot(index));
    }
    JSValue handler = JS_GetProxyHandler(ctx, spq_slot(index));
    int handle = handle_of(handler);
    JS_FreeValue(ctx, JS_IsException(handler) ? JS_GetException(ctx) : handler); /* if revoked */
    return handle;
}

static void release(JSRuntime *runtime, JSValue object) {
    (void)runtime;
    int handle = handle_of(object);
    objects[handle] = NULL;
    held_count--;
    lowest_held_count = held_count < lowest_held_count ? held_count : lowest_held_count;
    spq_js_release(handle);
}

static JSValue ask_host(JSContext *ctx, JSValueConst holder, int argc, JSValueConst *argv,
                        int trap) {
    /* The host's frames take no C stack, and so would not count towards QuickJS's limit. */
    char room_for_host[1024];
    __asm__ volatile("" : : "r"(room_for_host));

    int first = spq_host_size();
    bool is_done = true;
    for (int index = 0; index < argc && is_done; index++) {
        is_done = spq_push(JS_DupValue(ctx, argv[index]));
    }
    int handle = handle_of(holder);
    is_done = is_done &&
              (trap == NO_TRAP ? spq_js_call(handle, first) : spq_js_operate(trap, handle, first));
    JSValue result = is_done ? spq_pop() : JS_EXCEPTION;
    spq_host_truncate(first);
    return result;
}

static JSValue call_host(JSContext *ctx, JSValueConst function, JSValueConst self, int argc,
                         JSValueConst *argv, int flags) {
    (void)self, (void)flags;
    return ask_host(ctx, function, argc, argv, NO_TRAP);
}

/* The class's objects get the same prototype as `model`. */
static void add_class(JSContext *ctx, JSClassID *id, const JSClassDef *definition, JSValue model) {
    JS_NewClass(JS_GetRuntime(ctx), JS_NewClassID(JS_GetRuntime(ctx), id), definition);
    JS_SetClassProto(ctx, *id, JS_GetPrototype(ctx, model));
    JS_FreeValue(ctx, model);
}

/* A script can come by a trap through a stack trace, but never by a handler. */
static JSValue call_trap(JSContext *ctx, JSValueConst handler, int argc, JSValueConst *argv,
                         int trap) {
    return JS_GetClassID(handler) == handler_class ? ask_host(ctx, handler, argc, argv, trap)
                                                   : JS_ThrowTypeError(ctx, "not a live object");
}

/* They inherit nothing, or a script could add a trap to Object.prototype and get the handler. */
static JSValue new_traps(JSContext *ctx) {
    JSValue traps = JS_NewObjectProto(ctx, JS_NULL);
    for (int trap = 0; trap < (int)(sizeof trap_names / sizeof trap_names[0]); trap++) {
        const char *name = trap_names[trap];
        JSValue function =
            JS_NewCFunctionMagic(ctx, call_trap, name, 0, JS_CFUNC_generic_magic, trap);
        JS_SetPropertyStr(ctx, traps, strchr(name, '.') + 1, function);
    }
    return traps;
}

void spq_open_handles(JSContext *ctx) {
    static const JSClassDef function = {"HostFunction", .finalizer = release, .call = call_host};
    static const JSClassDef object = {"HostObject", .finalizer = release};
    static const JSClassDef handler = {"LiveHandler", .finalizer = release};
    JS_NewClass(JS_GetRuntime(ctx), JS_NewClassID(JS_GetRuntime(ctx), &handler_class), &handler);
    JS_SetClassProto(ctx, handler_class, new_traps(ctx));
    add_class(ctx, &function_class, &function, JS_NewCFunction(ctx, NULL, "", 0));
    add_class(ctx, &object_class, &object, JS_NewObject(ctx));
}

static bool make_room_for(JSContext *ctx, int handle) {
    if (handle < object_capacity) {
        return true;
    }
    int capacity = 2 * handle;
    void **grown = js_realloc(ctx, objects, (size_t)capacity * sizeof *objects);
    if (grown == NULL) {
        return false;
    }
    memset(grown + object_capacity, 0, (size_t)(capacity - object_capacity) * sizeof *objects);
    objects = grown;
    object_capacity = capacity;
    return true;
}

static void collect_if_many_are_new(JSRuntime *runtime) {
    size_t added = (size_t)(held_count - lowest_held_count);
    size_t worth_heap = sp_quickjs_memory_usage(runtime) / BYTES_PER_HANDLE;
    if (added >= FEWEST_HANDLES_TO_COLLECT + worth_heap ||
        added >= MOST_HANDLES_TO_COLLECT + (size_t)lowest_held_count) {
        JS_RunGC(runtime);
        lowest_held_count = held_count;
    }
}

static JSClassID class_for(JSValueConst model) {
    if (JS_IsString(model)) {
        return function_class;
    }
    return JS_IsObject(model) ? handler_class : object_class;
}

static JSValue new_object(JSContext *ctx, int handle, JSValueConst model) {
    if (!make_room_for(ctx, handle)) {
        return JS_EXCEPTION;
    }
    collect_if_many_are_new(JS_GetRuntime(ctx));
    JSValue object = JS_NewObjectClass(ctx, class_for(model));
    if (JS_IsException(object)) {
        return object;
    }
    JS_SetOpaque(object, (void *)(intptr_t)handle);
    held_count++;
    spq_js_retain(handle);
    if (JS_IsString(model)) {
        JS_DefinePropertyValueStr(ctx, object, "name", JS_DupValue(ctx, model),
                                  JS_PROP_CONFIGURABLE);
    } else if (JS_IsObject(model)) {
        JSValue handler = object;
        object = JS_NewProxy(ctx, model, handler);
        JS_FreeValue(ctx, handler);
    }
    objects[handle] = JS_IsException(object) ? NULL : JS_VALUE_GET_PTR(object);
    return object;
}

/*
 * Replaces a name with a function of that name, a target with a live object, or undefined with an
 * opaque one.
 */
EMSCRIPTEN_KEEPALIVE bool spq_host_push_new_handle(int handle) {
    JSValue model = spq_pop();
    JSValue object = new_object(spq_host_context, handle, model);
    JS_FreeValue(spq_host_context, model);
    return spq_push(object);
}

/* The target for a live class. It is no function, whose methods the class would seem to have. */
EMSCRIPTEN_KEEPALIVE bool spq_host_push_constructible(void) {
    JSValue target = JS_NewObject(spq_host_context);
    JS_SetConstructorBit(spq_host_context, target, true);
    return spq_push(target);
}

EMSCRIPTEN_KEEPALIVE bool spq_host_knows_handle(int handle) {
    return handle < object_capacity && objects[handle] != NULL;
}

EMSCRIPTEN_KEEPALIVE bool spq_host_push_known_handle(int handle) {
    return spq_push(JS_DupValue(spq_host_context, JS_MKPTR(JS_TAG_OBJECT, objects[handle])));
}

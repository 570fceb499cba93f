/* The host's functions and objects inside QuickJS. Each holds a handle, a number above 0. */
#include "api.h"
#include "samplepoint/quickjs.h"

/* In imports.js. A call finds its arguments from the slot `first` on, and pushes its result. */
bool spq_js_call(int handle, int first);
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

/* The object of each handle, or null. It is not a reference: the finalizer takes it out. */
static void **objects;
static int object_capacity;

static int handle_of(JSValueConst value) {
    JSClassID class_id = JS_GetClassID(value);
    bool is_ours = class_id == function_class || class_id == object_class;
    return is_ours ? (int)(intptr_t)JS_GetOpaque(value, class_id) : 0;
}

/* The handle of the value in a slot, or 0 if it is not the host's. */
EMSCRIPTEN_KEEPALIVE int spq_host_handle_at(int index) {
    return handle_of(spq_slot(index));
}

static void release(JSRuntime *runtime, JSValue object) {
    (void)runtime;
    int handle = handle_of(object);
    objects[handle] = NULL;
    held_count--;
    lowest_held_count = held_count < lowest_held_count ? held_count : lowest_held_count;
    spq_js_release(handle);
}

static JSValue call_host(JSContext *ctx, JSValueConst function, JSValueConst self, int argc,
                         JSValueConst *argv, int flags) {
    (void)self, (void)flags;
    /* The host's frames take no C stack, and so would not count towards QuickJS's limit. */
    char room_for_host[1024];
    __asm__ volatile("" : : "r"(room_for_host));

    int first = spq_host_size();
    bool is_done = true;
    for (int index = 0; index < argc && is_done; index++) {
        is_done = spq_push(JS_DupValue(ctx, argv[index]));
    }
    JSValue result = is_done && spq_js_call(handle_of(function), first) ? spq_pop() : JS_EXCEPTION;
    spq_host_truncate(first);
    return result;
}

/* The class's objects get the same prototype as `model`. */
static void add_class(JSContext *ctx, JSClassID *id, const JSClassDef *definition, JSValue model) {
    JS_NewClass(JS_GetRuntime(ctx), JS_NewClassID(JS_GetRuntime(ctx), id), definition);
    JS_SetClassProto(ctx, *id, JS_GetPrototype(ctx, model));
    JS_FreeValue(ctx, model);
}

void spq_open_handles(JSContext *ctx) {
    static const JSClassDef function = {"HostFunction", .finalizer = release, .call = call_host};
    static const JSClassDef object = {"HostObject", .finalizer = release};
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

static JSValue object_for(JSContext *ctx, int handle, JSValueConst name) {
    if (!make_room_for(ctx, handle)) {
        return JS_EXCEPTION;
    }
    if (objects[handle] != NULL) {
        return JS_DupValue(ctx, JS_MKPTR(JS_TAG_OBJECT, objects[handle]));
    }
    collect_if_many_are_new(JS_GetRuntime(ctx));
    bool is_function = JS_IsString(name);
    JSValue object = JS_NewObjectClass(ctx, (int)(is_function ? function_class : object_class));
    if (JS_IsException(object)) {
        return object;
    }
    JS_SetOpaque(object, (void *)(intptr_t)handle);
    objects[handle] = JS_VALUE_GET_PTR(object);
    held_count++;
    spq_js_retain(handle);
    if (is_function) {
        JS_DefinePropertyValueStr(ctx, object, "name", JS_DupValue(ctx, name),
                                  JS_PROP_CONFIGURABLE);
    }
    return object;
}

/* Replaces a name with a function of that name, or undefined with an opaque object. */
EMSCRIPTEN_KEEPALIVE bool spq_host_push_handle(int handle) {
    JSValue name = spq_pop();
    JSValue object = object_for(spq_host_context, handle, name);
    JS_FreeValue(spq_host_context, name);
    return spq_push(object);
}

/* Opening QuickJS, and running scripts, modules and jobs in it. */
#include "api.h"
#include "context.h"
#include "engine.h"
#include "microtasks.h"
#include "samplepoint/private/marshal.h"
#include "source.h"

JSContext *spq_host_context;

/* What `import` can load, by name: a source, or an object of exports. */
static JSValue modules;

/* A source is a string, or an ArrayBuffer with a zero byte after it. Null means an exception. */
static const char *open_source(JSContext *ctx, JSValueConst source, size_t *size) {
    if (JS_IsString(source)) {
        return JS_ToCStringLen(ctx, size, source);
    }
    const char *bytes = (const char *)JS_GetArrayBuffer(ctx, size, source);
    --*size;
    return bytes;
}

static void close_source(JSContext *ctx, JSValueConst source, const char *text) {
    if (JS_IsString(source)) {
        JS_FreeCString(ctx, text);
    }
}

/* ---- Modules ---- */

/* No script can see the import.meta of such a module, so it is where the exports wait. */
#define EXPORTS "exports"

/* Declares the keys of `exports`, or gives them their values. Returns -1 after an exception. */
static int export_all(JSContext *ctx, JSModuleDef *module, JSValueConst exports, bool has_values) {
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    int status = JS_GetOwnPropertyNames(ctx, &keys, &count, exports, JS_GPN_STRING_MASK);
    for (uint32_t index = 0; index < count; index++) {
        const char *name = JS_AtomToCString(ctx, keys[index].atom);
        if (name == NULL) {
            status = -1;
        } else if (has_values) {
            JSValue value = JS_GetProperty(ctx, exports, keys[index].atom);
            status |= JS_SetModuleExport(ctx, module, name, value);
        } else {
            status |= JS_AddModuleExport(ctx, module, name);
        }
        JS_FreeCString(ctx, name);
        JS_FreeAtom(ctx, keys[index].atom);
    }
    js_free(ctx, keys);
    return status;
}

static int evaluate_host_module(JSContext *ctx, JSModuleDef *module) {
    JSValue meta = JS_GetImportMeta(ctx, module);
    JSValue exports = JS_GetPropertyStr(ctx, meta, EXPORTS);
    int status = export_all(ctx, module, exports, true);
    JS_FreeValue(ctx, exports);
    JS_FreeValue(ctx, meta);
    return status;
}

static JSModuleDef *new_host_module(JSContext *ctx, const char *name, JSValueConst exports) {
    JSModuleDef *module = JS_NewCModule(ctx, name, evaluate_host_module);
    if (module == NULL || export_all(ctx, module, exports, false) < 0) {
        return NULL;
    }
    JSValue meta = JS_GetImportMeta(ctx, module);
    int status = JS_SetPropertyStr(ctx, meta, EXPORTS, JS_DupValue(ctx, exports));
    JS_FreeValue(ctx, meta);
    return status < 0 ? NULL : module;
}

static JSModuleDef *load_module(JSContext *ctx, const char *name, void *unused) {
    (void)unused;
    JSModuleDef *module = NULL;
    JSValue definition = JS_GetPropertyStr(ctx, modules, name);
    if (JS_IsString(definition) || JS_IsArrayBuffer(definition)) {
        size_t size = 0;
        const char *source = open_source(ctx, definition, &size);
        module = source != NULL ? spq_compile_import(ctx, source, size, name) : NULL;
        close_source(ctx, definition, source);
    } else if (JS_IsObject(definition)) {
        module = new_host_module(ctx, name, definition);
    } else {
        JS_ThrowReferenceError(ctx, "cannot import %s: no such module has been added", name);
    }
    JS_FreeValue(ctx, definition);
    return module;
}

EMSCRIPTEN_KEEPALIVE bool spq_host_add_module(int name_index, int definition) {
    JSContext *ctx = spq_host_context;
    const char *spelling = JS_ToCString(ctx, spq_slot(name_index));
    char *name = spelling != NULL ? spq_module_name(ctx, "", spelling) : NULL;
    bool is_done = name != NULL && JS_SetPropertyStr(ctx, modules, name,
                                                     JS_DupValue(ctx, spq_slot(definition))) >= 0;
    js_free(ctx, name);
    JS_FreeCString(ctx, spelling);
    return is_done;
}

/* ---- Running ---- */

EMSCRIPTEN_KEEPALIVE bool spq_host_open(void) {
    JSContext *ctx = spq_open_context(spq_open_stack());
    if (ctx == NULL) {
        return false;
    }
    spq_host_context = ctx;
    modules = JS_NewObjectProto(ctx, JS_NULL);
    spq_set_loader(ctx, load_module);
    spq_open_handles(ctx);
    return true;
}

/* Pushes the result of a script, or the promise of a module and then its exports. */
EMSCRIPTEN_KEEPALIVE bool spq_host_run(int source_index, int name_index) {
    JSContext *ctx = spq_host_context;
    size_t size = 0;
    const char *source = open_source(ctx, spq_slot(source_index), &size);
    const char *name = JS_ToCString(ctx, spq_slot(name_index));
    JSValue program =
        source != NULL && name != NULL ? spq_compile(ctx, source, size, name) : JS_EXCEPTION;
    close_source(ctx, spq_slot(source_index), source);
    JS_FreeCString(ctx, name);

    if (JS_IsException(program) || !spq_push(JS_EvalFunction(ctx, program))) {
        return false;
    }
    return JS_VALUE_GET_TAG(program) != JS_TAG_MODULE ||
           spq_push(JS_GetModuleNamespace(ctx, JS_VALUE_GET_PTR(program)));
}

EMSCRIPTEN_KEEPALIVE void spq_host_run_jobs(void) {
    while (!spq_run_jobs(spq_host_context)) {
        /* One has thrown, and the others still have to run. */
    }
}

EMSCRIPTEN_KEEPALIVE void spq_host_report_rejections(void) {
    spq_report_rejections(spq_host_context);
}

/* ---- Promises ---- */

/* Pushes a promise, its resolve and its reject. */
EMSCRIPTEN_KEEPALIVE bool spq_host_push_promise(void) {
    JSContext *ctx = spq_host_context;
    JSValue settlers[2] = {JS_UNDEFINED, JS_UNDEFINED};
    bool is_done = spq_push(JS_NewPromiseCapability(ctx, settlers));
    for (int index = 0; index < 2; index++) {
        is_done = is_done && spq_push(JS_DupValue(ctx, settlers[index]));
        JS_FreeValue(ctx, settlers[index]);
    }
    return is_done;
}

#ifdef SAMPLEPOINT_PERF
EMSCRIPTEN_KEEPALIVE bool spq_host_marshal_for_resolver(int index) {
    if (!sp_js_marshal_begin()) {
        return false;
    }
    sp_lmf recipient = spq_set_recipient(JS_GetRuntime(spq_host_context), spq_slot(index));
    spi_marshal_add_recipient(recipient.runtime, recipient.thread, recipient.frame);
    return true;
}
#endif

/* Throws the reason of a promise that has been rejected. */
EMSCRIPTEN_KEEPALIVE bool spq_host_check_promise(int index) {
    return !spq_throw_if_rejected(spq_host_context, spq_slot(index));
}

EMSCRIPTEN_KEEPALIVE bool spq_host_is_pending(int index) {
    return JS_PromiseState(spq_host_context, spq_slot(index)) == JS_PROMISE_PENDING;
}

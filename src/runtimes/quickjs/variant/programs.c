/* Calling functions, running scripts and modules, and loading what they import. */
#include "variant.h"

#include <ctype.h>

#include "cutils.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define ARGUMENTS_ON_STACK 8

/* In imports.js. Each returns a text that is ours to free, or null after an exception. */
char *spq_js_load_module(JSRuntime *rt, JSContext *ctx, const char *name);
char *spq_js_normalize_module(JSRuntime *rt, JSContext *ctx, const char *importer,
                              const char *name);

/* ---- Calls ---- */

EMSCRIPTEN_KEEPALIVE JSValue *QTS_Call(JSContext *ctx, const JSValue *function, const JSValue *self,
                                       int argc, const JSValue *const *handles) {
    SPQ_ENTERS_TO_RUN(JS_GetRuntime(ctx));
    JSValue few[ARGUMENTS_ON_STACK];
    JSValue *argv = argc <= ARGUMENTS_ON_STACK ? few : js_malloc(ctx, argc * sizeof *argv);
    bool has_failed =
        argv == NULL || spq_handle_has_failed(ctx, function) || spq_handle_has_failed(ctx, self);
    for (int index = 0; index < argc && !has_failed; index++) {
        argv[index] = *handles[index];
        has_failed = spq_handle_has_failed(ctx, handles[index]);
    }
    JSValue result = has_failed ? JS_EXCEPTION : JS_Call(ctx, *function, *self, argc, argv);
    if (argv != few) {
        js_free(ctx, argv);
    }
    return spq_new_handle(ctx, result);
}

/* ---- Telling a module from a script ---- */

/* Passes over spaces and comments. */
static const char *next_token(const char *text) {
    for (;;) {
        text += strspn(text, " \t\n\v\f\r");
        if (js__strstart(text, "//", NULL) || js__strstart(text, "#!", NULL)) {
            text += strcspn(text, "\r\n");
        } else if (js__strstart(text, "/*", &text)) {
            const char *end = strstr(text, "*/");
            text = end != NULL ? end + 2 : "";
        } else {
            return text;
        }
    }
}

static bool starts_with_word(const char *text, const char *word, const char **rest) {
    if (!js__strstart(text, word, rest)) {
        return false;
    }
    uint8_t next = (uint8_t) * *rest;
    return !isalnum(next) && next != '_' && next != '$' && next != '\\' && next < 0x80;
}

/* The rule of the library's own variants, on which apps rely: the first statement decides. */
static bool is_module(const char *source) {
    const char *first = next_token(source);
    const char *rest = NULL;
    if (starts_with_word(first, "import", &rest)) {
        return *next_token(rest) != '(' && *next_token(rest) != '.';
    }
    return starts_with_word(first, "export", &rest);
}

/* ---- Running ---- */

/* QuickJS takes the mark for a space, but then misses a #! line. */
static const char *after_mark(const char *source) {
    js__strstart(source, BYTE_ORDER_MARK, &source);
    return source;
}

static JSValue evaluate(JSContext *ctx, const char *source, size_t size, const char *name,
                        int flags) {
    const char *start = after_mark(source);
    return JS_Eval(ctx, start, size - (size_t)(start - source), name, flags);
}

static JSValue give_exports(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                            int magic, JSValueConst *exports) {
    (void)self, (void)argc, (void)argv, (void)magic;
    return JS_DupValue(ctx, *exports);
}

static JSValue promise_exports(JSContext *ctx, JSValueConst evaluation, JSValueConst exports) {
    JSValue give = JS_NewCFunctionData2(ctx, give_exports, "<exports>", 0, 0, 1, &exports);
    JSValue then = JS_IsException(give) ? give : JS_GetPropertyStr(ctx, evaluation, "then");
    JSValue promise = JS_IsException(then) ? then : JS_Call(ctx, then, evaluation, 1, &give);
    JS_FreeValue(ctx, then);
    JS_FreeValue(ctx, give);
    return promise;
}

/* Takes over `module`. Gives its exports, or if it is waiting for something, a promise of them. */
static JSValue run_module(JSContext *ctx, JSValue module) {
    JSValue evaluation = JS_EvalFunction(ctx, module);
    if (JS_IsException(evaluation)) {
        return evaluation;
    }
    JSPromiseStateEnum state = JS_PromiseState(ctx, evaluation);
    JSValue result = state == JS_PROMISE_REJECTED
                         ? JS_Throw(ctx, JS_PromiseResult(ctx, evaluation))
                         : JS_GetModuleNamespace(ctx, JS_VALUE_GET_PTR(module));
    if (state == JS_PROMISE_PENDING && !JS_IsException(result)) {
        JSValue exports = result;
        result = promise_exports(ctx, evaluation, exports);
        JS_FreeValue(ctx, exports);
    }
    JS_FreeValue(ctx, evaluation);
    return result;
}

EMSCRIPTEN_KEEPALIVE JSValue *QTS_Eval(JSContext *ctx, const char *source, size_t size,
                                       const char *name, bool detects_module, int flags) {
    SPQ_ENTERS_TO_RUN(JS_GetRuntime(ctx));
    spq_take_text_size(source);
    /* The other types of evaluation need a calling script. */
    bool is_a_module = (flags & JS_EVAL_TYPE_MASK) == JS_EVAL_TYPE_MODULE ||
                       (detects_module && is_module(after_mark(source)));
    flags = (flags & ~JS_EVAL_TYPE_MASK) | (is_a_module ? JS_EVAL_TYPE_MODULE : 0);
    if (!is_a_module || (flags & JS_EVAL_FLAG_COMPILE_ONLY)) {
        return spq_new_handle(ctx, evaluate(ctx, source, size, name, flags));
    }
    JSValue module = evaluate(ctx, source, size, name, flags | JS_EVAL_FLAG_COMPILE_ONLY);
    return spq_new_handle(ctx, JS_IsException(module) ? module : run_module(ctx, module));
}

EMSCRIPTEN_KEEPALIVE JSValue *QTS_GetModuleNamespace(JSContext *ctx, const JSValue *module) {
    return spq_new_handle(ctx, JS_IsModule(*module)
                                   ? JS_GetModuleNamespace(ctx, JS_VALUE_GET_PTR(*module))
                                   : JS_ThrowTypeError(ctx, "not a module"));
}

/* ---- Imports ---- */

static void fail_to_import(JSContext *ctx, const char *name) {
    if (!JS_HasException(ctx)) {
        JS_ThrowReferenceError(ctx, "could not load module '%s'", name);
    }
}

static JSModuleDef *load_module(JSContext *ctx, const char *name, void *unused) {
    (void)unused;
    JSContext *known = spq_context_known_to_host(ctx);
    char *source = known != NULL ? spq_js_load_module(JS_GetRuntime(ctx), known, name) : NULL;
    if (source == NULL) {
        fail_to_import(ctx, name);
        return NULL;
    }
    JSValue module = evaluate(ctx, source, spq_take_text_size(source), name,
                              JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    spq_free_hosts_block(source);
    JS_FreeValue(ctx, module); /* the context keeps its modules */
    return JS_IsException(module) ? NULL : JS_VALUE_GET_PTR(module);
}

static char *normalize_module(JSContext *ctx, const char *importer, const char *name,
                              void *unused) {
    (void)unused;
    JSContext *known = spq_context_known_to_host(ctx);
    char *normal =
        known != NULL ? spq_js_normalize_module(JS_GetRuntime(ctx), known, importer, name) : NULL;
    if (normal == NULL) {
        fail_to_import(ctx, name);
        return NULL;
    }
    char *copy = js_strndup(ctx, normal, spq_take_text_size(normal));
    spq_free_hosts_block(normal);
    return copy;
}

EMSCRIPTEN_KEEPALIVE void QTS_RuntimeEnableModuleLoader(JSRuntime *rt, bool has_normalizer) {
    JS_SetModuleLoaderFunc(rt, has_normalizer ? normalize_module : NULL, load_module, NULL);
}

EMSCRIPTEN_KEEPALIVE void QTS_RuntimeDisableModuleLoader(JSRuntime *rt) {
    JS_SetModuleLoaderFunc(rt, NULL, NULL, NULL);
}

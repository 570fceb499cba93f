#include "source.h"

#include <limits.h>
#include <stdbool.h>
#include <strings.h>

#include "cutils.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* When this grows, a module has been parsed to its end, since only then are imports resolved. */
static unsigned imports_begun;

/* ---- Names ---- */

static bool is_segment(const char *path, size_t size, const char *wanted) {
    return size == strlen(wanted) && memcmp(path, wanted, size) == 0;
}

/* Removes each . and each folder that a .. undoes, in place. */
static void simplify_path(char *path) {
    char *root = path + (path[0] == '/');
    char *end = root;
    size_t folders = 0;
    for (const char *segment = root; *segment != '\0';) {
        size_t size = strcspn(segment, "/");
        size_t size_with_slash = size + (segment[size] == '/');
        bool is_parent = is_segment(segment, size, "..");
        if (is_parent && folders > 0) {
            folders--;
            do {
                end--;
            } while (end > root && end[-1] != '/');
        } else if (size > 0 && !is_segment(segment, size, ".")) {
            folders += !is_parent;
            memmove(end, segment, size_with_slash);
            end += size_with_slash;
        }
        segment += size_with_slash;
    }
    *end = '\0';
}

char *spq_module_name(JSContext *ctx, const char *importer, const char *name) {
    bool is_relative = js__strstart(name, "./", NULL) || js__strstart(name, "../", NULL);
    const char *last_slash = strrchr(importer, '/');
    int folder_size = is_relative && last_slash != NULL ? (int)(last_slash + 1 - importer) : 0;

    size_t capacity = (size_t)folder_size + strlen(name) + 1;
    char *path = js_malloc(ctx, capacity);
    if (path != NULL) {
        snprintf(path, capacity, "%.*s%s", folder_size, importer, name);
        simplify_path(path);
    }
    return path;
}

static char *resolve_import(JSContext *ctx, const char *importer, const char *name, void *unused) {
    (void)unused;
    imports_begun++;
    return spq_module_name(ctx, importer, name);
}

void spq_set_loader(JSContext *ctx, JSModuleLoaderFunc *loader) {
    JS_SetModuleLoaderFunc(JS_GetRuntime(ctx), resolve_import, loader, NULL);
}

/* ---- Compiling ---- */

static JSValue compile_as(int type, JSContext *ctx, const char *source, size_t size,
                          const char *name) {
    /* QuickJS takes the mark for a space, but then misses a #! line. */
    size_t skipped = js__strstart(source, BYTE_ORDER_MARK, NULL) ? strlen(BYTE_ORDER_MARK) : 0;
    return JS_Eval(ctx, source + skipped, size - skipped, name, type | JS_EVAL_FLAG_COMPILE_ONLY);
}

static JSValue compile_module(JSContext *ctx, const char *source, size_t size, const char *name,
                              bool is_main) {
    JSValue module = compile_as(JS_EVAL_TYPE_MODULE, ctx, source, size, name);
    if (!JS_IsException(module)) {
        JSValue meta = JS_GetImportMeta(ctx, JS_VALUE_GET_PTR(module));
        JS_SetPropertyStr(ctx, meta, "url", JS_NewString(ctx, name));
        JS_SetPropertyStr(ctx, meta, "main", JS_NewBool(ctx, is_main));
        JS_FreeValue(ctx, meta);
    }
    return module;
}

JSModuleDef *spq_compile_import(JSContext *ctx, const char *source, size_t size, const char *name) {
    JSValue module = compile_module(ctx, source, size, name, false);
    if (JS_IsException(module)) {
        return NULL;
    }
    JS_FreeValue(ctx, module); /* the context keeps its modules */
    return JS_VALUE_GET_PTR(module);
}

static JSValue compile_main_module(JSContext *ctx, const char *source, size_t size,
                                   const char *name) {
    char *path = spq_module_name(ctx, "", name);
    JSValue module = path != NULL ? compile_module(ctx, source, size, path, true) : JS_EXCEPTION;
    js_free(ctx, path);
    return module;
}

/* Orders errors by how far into the source the parser got, which only their stacks tell. */
static int64_t progress_of(JSContext *ctx, JSValueConst error, const char *name) {
    JSValue stack = JS_GetPropertyStr(ctx, error, "stack");
    const char *text = JS_IsString(stack) ? JS_ToCString(ctx, stack) : NULL;
    const char *place = NULL;
    int64_t progress = 0;
    if (text != NULL && js__strstart(text, "    at ", &place) &&
        js__strstart(place, name, &place) && *place == ':') {
        char *end = NULL;
        progress = strtoll(place + 1, &end, 10) * INT_MAX;
        progress += *end == ':' ? strtoll(end + 1, NULL, 10) : 0;
    }
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, stack);
    return progress;
}

static bool has_module_suffix(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix != NULL && strcasecmp(suffix, ".mjs") == 0;
}

JSValue spq_compile(JSContext *ctx, const char *source, size_t size, const char *name) {
    if (has_module_suffix(name)) {
        return compile_main_module(ctx, source, size, name);
    }
    JSValue program = compile_as(JS_EVAL_TYPE_GLOBAL, ctx, source, size, name);
    if (!JS_IsException(program)) {
        return program;
    }

    JSValue script_error = JS_GetException(ctx);
    unsigned imports_before = imports_begun;
    program = compile_main_module(ctx, source, size, name);
    if (JS_IsException(program) && imports_begun == imports_before) {
        /* It is neither, and was most likely meant as the one that got further. */
        JSValue module_error = JS_GetException(ctx);
        char *path = spq_module_name(ctx, "", name);
        bool is_module = path != NULL && progress_of(ctx, module_error, path) >
                                             progress_of(ctx, script_error, name);
        js_free(ctx, path);
        JS_Throw(ctx, JS_DupValue(ctx, is_module ? module_error : script_error));
        JS_FreeValue(ctx, module_error);
    }
    JS_FreeValue(ctx, script_error);
    return program;
}

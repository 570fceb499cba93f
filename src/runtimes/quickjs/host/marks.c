/* The global `samplepoint`. It checks its arguments in the plain build too, to act the same. */
#include "samplepoint/event.h"

#include "context.h"

static const char *name_from(JSContext *ctx, JSValueConst value) {
    if (!JS_IsString(value)) {
        JS_ThrowTypeError(ctx, "the first argument must be a string");
        return NULL;
    }
    return JS_ToCString(ctx, value);
}

static JSValue label(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    bool is_removal = JS_IsUndefined(argv[1]) || JS_IsNull(argv[1]);
    if (!is_removal && !JS_IsString(argv[1]) && !JS_IsNumber(argv[1]) && !JS_IsBool(argv[1])) {
        return JS_ThrowTypeError(ctx, "a label's value must be a string, number or boolean");
    }
    const char *key = name_from(ctx, argv[0]);
    if (key == NULL) {
        return JS_EXCEPTION;
    }
    const char *value = is_removal ? NULL : JS_ToCString(ctx, argv[1]);
    bool is_valid = is_removal || value != NULL;
    if (is_valid) {
        sp_label_set(key, value);
    }
    JS_FreeCString(ctx, key);
    JS_FreeCString(ctx, value);
    return is_valid ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue mark(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    const char *name = name_from(ctx, argv[0]);
    if (name == NULL) {
        return JS_EXCEPTION;
    }
    sp_mark(name);
    JS_FreeCString(ctx, name);
    return JS_UNDEFINED;
}

static JSValue counter(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    if (!JS_IsNumber(argv[1])) {
        return JS_ThrowTypeError(ctx, "a counter's value must be a number");
    }
    const char *name = name_from(ctx, argv[0]);
    if (name == NULL) {
        return JS_EXCEPTION;
    }
    double value = 0;
    JS_ToFloat64(ctx, &value, argv[1]);
    sp_counter_set(name, value);
    JS_FreeCString(ctx, name);
    return JS_UNDEFINED;
}

void spq_open_marks(JSContext *ctx) {
    spq_define_function(ctx, "samplepoint.label", label, 2);
    spq_define_function(ctx, "samplepoint.mark", mark, 1);
    spq_define_function(ctx, "samplepoint.counter", counter, 2);
}

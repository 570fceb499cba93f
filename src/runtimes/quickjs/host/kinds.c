#include "kinds.h"

/* The class ids that quickjs-ng 0.18.0 keeps to itself. */
enum {
    CLASS_OBJECT = 1,
    CLASS_ARRAY = 2,
    CLASS_ERROR = 3,
    CLASS_NUMBER = 4,
    CLASS_STRING = 5,
    CLASS_BOOLEAN = 6,
    CLASS_ARGUMENTS = 8,
    CLASS_MAPPED_ARGUMENTS = 9,
    CLASS_DATE = 10,
    CLASS_MODULE_NAMESPACE = 11
};

static spq_kind proxy_kind(JSContext *ctx, JSValueConst proxy) {
    JSValue target = JS_DupValue(ctx, proxy);
    while (JS_IsProxy(target)) {
        JSValue inner = JS_GetProxyTarget(ctx, target);
        JS_FreeValue(ctx, target);
        target = inner;
    }
    if (JS_IsException(target)) { /* it has been revoked */
        JS_FreeValue(ctx, JS_GetException(ctx));
        return SPQ_OTHER;
    }
    spq_kind kind = JS_IsArray(target) ? SPQ_ARRAY : SPQ_RECORD;
    JS_FreeValue(ctx, target);
    return kind;
}

static spq_kind rare_object_kind(JSContext *ctx, JSValueConst object) {
    static const struct {
        bool (*matches)(JSValueConst value);
        spq_kind kind;
    } tests[] = {
        {JS_IsPromise, SPQ_PROMISE}, {JS_IsArrayBuffer, SPQ_ARRAY_BUFFER},
        {JS_IsMap, SPQ_MAP},         {JS_IsSet, SPQ_SET},
        {JS_IsRegExp, SPQ_REGEXP},
    };
    int type = JS_GetTypedArrayType(object);
    if (type >= 0) {
        /* Not every host has a Float16Array. */
        return type == JS_TYPED_ARRAY_FLOAT16 ? SPQ_OTHER : SPQ_TYPED_ARRAY;
    }
    for (size_t index = 0; index < sizeof tests / sizeof tests[0]; index++) {
        if (tests[index].matches(object)) {
            return tests[index].kind;
        }
    }
    return JS_IsProxy(object) ? proxy_kind(ctx, object) : SPQ_OTHER;
}

static spq_kind object_kind(JSContext *ctx, JSValueConst object) {
    switch (JS_GetClassID(object)) {
    case CLASS_OBJECT:
    case CLASS_MODULE_NAMESPACE:
        return SPQ_RECORD;
    case CLASS_ARRAY:
    case CLASS_ARGUMENTS:
    case CLASS_MAPPED_ARGUMENTS:
        return SPQ_ARRAY;
    case CLASS_ERROR:
        return SPQ_ERROR;
    case CLASS_NUMBER:
    case CLASS_STRING:
    case CLASS_BOOLEAN:
        return SPQ_BOXED;
    case CLASS_DATE:
        return SPQ_DATE;
    default:
        return rare_object_kind(ctx, object);
    }
}

spq_kind spq_kind_of(JSContext *ctx, JSValueConst value) {
    switch (JS_VALUE_GET_NORM_TAG(value)) {
    case JS_TAG_INT:
    case JS_TAG_FLOAT64:
        return SPQ_NUMBER;
    case JS_TAG_STRING:
    case JS_TAG_STRING_ROPE:
        return SPQ_STRING;
    case JS_TAG_OBJECT:
        return JS_IsFunction(ctx, value) ? SPQ_FUNCTION : object_kind(ctx, value);
    case JS_TAG_BOOL:
        return JS_VALUE_GET_BOOL(value) ? SPQ_TRUE : SPQ_FALSE;
    case JS_TAG_BIG_INT:
    case JS_TAG_SHORT_BIG_INT:
        return SPQ_BIG_INT;
    case JS_TAG_SYMBOL:
        return SPQ_SYMBOL;
    case JS_TAG_NULL:
        return SPQ_NULL;
    default:
        return SPQ_UNDEFINED;
    }
}

int spq_typed_array_type(JSValueConst array) {
    int type = JS_GetTypedArrayType(array);
    return type > JS_TYPED_ARRAY_FLOAT16 ? type - 1 : type;
}

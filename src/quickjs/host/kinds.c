#include "kinds.h"

/* The class ids of QuickJS 2025-04-26, which it keeps to itself. */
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
    CLASS_MODULE_NAMESPACE = 11,
    CLASS_REGEXP = 18,
    CLASS_ARRAY_BUFFER = 19,
    CLASS_FIRST_TYPED_ARRAY = 21,
    CLASS_LAST_TYPED_ARRAY = 31,
    CLASS_MAP = 34,
    CLASS_SET = 35,
    CLASS_PROXY = 44,
    CLASS_PROMISE = 45
};

static spq_kind proxy_kind(JSContext *ctx, JSValueConst proxy) {
    int is_array = JS_IsArray(ctx, proxy);
    if (is_array < 0) { /* it has been revoked */
        JS_FreeValue(ctx, JS_GetException(ctx));
        return SPQ_OTHER;
    }
    return is_array ? SPQ_ARRAY : SPQ_RECORD;
}

static spq_kind object_kind(JSContext *ctx, JSValueConst object) {
    JSClassID class_id = JS_GetClassID(object);
    switch (class_id) {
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
    case CLASS_REGEXP:
        return SPQ_REGEXP;
    case CLASS_ARRAY_BUFFER:
        return SPQ_ARRAY_BUFFER;
    case CLASS_MAP:
        return SPQ_MAP;
    case CLASS_SET:
        return SPQ_SET;
    case CLASS_PROXY:
        return proxy_kind(ctx, object);
    case CLASS_PROMISE:
        return SPQ_PROMISE;
    default:
        return class_id >= CLASS_FIRST_TYPED_ARRAY && class_id <= CLASS_LAST_TYPED_ARRAY
                   ? SPQ_TYPED_ARRAY
                   : SPQ_OTHER;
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

JSTypedArrayEnum spq_typed_array_type(JSValueConst array) {
    return (JSTypedArrayEnum)(JS_GetClassID(array) - CLASS_FIRST_TYPED_ARRAY);
}

/* What a value is, in more detail than QuickJS's API says. */
#ifndef SPQ_KINDS_H
#define SPQ_KINDS_H

#include "quickjs.h"

/* Mirrored by `Kind` in js/runtimes/quickjs/exports.ts. */
typedef enum spq_kind {
    SPQ_UNDEFINED,
    SPQ_NULL,
    SPQ_FALSE,
    SPQ_TRUE,
    SPQ_NUMBER,
    SPQ_BIG_INT,
    SPQ_STRING,
    SPQ_SYMBOL,
    SPQ_FUNCTION,
    SPQ_ARRAY,
    SPQ_RECORD, /* a plain object, an instance of a class, a module's exports or a proxy */
    SPQ_ERROR,
    SPQ_DATE,
    SPQ_REGEXP,
    SPQ_ARRAY_BUFFER,
    SPQ_TYPED_ARRAY,
    SPQ_MAP,
    SPQ_SET,
    SPQ_PROMISE,
    SPQ_BOXED, /* such as `new Number(1)` */
    SPQ_OTHER
} spq_kind;

spq_kind spq_kind_of(JSContext *ctx, JSValueConst value);

/* An index into TYPED_ARRAYS of js/runtimes/quickjs/builtins.ts. */
int spq_typed_array_type(JSValueConst array);

#endif

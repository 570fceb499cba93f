/* Showing any value readably, much as Node does. */
#ifndef SPQ_INSPECT_H
#define SPQ_INSPECT_H

#include "text.h"

/* A string is shown as it is, and in quotes only inside something else. It never throws. */
void spq_inspect(JSContext *ctx, DynBuf *out, JSValueConst value);

#endif

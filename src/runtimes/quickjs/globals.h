/* Globals as a script sees them. QuickJS's own API misses those made by let, const and class. */
#ifndef SPQ_GLOBALS_H
#define SPQ_GLOBALS_H

#include "quickjs.h"

JSValue spq_get_global(JSContext *ctx, JSAtom name);

/* Takes over `value`. Returns a negative number if it throws. */
int spq_set_global(JSContext *ctx, JSAtom name, JSValue value);

#endif

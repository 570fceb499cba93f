/* What a host that reads values out of QuickJS needs beyond samplepoint/quickjs.h. */
#ifndef SPQ_STOPS_H
#define SPQ_STOPS_H

#include "quickjs.h"

/* Counts the host's own work towards the next check of the limits. Returns false if it throws. */
bool spq_go_on_after(JSContext *ctx, size_t fuel);

/* An error's stack, or undefined. It calls no getter, which a stopped call could not. */
JSValue spq_stack_of(JSValueConst error);

#endif

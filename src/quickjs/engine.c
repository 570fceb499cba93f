/* QuickJS keeps its structures private to one file, so all that needs them is compiled with it. */
#include <quickjs.c> // NOLINT(bugprone-suspicious-include)

#include "globals.h"

JSValue spq_get_global(JSContext *ctx, JSAtom name) {
    return JS_GetGlobalVar(ctx, name, FALSE);
}

int spq_set_global(JSContext *ctx, JSAtom name, JSValue value) {
    return JS_SetGlobalVar(ctx, name, value, 0);
}

void spq_rejection_handled(JSContext *ctx, JSValueConst promise, JSValueConst reason) {
    JSRuntime *rt = ctx->rt;
    if (rt->host_promise_rejection_tracker != NULL) {
        rt->host_promise_rejection_tracker(ctx, promise, reason, TRUE,
                                           rt->host_promise_rejection_tracker_opaque);
    }
}

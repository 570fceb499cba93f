/* Runtimes, and their contexts and jobs. */
#include "guest.h"

#include <stdlib.h>

#include "engine.h"

typedef struct context_entry {
    struct list_head link;
    JSContext *ctx;
} context_entry;

/* ---- Contexts ---- */

static int add_regexp_compiler(JSContext *ctx) {
    JS_AddIntrinsicRegExpCompiler(ctx);
    return 0;
}

enum {
    BASE_OBJECTS = 1 << 0,
    BIG_INT = 1 << 11
};

/* By the library's bits. quickjs-ng always has a string's normalize, and never the last four. */
static int (*const INTRINSICS[])(JSContext *) = {
    JS_AddIntrinsicBaseObjects, JS_AddIntrinsicDate,
    JS_AddIntrinsicEval,        NULL,
    JS_AddIntrinsicRegExp,      add_regexp_compiler,
    JS_AddIntrinsicJSON,        JS_AddIntrinsicProxy,
    JS_AddIntrinsicMapSet,      JS_AddIntrinsicTypedArrays,
    JS_AddIntrinsicPromise,     JS_AddIntrinsicBigInt};

static JSContext *new_context(JSRuntime *rt, unsigned intrinsics) {
    if (intrinsics == 0) {
        return JS_NewContext(rt);
    }
    if (intrinsics & BASE_OBJECTS) {
        intrinsics &= ~BIG_INT; /* it is one of them */
    }
    JSContext *ctx = JS_NewContextRaw(rt);
    for (size_t bit = 0; bit < sizeof INTRINSICS / sizeof *INTRINSICS && ctx != NULL; bit++) {
        if ((intrinsics >> bit & 1) && INTRINSICS[bit] != NULL && INTRINSICS[bit](ctx) != 0) {
            JS_FreeContext(ctx);
            ctx = NULL;
        }
    }
    return ctx;
}

/* A context counts towards the limit of memory, but is never refused, which no app could handle. */
EMSCRIPTEN_KEEPALIVE JSContext *QTS_NewContext(JSRuntime *rt, unsigned intrinsics) {
    SPQ_ENTERS(rt);
    SPQ_BLOCK_IS_MARSHALLING();
    spq_guest *guest = spq_guest_of(rt);
    context_entry *entry = malloc(sizeof *entry);
    size_t limit = guest->memory_limit;
    spq_set_memory_limit(guest, 0);
    JSContext *ctx = entry != NULL ? new_context(rt, intrinsics) : NULL;
    spq_set_memory_limit(guest, limit);
    if (ctx == NULL) {
        free(entry);
        return NULL;
    }
    entry->ctx = ctx;
    list_add_tail(&entry->link, &guest->contexts);
    JS_SetContextOpaque(ctx, entry);
    return ctx;
}

static void free_contexts(struct list_head *entries) {
    struct list_head *link = NULL;
    struct list_head *next = NULL;
    list_for_each_safe(link, next, entries) {
        context_entry *entry = list_entry(link, context_entry, link);
        JS_FreeContext(entry->ctx);
        free(entry);
    }
    init_list_head(entries);
}

EMSCRIPTEN_KEEPALIVE void QTS_FreeContext(JSContext *ctx) {
    spq_guest *guest = spq_guest_of(JS_GetRuntime(ctx));
    context_entry *entry = JS_GetContextOpaque(ctx);
    JS_SetContextOpaque(ctx, NULL);
    list_del(&entry->link);
    list_add_tail(&entry->link, &guest->disposed_contexts);
    if (!JS_IsJobPending(guest->rt) && !spq_is_running(guest)) {
        SPQ_BLOCK_IS_MARSHALLING();
        free_contexts(&guest->disposed_contexts);
    }
}

static JSContext *any_context_of(spq_guest *guest) {
    struct list_head *contexts = &guest->contexts;
    return list_empty(contexts) ? NULL : list_entry(contexts->next, context_entry, link)->ctx;
}

JSContext *spq_context_known_to_host(JSContext *ctx) {
    return JS_GetContextOpaque(ctx) != NULL ? ctx
                                            : any_context_of(spq_guest_of(JS_GetRuntime(ctx)));
}

/* ---- Jobs ---- */

EMSCRIPTEN_KEEPALIVE bool QTS_IsJobPending(JSRuntime *rt) {
    return JS_IsJobPending(rt);
}

static JSContext *known_context_at(spq_guest *guest, const JSContext *address) {
    struct list_head *link = NULL;
    list_for_each(link, &guest->contexts) {
        if (list_entry(link, context_entry, link)->ctx == address) {
            return list_entry(link, context_entry, link)->ctx;
        }
    }
    return any_context_of(guest);
}

/* Returns their count or the error, in `*job_context`. With no context, it returns no handle. */
EMSCRIPTEN_KEEPALIVE JSValue *QTS_ExecutePendingJob(JSRuntime *rt, double most,
                                                    JSContext **job_context) {
    spq_guest *guest = spq_guest_of(rt);
    bool is_outermost = !spq_is_running(guest);
    SPQ_ENTERS_TO_RUN(rt);
    JSContext *last = NULL;
    int64_t count =
        spq_execute_pending_jobs(rt, most >= 0 && most < 0x1p53 ? (int64_t)most : -1, &last);
    /* The last job may have been all that kept its context alive. */
    JSContext *ctx = count != 0 ? known_context_at(guest, last) : NULL;
    JSValue *result = NULL;
    if (ctx != NULL) {
        result = spq_new_handle(ctx, count < 0 ? JS_GetException(ctx) : JS_NewInt64(ctx, count));
    }
    if (is_outermost && !JS_IsJobPending(rt)) {
        free_contexts(&guest->disposed_contexts);
    }
    *job_context = ctx;
    return result;
}

/* ---- Runtimes ---- */

static void free_guest(spq_guest *guest) {
    spq_free_listed_handles(guest);
    spq_free_listed_blocks(guest);
    free(guest);
}

EMSCRIPTEN_KEEPALIVE JSRuntime *QTS_NewRuntime(void) {
    SPQ_BLOCK_IS_MARSHALLING();
    spq_guest *guest = calloc(1, sizeof *guest);
    if (guest == NULL) {
        return NULL;
    }
    init_list_head(&guest->blocks);
    init_list_head(&guest->handles);
    init_list_head(&guest->contexts);
    init_list_head(&guest->disposed_contexts);
    guest->rt = JS_NewRuntime2(&spq_listing_allocator, guest);
    if (guest->rt == NULL || !spq_add_host_ref_class(guest->rt)) {
        if (guest->rt != NULL) {
            JS_FreeRuntime(guest->rt);
        }
        free_guest(guest);
        return NULL;
    }
    JS_SetRuntimeOpaque(guest->rt, guest);
    spq_open_guest_stack(guest);
    spq_list_host_values = spq_list_handles;
    return guest->rt;
}

EMSCRIPTEN_KEEPALIVE void QTS_FreeRuntime(JSRuntime *rt) {
    spq_guest *guest = spq_guest_of(rt);
    free_contexts(&guest->disposed_contexts);
    free_contexts(&guest->contexts);
    JS_FreeRuntime(rt);
    if (spq_is_running(guest)) {
        spq_forget_running();
    }
    free_guest(guest);
}

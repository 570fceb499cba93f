/* The LMF records at the border between QuickJS and its host. */
#ifndef SPQ_ADAPTER_CALLS_H
#define SPQ_ADAPTER_CALLS_H

#include "frames_impl.h"

/* ---- From the host ---- */

static void spq_push_guest(sp_lmf *record, JSRuntime *rt, const char *bottom) {
    rt->spq_ghost.function = NULL; /* a trap may have left it */
    uint32_t until_tick = spq_settle();
    sp_lmf_push_guest(record, &spq_runtime, rt, spq_top_frame(rt, bottom), NULL);
    spq_refuel(until_tick);
}

/* These are kept out of line, so that other calls need no room on the C stack for a record. */
SPQ_OUT_OF_LINE JSValue spq_call_under_record(JSContext *ctx, JSValueConst function,
                                              JSValueConst this_value, JSValueConst new_target,
                                              int argc, JSValueConst *argv, int flags) {
    sp_lmf record;
    spq_push_guest(&record, ctx->rt, &spq_bottom_of_call);
    JSValue result = JS_CallInternal(ctx, function, this_value, new_target, argc, argv, flags);
    spq_pop_record(&record);
    return result;
}

SPQ_OUT_OF_LINE JSValue spq_construct_under_record(JSContext *ctx, JSValueConst function,
                                                   JSValueConst new_target, int argc,
                                                   JSValueConst *argv, int flags) {
    sp_lmf record;
    spq_push_guest(&record, ctx->rt, &spq_bottom_of_call);
    JSValue result = JS_CallConstructorInternal(ctx, function, new_target, argc, argv, flags);
    spq_pop_record(&record);
    return result;
}

static void spq_jobs_begin(sp_lmf *record, JSRuntime *rt) {
    spq_push_guest(record, rt, &spq_bottom_of_job);
}

SPQ_OUT_OF_LINE int spq_execute_job_under_record(JSRuntime *rt, JSContext **job_context) {
    sp_lmf record;
    spq_jobs_begin(&record, rt);
    int status = JS_ExecutePendingJob(rt, job_context);
    spq_pop_record(&record);
    return status;
}

void spq_swap_job_labels(JSRuntime *rt, sp_pinned **labels) {
    JSJobEntry *job = list_entry(rt->job_list.prev, JSJobEntry, link);
    sp_pinned *captured = job->spq_labels;
    job->spq_labels = *labels;
    *labels = captured;
}

/* ---- To the host ---- */

static const JSClass *spq_class_of(const JSRuntime *rt, JSValueConst object) {
    return &rt->class_array[JS_VALUE_GET_OBJ(object)->class_id];
}

/* QuickJS gives no stack frame to an object of a callable class, so we do. */
static JSValue spq_call_host_class(JSContext *ctx, JSValueConst function, JSValueConst this_value,
                                   int argc, JSValueConst *argv, int flags) {
    sp_lmf timed;
    spq_push_timed(&timed, NULL);
    /* It is slipped in below and popped with the other, so that the sampler hears of them once. */
    sp_lmf frame = {.previous = timed.previous,
                    .runtime = &spq_host_call_runtime,
                    .thread = JS_VALUE_GET_OBJ(function)};
    timed.previous = &frame;
    JSValue result =
        spq_class_of(ctx->rt, function)->spq_call(ctx, function, this_value, argc, argv, flags);
    spq_pop_record(&frame);
    return result;
}

static void spq_finalize_host_class(JSRuntime *rt, JSValueConst object) {
    sp_lmf record;
    spq_collection_begins(&record);
    spq_class_of(rt, object)->spq_finalizer(rt, object);
    spq_collection_ends(&record);
}

/* Puts our functions in front of those of a host's class, which costs the stock classes nothing. */
void spq_class_created(JSRuntime *rt, JSClassID id) {
    JSClass *created = &rt->class_array[id];
    created->spq_name = (const char *)str8(rt->atom_array[created->class_name]);
    if (id >= JS_CLASS_INIT_COUNT) {
        created->spq_call = created->call;
        created->spq_finalizer = created->finalizer;
        created->call = created->call != NULL ? spq_call_host_class : NULL;
        created->finalizer = created->finalizer != NULL ? spq_finalize_host_class : NULL;
    }
}

#endif

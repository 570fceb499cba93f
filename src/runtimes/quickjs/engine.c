/* QuickJS keeps its structures private to one file, so all that needs them is compiled with it. */
#include <quickjs.c> // NOLINT(bugprone-suspicious-include)

#include "engine.h"
#include "samplepoint/runtime.h"

/* Its calls to the C library are paid for. */
#include "adapter/local_time_impl.h"

#include "hooks/end_implicit_costs.h"

#include "adapter/limiter_impl.h"
#include "adapter/paid_library_impl.h"

#ifdef SAMPLEPOINT_PERF
#include "adapter/calls_impl.h"
#include "adapter/heap_impl.h"
#include "adapter/metering_impl.h"
#include "adapter/ghost_impl.h"
#else
#define spq_jobs_begin(record, rt) ((void)0)
#define spq_pop_record(record) ((void)(record))
#endif

_Thread_local uint32_t spq_fuel = SPQ_FUEL_PER_TICK;

bool (*spq_stack_can_grow)(size_t excess);
void (*spq_list_host_values)(JSRuntime *rt, void (*add)(JSValueConst value));

int spq_stack_is_full(size_t excess) {
    return spq_stack_can_grow == NULL || !spq_stack_can_grow(excess);
}

bool spq_reads_error_stack(JSValueConst c_function) {
    return JS_VALUE_GET_OBJ(c_function)->u.cfunc.c_function.getter == js_error_get_stack;
}

int64_t spq_execute_pending_jobs(JSRuntime *rt, int64_t most, JSContext **job_context) {
    if (!JS_IsJobPending(rt)) {
        return 0;
    }
    sp_lmf record;
    spq_jobs_begin(&record, rt);
    int status = 1;
    int64_t count = 0;
    while (status > 0 && count != most && JS_IsJobPending(rt) && !SPQ_HAS_STOPPED(rt)) {
        status = JS_ExecutePendingJob(rt, job_context);
        count++;
    }
    spq_pop_record(&record);
    return status < 0 ? -1 : count;
}

bool spq_go_on_after(JSContext *ctx, size_t fuel) {
    spq_pay(fuel);
    return !SPQ_GIVES_UP(ctx);
}

/* Its value may be the next entry's key, so a long chain is freed by a queue, not recursion. */
void spq_free_weak_entry(JSRuntime *rt, JSMapRecord *entry) {
    static _Thread_local struct weak_queue {
        const JSRuntime *rt;
        struct list_head entries;
    } * open_queue;

    if (open_queue != NULL && open_queue->rt == rt && JS_IsSymbol(entry->value)) {
        list_add_tail(&entry->link, &open_queue->entries);
        return;
    }
    struct weak_queue queue = {.rt = rt};
    struct weak_queue *outer = open_queue;
    open_queue = &queue;
    init_list_head(&queue.entries);
    list_add_tail(&entry->link, &queue.entries);
    while (!list_empty(&queue.entries)) {
        JSMapRecord *first = list_entry(queue.entries.next, JSMapRecord, link);
        list_del(&first->link);
        JS_FreeValueRT(rt, first->value);
        js_free_rt(rt, first);
    }
    open_queue = outer;
}

int spq_reference_count(JSValueConst object) {
    return JS_REF_COUNT(JS_VALUE_GET_PTR(object));
}

const void *spq_current_frame(const JSRuntime *rt) {
    return rt->current_stack_frame;
}

void spq_stop_for_memory(JSContext *ctx) {
    spq_stop(&ctx->rt->spq_limiter, SP_LIMIT_MEMORY);
    spq_check_limits(ctx);
}

JSValue spq_stack_of(JSValueConst error) {
    return JS_IsError(error) ? js_dup(JS_VALUE_GET_OBJ(error)->u.object_data) : JS_UNDEFINED;
}

JSValue spq_get_global(JSContext *ctx, JSAtom name) {
    return JS_GetGlobalVar(ctx, name, false);
}

int spq_set_global(JSContext *ctx, JSAtom name, JSValue value) {
    return JS_SetGlobalVar(ctx, name, value, 0);
}

void spq_free_failed_module(JSContext *ctx, JSModuleDef *module) {
    /* Those after it in the list were loaded for it. A loader may have run some on its own. */
    for (struct list_head *link = module->link.next; link != &ctx->loaded_modules;) {
        JSModuleDef *imported = list_entry(link, JSModuleDef, link);
        link = link->next;
        if (imported->status == JS_MODULE_STATUS_UNLINKED) {
            js_free_module_def(ctx, imported);
        }
    }
    js_free_module_def(ctx, module);
}

/* QuickJS keeps its structures private to one file, so all that needs them is compiled with it. */
#include <quickjs.c> // NOLINT(bugprone-suspicious-include)

#include "globals.h"
#include "jobs.h"
#include "samplepoint/runtime.h"
#include "stack.h"
#include "usage.h"

#ifdef SAMPLEPOINT_PERF
#include "hooks/end_implicit_costs.h"

#include "adapter/calls.h"
#include "adapter/heap.h"
#include "adapter/metering.h"
#else
#define spq_jobs_begin(record, rt) ((void)0)
#endif

bool (*spq_stack_can_grow)(size_t excess);

int spq_stack_is_full(size_t excess) {
    return spq_stack_can_grow == NULL || !spq_stack_can_grow(excess);
}

bool spq_reads_error_stack(JSValueConst c_function) {
    return JS_VALUE_GET_OBJ(c_function)->u.cfunc.c_function.getter == js_error_get_stack;
}

int spq_execute_pending_jobs(JSRuntime *rt, JSContext **job_context) {
    if (!JS_IsJobPending(rt)) {
        return 0;
    }
    sp_lmf record;
    spq_jobs_begin(&record, rt);
    int status = 1;
    while (status > 0) {
        status = JS_ExecutePendingJob(rt, job_context);
    }
    sp_lmf_pop(&record);
    return status;
}

size_t spq_heap_bytes(const JSRuntime *rt) {
    return rt->malloc_state.malloc_size;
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

/*
 * Limits of time and memory.
 *
 * All work counts down to a tick (hooks/interpreter.h), and QuickJS polls for it at each call and
 * jump, and in the loops that can outrun the size of the heap. Only a tick reads the clock, and the
 * return from a host's function, whose cost is unknown. Once a limit has been passed, the tick
 * stays due, so every poll fails, no frame catches, and a builtin that swallows the error has its
 * result dropped.
 *
 * Memory is counted beneath QuickJS's arenas, so that their slack counts too. There are three
 * marks. Above the first, the next tick collects garbage. If the heap is still above the second,
 * the call is stopped. Only above the third does an allocation fail, since QuickJS cannot collect
 * there. A stopped script may keep all that it has made, so each stop moves the second mark up by a
 * part of what is left, and the next call has room to clean up.
 */
#ifndef SPQ_LIMITER_H
#define SPQ_LIMITER_H

#include "builtins_impl.h"
#include "samplepoint/private/platform.h"
#include "samplepoint/quickjs.h"

enum {
    SPQ_MOST_HELD_BACK = 512 * 1024,
    /* For the error, and so that unwinding seldom meets a failed allocation. */
    SPQ_ROOM_TO_STOP = 64 * 1024,
    SPQ_MOST_CHECKS_WITHOUT_SCRIPT = 64,
    SPQ_MOST_PASSES_OVER_PROMISES = 8,
    SPQ_FRAMES_IN_STOP = 64,
    SPQ_ELEMENTS_SORTED_AT_ONCE = 16 * 1024
};

static size_t spq_least(size_t first, size_t second) {
    return first < second ? first : second;
}

static size_t spq_distance(size_t from, size_t to) {
    return to > from ? to - from : 0;
}

/* ---- Dropping the work that a stopped script has left for later ---- */

/* Freeing one can queue another: a FinalizationRegistry's callback. */
static void spq_drop_jobs(JSRuntime *rt) {
    while (JS_IsJobPending(rt)) {
        JSJobEntry *job = list_entry(rt->job_list.next, JSJobEntry, link);
        list_del(&job->link);
        for (int index = 0; index < job->argc; index++) {
            JS_FreeValueRT(rt, job->argv[index]);
        }
        SPQ_LABELS_FREED(job);
        SPQ_ORIGIN_FREED(rt, job);
        js_free_rt(rt, job);
    }
}

/* The promise that `object` can still settle, or null. */
static JSObject *spq_promise_settled_by(const JSObject *object) {
    bool is_settler = object->class_id == JS_CLASS_PROMISE_RESOLVE_FUNCTION ||
                      object->class_id == JS_CLASS_PROMISE_REJECT_FUNCTION;
    const JSPromiseFunctionData *settler = is_settler ? object->u.promise_function_data : NULL;
    return settler != NULL && !settler->presolved->already_resolved
               ? JS_VALUE_GET_OBJ(settler->promise)
               : NULL;
}

static JSObject *spq_object_at(struct list_head *link) {
    JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
    return JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT ? (JSObject *)header : NULL;
}

static void spq_move_reactions(struct list_head *from, struct list_head *to, bool is_hopeless,
                               uint32_t stopped_task) {
    struct list_head *link = NULL;
    struct list_head *next = NULL;
    list_for_each_safe(link, next, from) {
        if (is_hopeless ||
            list_entry(link, JSPromiseReactionData, link)->spq_task == stopped_task) {
            list_del(link);
            list_add_tail(link, to);
        }
    }
}

/*
 * Frees what the stopped task waits for, and whatever waits for a promise that nothing is left to
 * settle, by which a host can tell. Returns whether there was any.
 */
static bool spq_drop_hopeless_reactions(JSRuntime *rt) {
    struct list_head *link = NULL;
    list_for_each(link, &rt->gc_obj_list) {
        const JSObject *object = spq_object_at(link);
        JSObject *promise = object != NULL ? spq_promise_settled_by(object) : NULL;
        if (promise != NULL) {
            promise->tmp_mark = true;
        }
    }
    struct list_head hopeless;
    init_list_head(&hopeless);
    list_for_each(link, &rt->gc_obj_list) {
        JSObject *promise = spq_object_at(link);
        if (promise != NULL && promise->class_id == JS_CLASS_PROMISE) {
            JSPromiseData *data = promise->u.promise_data;
            for (int outcome = 0; data != NULL && outcome < 2; outcome++) {
                spq_move_reactions(&data->promise_reactions[outcome], &hopeless, !promise->tmp_mark,
                                   rt->spq_limiter.stopped_task);
            }
            promise->tmp_mark = false;
        }
    }
    bool has_any = !list_empty(&hopeless);
    struct list_head *next = NULL;
    list_for_each_safe(link, next, &hopeless) {
        promise_reaction_data_free(rt, list_entry(link, JSPromiseReactionData, link));
    }
    return has_any;
}

/* Otherwise whatever imports one of them would wait for ever. */
static void spq_fail_stopped_modules(JSContext *ctx) {
    SPQ_BLOCK_IS_EXEMPT(ctx->rt);
    const spq_limiter *limiter = &ctx->rt->spq_limiter;
    JSHostPromiseRejectionTracker *tracker = ctx->rt->host_promise_rejection_tracker;
    ctx->rt->host_promise_rejection_tracker = NULL; /* the stop has a report of its own */
    struct list_head *link = NULL;
    list_for_each(link, &ctx->loaded_modules) {
        JSModuleDef *module = list_entry(link, JSModuleDef, link);
        if (module->status == JS_MODULE_STATUS_EVALUATING_ASYNC &&
            module->spq_task == limiter->stopped_task) {
            JSValueConst error = limiter->error;
            JSValue value = JS_NewModuleValue(ctx, module);
            js_async_module_execution_rejected(ctx, JS_UNDEFINED, 1, &error, 0, vc(&value));
            JS_FreeValue(ctx, value);
        }
    }
    ctx->rt->host_promise_rejection_tracker = tracker;
}

/* A reaction that is dropped may have been the last hope of another promise. */
static void spq_drop_pending_work(JSContext *ctx) {
    JSRuntime *rt = ctx->rt;
    spq_fail_stopped_modules(ctx);
    bool has_dropped = true;
    for (int pass = 0; has_dropped && pass < SPQ_MOST_PASSES_OVER_PROMISES; pass++) {
        spq_drop_jobs(rt);
        JS_RunGC(rt);
        has_dropped = spq_drop_hopeless_reactions(rt);
    }
    spq_drop_jobs(rt);
}

/* ---- Stopping ---- */

const char *spq_memory_stop_message = "the script passed its memory limit";

static void spq_stop(spq_limiter *limiter, sp_limit limit) {
    if (limiter->is_enforcing && !limiter->has_stopped) {
        limiter->has_stopped = true;
        limiter->passed = limit;
        limiter->stopped_task = limiter->task;
        limiter->refuses_above =
            spq_least(limiter->refuses_above, limiter->usage + SPQ_ROOM_TO_STOP);
    }
    SPQ_TICK_FALLS_DUE();
}

static bool spq_is_in_script(const JSRuntime *rt) {
    const JSStackFrame *frame = rt->current_stack_frame;
    while (frame != NULL && JS_GetFunctionBytecode(frame->cur_func) == NULL) {
        frame = frame->prev_frame;
    }
    return frame != NULL;
}

static void spq_check_clock(spq_limiter *limiter) {
    if (limiter->limits.time_ms > 0 && !limiter->has_stopped &&
        (limiter->checks_without_script > 0 || spi_platform_now_ms() > limiter->deadline_ms)) {
        /* Between two jobs there is no stack to report, so the stop waits for the next one's. */
        if (!spq_is_in_script(container_of(limiter, JSRuntime, spq_limiter)) &&
            limiter->checks_without_script++ < SPQ_MOST_CHECKS_WITHOUT_SCRIPT) {
            SPQ_TICK_FALLS_DUE();
            return;
        }
        spq_stop(limiter, SP_LIMIT_TIME);
    }
}

spq_exemption spq_begin_exemption(spq_limiter *limiter) {
    const spq_exemption exemption = {limiter, limiter->awaits_call, limiter->is_enforcing,
                                     limiter->has_stopped, limiter->refuses_above};
    limiter->awaits_call = limiter->is_enforcing = limiter->has_stopped = false;
    if (spq_distance(limiter->usage, limiter->refuses_above) < SPQ_ROOM_TO_STOP) {
        limiter->refuses_above = limiter->usage + SPQ_ROOM_TO_STOP;
    }
    return exemption;
}

void spq_end_exemption(const spq_exemption *exemption) {
    spq_limiter *limiter = exemption->limiter;
    limiter->awaits_call = exemption->awaits_call;
    limiter->is_enforcing = exemption->is_enforcing;
    limiter->has_stopped = exemption->has_stopped;
    limiter->refuses_above = exemption->refuses_above;
    if (limiter->has_stopped || limiter->usage > limiter->collects_above) {
        SPQ_TICK_FALLS_DUE();
    }
}

/* The script has no say in its stack, as it has in that of other errors. */
static void spq_add_stack(JSContext *ctx, JSValueConst error) {
    JSValue prepare = ctx->error_prepare_stack;
    JSValue most_frames = ctx->error_stack_trace_limit;
    bool was_building = ctx->rt->in_build_stack_trace;
    ctx->error_prepare_stack = JS_UNDEFINED;
    ctx->error_stack_trace_limit = js_int32(SPQ_FRAMES_IN_STOP);
    ctx->rt->in_build_stack_trace = false;

    build_backtrace(ctx, error, JS_UNDEFINED, NULL, 0, 0, 0);

    ctx->error_prepare_stack = prepare;
    ctx->error_stack_trace_limit = most_frames;
    ctx->rt->in_build_stack_trace = was_building;
}

static JSValue spq_new_stop(JSContext *ctx) {
    SPQ_BLOCK_IS_EXEMPT(ctx->rt);
    JSValue error = JS_MakeError2(ctx, JS_INTERNAL_ERROR, false,
                                  ctx->rt->spq_limiter.passed == SP_LIMIT_TIME
                                      ? "the script passed its time limit"
                                      : spq_memory_stop_message);
    if (JS_IsException(error)) {
        error = JS_NULL;
    }
    spq_add_stack(ctx, error);
    JS_SetUncatchableError(ctx, error);
    return error;
}

static void spq_throw_stop(JSContext *ctx) {
    spq_limiter *limiter = &ctx->rt->spq_limiter;
    if (!SPQ_HAS_THROWN_STOP(ctx->rt)) {
        limiter->error = spq_new_stop(ctx);
    }
    JS_Throw(ctx, js_dup(limiter->error));
    SPQ_TICK_FALLS_DUE();
}

/* ---- Counting memory ---- */

static size_t spq_size_of_block(const spq_limiter *limiter, const void *block) {
    return block != NULL ? limiter->allocator.js_malloc_usable_size(block) + MALLOC_OVERHEAD : 0;
}

static bool spq_fits_below(const spq_limiter *limiter, size_t mark, size_t size) {
    return size <= spq_distance(limiter->usage, mark);
}

static bool spq_may_grow(spq_limiter *limiter, size_t size) {
    if (!spq_fits_below(limiter, limiter->collects_above, size)) {
        SPQ_TICK_FALLS_DUE();
    }
    if (limiter->is_enforcing && SPQ_TICK_IS_DUE()) {
        spq_check_clock(limiter);
    }
    if (!spq_fits_below(limiter, limiter->refuses_above, size)) {
        spq_stop(limiter, SP_LIMIT_MEMORY);
        return false;
    }
    return true;
}

static void *spq_counted(spq_limiter *limiter, void *block) {
    limiter->usage += spq_size_of_block(limiter, block);
    return block;
}

static void *spq_counting_malloc(void *opaque, size_t size) {
    spq_limiter *limiter = opaque;
    return spq_may_grow(limiter, size)
               ? spq_counted(limiter, limiter->allocator.js_malloc(limiter->allocator_opaque, size))
               : NULL;
}

static void *spq_counting_calloc(void *opaque, size_t count, size_t size) {
    spq_limiter *limiter = opaque;
    if (!spq_may_grow(limiter, count * size)) {
        return NULL;
    }
    return spq_counted(limiter,
                       limiter->allocator.js_calloc(limiter->allocator_opaque, count, size));
}

static void *spq_counting_realloc(void *opaque, void *block, size_t size) {
    spq_limiter *limiter = opaque;
    size_t old_size = spq_size_of_block(limiter, block);
    if (!spq_may_grow(limiter, spq_distance(old_size, size))) {
        return NULL;
    }
    void *moved = limiter->allocator.js_realloc(limiter->allocator_opaque, block, size);
    limiter->usage -= moved != NULL ? old_size : 0;
    return spq_counted(limiter, moved);
}

/* The last block is the runtime, which holds the limiter. */
static void spq_counting_free(void *opaque, void *block) {
    spq_limiter *limiter = opaque;
    limiter->usage -= spq_size_of_block(limiter, block);
    limiter->allocator.js_free(limiter->allocator_opaque, block);
}

size_t sp_quickjs_memory_usage(JSRuntime *rt) {
    return rt->spq_limiter.usage;
}

/* ---- The marks ---- */

static size_t spq_held_back(const spq_limiter *limiter) {
    return spq_least(limiter->limits.memory_bytes / 8, SPQ_MOST_HELD_BACK);
}

/* Garbage may fill half of the room that is left. */
static size_t spq_next_collection(const spq_limiter *limiter) {
    size_t room = spq_distance(limiter->usage, limiter->stops_above);
    return limiter->stops_above - (room > spq_held_back(limiter) ? room / 2 : 0);
}

static void spq_set_marks(spq_limiter *limiter) {
    size_t limit = limiter->limits.memory_bytes;
    if (limit == 0) {
        limiter->collects_above = limiter->stops_above = limiter->refuses_above = SIZE_MAX;
        return;
    }
    size_t room_to_clean_up = spq_distance(limiter->usage, limit) / 4;
    size_t held_back = spq_least(spq_held_back(limiter), 3 * room_to_clean_up);
    limiter->stops_above = limit - held_back;
    limiter->refuses_above = limit - held_back / 2;
    limiter->collects_above = spq_next_collection(limiter);
}

static void spq_check_heap(JSRuntime *rt) {
    spq_limiter *limiter = &rt->spq_limiter;
    if (limiter->usage > limiter->collects_above && rt->gc_phase == JS_GC_PHASE_NONE &&
        !limiter->has_stopped) {
        JS_RunGC(rt);
        limiter->collects_above = spq_next_collection(limiter);
        if (limiter->usage > limiter->stops_above) {
            spq_stop(limiter, SP_LIMIT_MEMORY);
        }
    }
}

void spq_make_room(JSRuntime *rt, size_t size) {
    if (!spq_fits_below(&rt->spq_limiter, rt->spq_limiter.stops_above, size) &&
        rt->gc_phase == JS_GC_PHASE_NONE) {
        JS_RunGC(rt);
    }
}

bool spq_rope_fits(JSContext *ctx, size_t size) {
    spq_limiter *limiter = &ctx->rt->spq_limiter;
    if (size <= limiter->stops_above || !limiter->is_enforcing) {
        return true;
    }
    spq_stop(limiter, SP_LIMIT_MEMORY);
    spq_throw_stop(ctx);
    return false;
}

/* ---- Checks ---- */

bool spq_check_limits(JSContext *ctx) {
    spq_limiter *limiter = &ctx->rt->spq_limiter;
    /* The overdraft carries over, or a loop's ticks could all fall at its call, not its jump. */
    spq_refuel(min_uint32(spq_settle() + SPQ_FUEL_PER_TICK, SPQ_FUEL_PER_TICK));
    if (!limiter->is_enforcing) {
        return false;
    }
    spq_check_clock(limiter);
    spq_check_heap(ctx->rt);
    if (limiter->has_stopped) {
        spq_throw_stop(ctx);
    }
    return limiter->has_stopped;
}

static bool spq_is_hosts(const JSObject *function) {
    switch (function->class_id) {
    case JS_CLASS_C_FUNCTION:
        return !function->u.cfunc.spq_builtin.is_stock;
    case JS_CLASS_C_FUNCTION_DATA:
        return !spq_is_stock_data_function(function->u.c_function_data_record->func);
    default:
        return function->class_id == JS_CLASS_C_CLOSURE ||
               function->class_id >= JS_CLASS_INIT_COUNT;
    }
}

JSValue spq_check_result(JSContext *ctx, JSValueConst function, JSValue result) {
    spq_limiter *limiter = &ctx->rt->spq_limiter;
    if (spq_is_hosts(JS_VALUE_GET_OBJ(function))) {
        spq_check_clock(limiter);
    }
    bool is_in_doubt = limiter->has_stopped || limiter->usage > limiter->collects_above;
    if (is_in_doubt && spq_check_limits(ctx)) {
        JS_FreeValue(ctx, result);
        return JS_EXCEPTION;
    }
    return result;
}

typedef struct spq_sort {
    JSContext *ctx;
    spq_order *order;
} spq_sort;

/* Once all elements are equal, one more pass ends the sort. */
static int spq_order_until_stopped(const void *left, const void *right, void *opaque) {
    const spq_sort *sort = opaque;
    bool gives_up = SPQ_HAS_STOPPED(sort->ctx->rt) || SPQ_GIVES_UP(sort->ctx);
    return gives_up ? 0 : sort->order(left, right, NULL);
}

void spq_sort_elements(JSContext *ctx, void *elements, size_t count, size_t size,
                       spq_order *order) {
    bool may_stop = count > SPQ_ELEMENTS_SORTED_AT_ONCE && ctx->rt->spq_limiter.limits.time_ms > 0;
    rqsort(elements, count, size, may_stop ? spq_order_until_stopped : order,
           &(spq_sort){ctx, order});
}

/* ---- Calls ---- */

static bool spq_has_limits(const spq_limiter *limiter) {
    return limiter->limits.time_ms > 0 || limiter->limits.memory_bytes > 0;
}

static void spq_begin_call(spq_limiter *limiter, double time_ms) {
    if (limiter->depth++ > 0 || !limiter->awaits_call) {
        return;
    }
    limiter->awaits_call = false;
    limiter->is_enforcing = true;
    limiter->passed = SP_LIMIT_NONE;
    limiter->task = ++limiter->task_count;
    limiter->checks_without_script = 0;
    if (limiter->limits.time_ms > 0) {
        limiter->deadline_ms = spi_platform_now_ms() + time_ms;
    }
    /* The heap has shrunk since the marks were set. */
    if (limiter->limits.memory_bytes > 0 &&
        spq_next_collection(limiter) < limiter->collects_above) {
        spq_set_marks(limiter);
    }
}

void sp_quickjs_begin_call(JSContext *ctx) {
    spq_limiter *limiter = &ctx->rt->spq_limiter;
    spq_begin_call(limiter, limiter->limits.time_ms);
}

static void spq_recover(JSContext *ctx) {
    spq_limiter *limiter = &ctx->rt->spq_limiter;
    spq_throw_stop(ctx);
    spq_drop_pending_work(ctx);

    /* A module that was stopped throws it again at each import, where it is like any error. */
    JS_ClearUncatchableError(ctx, limiter->error);
    set_value(ctx, &limiter->error, JS_UNDEFINED);
    set_value(ctx, &ctx->error_back_trace, JS_UNDEFINED);
    limiter->has_stopped = false;
    spq_set_marks(limiter);
}

sp_limit sp_quickjs_end_call(JSContext *ctx) {
    spq_limiter *limiter = &ctx->rt->spq_limiter;
    if (--limiter->depth > 0 || !limiter->is_enforcing) {
        return limiter->has_stopped && spq_check_limits(ctx) ? limiter->passed : SP_LIMIT_NONE;
    }
    limiter->depth++; /* a finalizer may call in */
    spq_check_heap(ctx->rt);
    if (limiter->has_stopped) {
        spq_recover(ctx);
    }
    limiter->depth--;

    bool leaves_jobs = limiter->limits.time_ms > 0 && JS_IsJobPending(ctx->rt);
    limiter->ms_for_jobs =
        leaves_jobs ? limiter->deadline_ms - spi_platform_now_ms() : limiter->limits.time_ms;
    limiter->is_enforcing = false;
    limiter->awaits_call = spq_has_limits(limiter);
    return limiter->passed;
}

JSValue spq_limited_call_ends(JSContext *ctx, JSValue result) {
    if (sp_quickjs_end_call(ctx) == SP_LIMIT_NONE) {
        return result;
    }
    /* A module is its context's, which QuickJS asserts is never freed as a value. */
    if (!JS_IsModule(result)) {
        JS_FreeValue(ctx, result);
    }
    return JS_EXCEPTION;
}

SPQ_OUT_OF_LINE JSValue spq_call_with_limits(JSContext *ctx, JSValueConst function,
                                             JSValueConst this_value, JSValueConst new_target,
                                             int argc, JSValueConst *argv, int flags) {
    sp_quickjs_begin_call(ctx);
    return spq_limited_call_ends(
        ctx, JS_CallInternal(ctx, function, this_value, new_target, argc, argv, flags));
}

int spq_execute_job_with_limits(JSRuntime *rt, JSContext **job_context) {
    spq_begin_call(&rt->spq_limiter, rt->spq_limiter.ms_for_jobs);
    int status = JS_ExecutePendingJob(rt, job_context);
    return sp_quickjs_end_call(*job_context) == SP_LIMIT_NONE ? status : -1;
}

/* ---- Setting ---- */

void sp_quickjs_set_limits(JSRuntime *rt, const sp_limits *limits) {
    spq_limiter *limiter = &rt->spq_limiter;
    limiter->limits = limits != NULL ? *limits : (sp_limits){0};
    limiter->ms_for_jobs = limiter->limits.time_ms;
    limiter->awaits_call = spq_has_limits(limiter) && limiter->depth == 0;
    spq_set_marks(limiter);
}

sp_limit sp_quickjs_passed_limit(JSRuntime *rt) {
    return rt->spq_limiter.passed;
}

void spq_open_limiter(JSRuntime *rt) {
    spq_limiter *limiter = &rt->spq_limiter;
    limiter->error = JS_UNDEFINED;
    limiter->allocator = rt->mf;
    limiter->allocator_opaque = rt->malloc_state.opaque;
    limiter->usage = spq_size_of_block(limiter, rt);
    spq_set_marks(limiter);

    rt->malloc_state.opaque = limiter;
    rt->mf.js_malloc = spq_counting_malloc;
    rt->mf.js_calloc = spq_counting_calloc;
    rt->mf.js_realloc = spq_counting_realloc;
    rt->mf.js_free = spq_counting_free;
}

#endif

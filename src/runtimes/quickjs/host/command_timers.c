#define _POSIX_C_SOURCE 200809L /* nanosleep */
#include "command_timers.h"

#include <math.h>
#include <time.h>

#include "context.h"

#define MAX_DELAY_MS 2147483647.0

typedef struct timer {
    double due_ms;
    double period_ms; /* negative if it fires once */
    uint32_t id;
} timer;

/* A binary heap, soonest first. A cleared timer stays in it until it reaches the front. */
static timer *queue;
static size_t queue_size;
static size_t queue_capacity;

/* The callback of each timer that has not been cleared, by id. */
static JSValue callbacks;
static uint32_t last_id;

/* ---- The queue ---- */

static bool is_sooner(const timer *first, const timer *second) {
    return first->due_ms != second->due_ms ? first->due_ms < second->due_ms
                                           : first->id < second->id;
}

static bool enqueue(JSContext *ctx, timer added) {
    if (queue_size == queue_capacity) {
        size_t capacity = 2 * queue_capacity + 16;
        timer *grown = js_realloc(ctx, queue, capacity * sizeof *queue);
        if (grown == NULL) {
            return false;
        }
        queue = grown;
        queue_capacity = capacity;
    }
    size_t place = queue_size++;
    for (; place > 0 && is_sooner(&added, &queue[(place - 1) / 2]); place = (place - 1) / 2) {
        queue[place] = queue[(place - 1) / 2];
    }
    queue[place] = added;
    return true;
}

static timer dequeue(void) {
    timer soonest = queue[0];
    timer last = queue[--queue_size];
    size_t place = 0;
    for (size_t child = 1; child < queue_size; child = 2 * place + 1) {
        child += child + 1 < queue_size && is_sooner(&queue[child + 1], &queue[child]);
        if (!is_sooner(&queue[child], &last)) {
            break;
        }
        queue[place] = queue[child];
        place = child;
    }
    queue[place] = last;
    return soonest;
}

/* ---- What scripts call ---- */

/* Its data are the callback and then `count` arguments for it. */
static JSValue call_with_arguments(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                                   int count, JSValue *data) {
    (void)argc, (void)argv;
    return JS_Call(ctx, data[0], self, count, data + 1);
}

static JSValue bind_arguments(JSContext *ctx, int argc, JSValueConst *argv) {
    if (argc <= 2) {
        return JS_DupValue(ctx, argv[0]);
    }
    JSValue data[UINT8_MAX] = {argv[0]};
    int count = argc - 2;
    if (count >= UINT8_MAX) {
        return JS_ThrowRangeError(ctx, "too many arguments for a timer's callback");
    }
    memcpy(data + 1, argv + 2, (size_t)count * sizeof *data);
    return JS_NewCFunctionData(ctx, call_with_arguments, 0, count, count + 1, data);
}

static JSValue set_timer(JSContext *ctx, int argc, JSValueConst *argv, bool repeats) {
    double delay_ms = 0;
    if (!JS_IsFunction(ctx, argv[0])) {
        return JS_ThrowTypeError(ctx, "the callback must be a function");
    }
    if (JS_ToFloat64(ctx, &delay_ms, argv[1]) < 0) {
        return JS_EXCEPTION;
    }
    delay_ms = delay_ms > 0 && delay_ms <= MAX_DELAY_MS ? delay_ms : 0;

    JSValue callback = bind_arguments(ctx, argc, argv);
    timer added = {spq_now_ms() + delay_ms, repeats ? delay_ms : -1, ++last_id};
    if (JS_IsException(callback) || JS_SetPropertyUint32(ctx, callbacks, added.id, callback) < 0 ||
        !enqueue(ctx, added)) {
        return JS_EXCEPTION;
    }
    return JS_NewUint32(ctx, added.id);
}

static JSValue set_timeout(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self;
    return set_timer(ctx, argc, argv, false);
}

static JSValue set_interval(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self;
    return set_timer(ctx, argc, argv, true);
}

static void forget(JSContext *ctx, uint32_t id) {
    JSAtom key = JS_NewAtomUInt32(ctx, id);
    JS_DeleteProperty(ctx, callbacks, key, 0);
    JS_FreeAtom(ctx, key);
}

static JSValue clear_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    uint32_t id = 0;
    if (JS_ToUint32(ctx, &id, argv[0]) < 0) {
        return JS_EXCEPTION;
    }
    forget(ctx, id);
    return JS_UNDEFINED;
}

void spq_open_timers(JSContext *ctx) {
    callbacks = JS_NewObjectProto(ctx, JS_NULL);
    spq_define_function(ctx, "setTimeout", set_timeout, 2);
    spq_define_function(ctx, "setInterval", set_interval, 2);
    spq_define_function(ctx, "clearTimeout", clear_timer, 1);
    spq_define_function(ctx, "clearInterval", clear_timer, 1);
}

/* ---- Running them ---- */

bool spq_has_timers(JSContext *ctx) {
    for (; queue_size > 0; dequeue()) {
        JSValue callback = JS_GetPropertyUint32(ctx, callbacks, queue[0].id);
        bool is_cleared = JS_IsUndefined(callback);
        JS_FreeValue(ctx, callback);
        if (!is_cleared) {
            return true;
        }
    }
    return false;
}

/* Returns the time. No LMF record is open here, so a profile shows the wait as [idle]. */
static double sleep_until(double due_ms) {
    double now_ms = spq_now_ms();
    while (now_ms < due_ms) {
        double seconds = 0;
        double fraction = modf((due_ms - now_ms) / 1e3, &seconds);
        nanosleep(&(struct timespec){.tv_sec = (time_t)seconds, .tv_nsec = (long)(fraction * 1e9)},
                  NULL);
        now_ms = spq_now_ms();
    }
    return now_ms;
}

bool spq_run_next_timer(JSContext *ctx) {
    timer next = dequeue();
    double now_ms = sleep_until(next.due_ms);

    JSValue callback = JS_GetPropertyUint32(ctx, callbacks, next.id);
    if (next.period_ms < 0) {
        forget(ctx, next.id);
    } else {
        next.due_ms = now_ms + next.period_ms;
        enqueue(ctx, next); /* into the room that it has just left */
    }
    JSValue result = JS_Call(ctx, callback, JS_UNDEFINED, 0, NULL);
    bool has_thrown = JS_IsException(result);
    JS_FreeValue(ctx, result);
    JS_FreeValue(ctx, callback);
    return !has_thrown;
}

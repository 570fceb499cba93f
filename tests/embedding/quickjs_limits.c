/* Runs each argument as a script, with its jobs, under limits, and prints what became of it. */
#include <quickjs.h>
#include <samplepoint/quickjs.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define MEMORY_BYTES (4 << 20)

/* The limits' clock, on which a millisecond passes at each reading. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    static long now_ms;
    (void)clock;
    now_ms++;
    *time = (struct timespec){now_ms / 1000, now_ms % 1000 * 1000000};
    return 0;
}

static JSValue swallow(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)argc;
    JS_FreeValue(ctx, JS_Call(ctx, argv[0], self, 0, NULL));
    JS_FreeValue(ctx, JS_GetException(ctx));
    return JS_UNDEFINED;
}

/* Frees `value`. */
static void print(JSContext *ctx, JSValue value) {
    const char *text = JS_ToCString(ctx, value);
    puts(text);
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, value);
}

static void run(JSContext *ctx, const char *script) {
    static const char *const limit_names[] = {"none", "time", "memory"};
    JSRuntime *runtime = JS_GetRuntime(ctx);
    JSValue result = JS_Eval(ctx, script, strlen(script), "user.js", JS_EVAL_TYPE_GLOBAL);
    if (JS_IsObject(result)) {
        JSValue object = result;
        result = JS_GetPropertyStr(ctx, object, "value");
        JS_FreeValue(ctx, object);
    }
    JSContext *job_context = NULL;
    while (JS_IsJobPending(runtime)) {
        JS_ExecutePendingJob(runtime, &job_context);
    }
    printf("%s: ", limit_names[sp_quickjs_passed_limit(runtime)]);
    if (JS_HasException(ctx)) {
        JS_FreeValue(ctx, result);
        result = JS_GetException(ctx);
    }
    print(ctx, result);
}

int main(int argc, char **argv) {
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *ctx = JS_NewContext(runtime);
    JSValue global = JS_GetGlobalObject(ctx);
    JS_SetPropertyStr(ctx, global, "swallow", JS_NewCFunction(ctx, swallow, "swallow", 1));
    JS_FreeValue(ctx, global);

    sp_quickjs_set_limits(runtime, &(sp_limits){.time_ms = 2000, .memory_bytes = MEMORY_BYTES});
    for (int index = 1; index < argc; index++) {
        run(ctx, argv[index]);
    }
    bool has_kept_within = sp_quickjs_memory_usage(runtime) <= MEMORY_BYTES;
    JS_FreeContext(ctx);
    JS_FreeRuntime(runtime); /* which asserts that no object has leaked */
    return !has_kept_within;
}

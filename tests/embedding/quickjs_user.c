/* Runs a script in QuickJS, and writes its trace to standard output. */
#include <quickjs.h>
#include <samplepoint/session.h>
#include <stdio.h>

static bool write_out(void *context, const uint8_t *bytes, size_t size, uint64_t offset) {
    (void)offset;
    return fwrite(bytes, 1, size, context) == size;
}

int main(void) {
    static const char script[] =
        "function spin(end) { while (Date.now() < end) for (let i = 0; i < 1e4; i++); }\n"
        "spin(Date.now() + 100);";
    JSRuntime *runtime = JS_NewRuntime();
    JSContext *context = JS_NewContext(runtime);

    const sp_session_config config = {.sink = write_out, .sink_context = stdout};
    sp_session *session = NULL;
    sp_session_start(&config, &session);
    JSValue result = JS_Eval(context, script, sizeof script - 1, "user.js", JS_EVAL_TYPE_GLOBAL);
    sp_session_release(session);

    bool has_failed = JS_IsException(result);
    JS_FreeValue(context, result);
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
    return has_failed;
}

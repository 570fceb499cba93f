/* `console` and `print`. */
#include <math.h>

#include "context.h"
#include "inspect.h"

static void put_number(JSContext *ctx, DynBuf *out, JSValueConst value, bool is_whole) {
    double number = NAN;
    if (!JS_IsBigInt(value) && JS_ToFloat64(ctx, &number, value) < 0) {
        JS_FreeValue(ctx, JS_GetException(ctx));
    }
    JSValue shown = JS_NewFloat64(ctx, is_whole ? trunc(number) : number);
    spq_inspect(ctx, out, JS_IsBigInt(value) ? value : shown);
}

static void put_formatted(JSContext *ctx, DynBuf *out, char specifier, JSValueConst value) {
    if (strchr("dif", specifier) != NULL) {
        put_number(ctx, out, value, specifier == 'i');
    } else if (specifier != 'c') { /* which is a style */
        spq_inspect(ctx, out, value);
    }
}

/* Puts the string in `argv[0]` with its % specifiers filled in. Returns how many values it used. */
static int put_format(JSContext *ctx, DynBuf *out, int argc, JSValueConst *argv) {
    DynBuf format;
    spq_open_text(ctx, &format);
    spq_put_string(ctx, &format, argv[0]);

    int used = 1;
    for (size_t index = 0; index < format.size; index++) {
        bool is_percent = format.buf[index] == '%' && index + 1 < format.size;
        char specifier = is_percent ? (char)format.buf[index + 1] : '\0';
        if (specifier != '\0' && strchr("sdifoOc", specifier) != NULL && used < argc) {
            put_formatted(ctx, out, specifier, argv[used++]);
            index++;
        } else {
            dbuf_putc(out, format.buf[index]);
            index += specifier == '%';
        }
    }
    dbuf_free(&format);
    return used;
}

static JSValue log_to(FILE *stream, const char *heading, JSContext *ctx, int argc,
                      JSValueConst *argv) {
    DynBuf line;
    spq_open_text(ctx, &line);
    dbuf_putstr(&line, heading);
    int first = argc > 1 && JS_IsString(argv[0]) ? put_format(ctx, &line, argc, argv) : 0;
    for (int index = first; index < argc; index++) {
        dbuf_putstr(&line, index > 0 ? " " : "");
        spq_inspect(ctx, &line, argv[index]);
    }
    spq_write_line(stream, &line);
    return JS_UNDEFINED;
}

static JSValue log_output(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self;
    return log_to(stdout, "", ctx, argc, argv);
}

static JSValue log_error(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self;
    return log_to(stderr, "", ctx, argc, argv);
}

static JSValue log_unless(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self;
    if (JS_ToBool(ctx, argv[0])) {
        return JS_UNDEFINED;
    }
    return log_to(stderr, argc > 1 ? "Assertion failed: " : "Assertion failed", ctx, argc - 1,
                  argv + 1);
}

/* When console.time was called, for each timer. */
static JSValue start_times;

static JSAtom timer_name(JSContext *ctx, JSValueConst timer) {
    return JS_IsUndefined(timer) ? JS_NewAtom(ctx, "default") : JS_ValueToAtom(ctx, timer);
}

static JSValue start_timing(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    JSAtom timer = timer_name(ctx, argv[0]);
    bool is_done = timer != JS_ATOM_NULL &&
                   JS_SetProperty(ctx, start_times, timer, JS_NewFloat64(ctx, spq_now_ms())) >= 0;
    JS_FreeAtom(ctx, timer);
    return is_done ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue end_timing(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self, (void)argc;
    JSAtom timer = timer_name(ctx, argv[0]);
    if (timer == JS_ATOM_NULL) {
        return JS_EXCEPTION;
    }
    double start_ms = NAN;
    JS_ToFloat64(ctx, &start_ms, JS_GetProperty(ctx, start_times, timer));
    JS_DeleteProperty(ctx, start_times, timer, 0);

    DynBuf line;
    spq_open_text(ctx, &line);
    JSValue name = JS_AtomToValue(ctx, timer);
    spq_put_string(ctx, &line, name);
    JS_FreeValue(ctx, name);
    JS_FreeAtom(ctx, timer);
    if (isnan(start_ms)) {
        dbuf_putstr(&line, ": console.time has not been called");
    } else {
        dbuf_printf(&line, ": %.3fms", spq_now_ms() - start_ms);
    }
    spq_write_line(isnan(start_ms) ? stderr : stdout, &line);
    return JS_UNDEFINED;
}

/* As in qjs, every value is shown as its string. */
static JSValue print(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
    (void)self;
    DynBuf line;
    spq_open_text(ctx, &line);
    for (int index = 0; index < argc; index++) {
        dbuf_putstr(&line, index > 0 ? " " : "");
        spq_put_string(ctx, &line, argv[index]);
    }
    spq_write_line(stdout, &line);
    return JS_UNDEFINED;
}

void spq_open_console(JSContext *ctx) {
    start_times = JS_NewObjectProto(ctx, JS_NULL);
    spq_define_function(ctx, "console.log", log_output, 0);
    spq_define_function(ctx, "console.info", log_output, 0);
    spq_define_function(ctx, "console.debug", log_output, 0);
    spq_define_function(ctx, "console.warn", log_error, 0);
    spq_define_function(ctx, "console.error", log_error, 0);
    spq_define_function(ctx, "console.assert", log_unless, 1);
    spq_define_function(ctx, "console.time", start_timing, 1);
    spq_define_function(ctx, "console.timeEnd", end_timing, 1);
    spq_define_function(ctx, "print", print, 0);
}

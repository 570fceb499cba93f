#include "text.h"

#include "samplepoint/quickjs.h"

#define LINE_WIDTH 72

static void *reallocate(void *runtime, void *block, size_t size) {
    return js_realloc_rt(runtime, block, size);
}

void spq_open_text(JSContext *ctx, DynBuf *text) {
    dbuf_init2(text, JS_GetRuntime(ctx), reallocate);
}

JSValue spq_or_undefined(JSContext *ctx, JSValue value) {
    if (JS_IsException(value)) {
        JS_FreeValue(ctx, JS_GetException(ctx));
        return JS_UNDEFINED;
    }
    return value;
}

void spq_put_string(JSContext *ctx, DynBuf *out, JSValueConst value) {
    if (JS_IsSymbol(value)) {
        dbuf_putstr(out, "Symbol(");
        spq_put_property(ctx, out, value, "description");
        dbuf_putc(out, ')');
        return;
    }
    size_t size = 0;
    const char *text = JS_ToCStringLen(ctx, &size, value);
    if (text == NULL) {
        JS_FreeValue(ctx, JS_GetException(ctx));
        dbuf_putstr(out, "[no text]");
    } else if (size > 0) {
        dbuf_put(out, (const uint8_t *)text, size);
    }
    JS_FreeCString(ctx, text);
}

bool spq_put_property(JSContext *ctx, DynBuf *out, JSValueConst object, const char *name) {
    size_t start = out->size;
    JSValue value = spq_or_undefined(ctx, JS_GetPropertyStr(ctx, object, name));
    if (JS_IsString(value)) {
        spq_put_string(ctx, out, value);
    }
    JS_FreeValue(ctx, value);
    return out->size > start;
}

void spq_put_quoted(DynBuf *out, const char *text, size_t size) {
    static const char escaped[] = "\n\r\t\\'";
    static const char letters[] = "nrt\\'";

    dbuf_putc(out, '\'');
    for (size_t index = 0; index < size; index++) {
        uint8_t byte = (uint8_t)text[index];
        const char *escape = byte != 0 ? strchr(escaped, byte) : NULL;
        if (escape != NULL) {
            dbuf_printf(out, "\\%c", letters[escape - escaped]);
        } else if (byte < ' ' || byte == 0x7F) {
            dbuf_printf(out, "\\x%02X", byte);
        } else {
            dbuf_putc(out, byte);
        }
    }
    dbuf_putc(out, '\'');
}

static void put_indented(DynBuf *out, const char *text) {
    for (; *text != '\0'; text++) {
        dbuf_putc(out, (uint8_t)*text);
        if (*text == '\n') {
            dbuf_putstr(out, "  ");
        }
    }
}

void spq_put_list(DynBuf *out, const DynBuf *entries, const char *brackets, bool is_packed) {
    if (entries->size == 0 || entries->error) {
        dbuf_putstr(out, brackets);
        return;
    }
    const char *first = (const char *)entries->buf;
    const char *end = first + entries->size;
    bool has_line_breaks = memchr(first, '\n', entries->size) != NULL;
    bool is_one_line = entries->size <= LINE_WIDTH && !has_line_breaks;

    dbuf_putc(out, (uint8_t)brackets[0]);
    size_t line_start = out->size;
    for (const char *entry = first; entry < end; entry += strlen(entry) + 1) {
        if (entry != first) {
            dbuf_putc(out, ',');
        }
        bool has_room = out->size - line_start + strlen(entry) < LINE_WIDTH;
        if (!is_one_line && (entry == first || !is_packed || has_line_breaks || !has_room)) {
            dbuf_putstr(out, "\n ");
            line_start = out->size;
        }
        dbuf_putc(out, ' ');
        put_indented(out, entry);
    }
    dbuf_putc(out, is_one_line ? ' ' : '\n');
    dbuf_putc(out, (uint8_t)brackets[1]);
}

/* QuickJS encodes a lone surrogate as if it were a character, which UTF-8 forbids. */
static void replace_lone_surrogates(DynBuf *text) {
    static const uint8_t replacement[] = {0xEF, 0xBF, 0xBD};
    for (size_t index = 0; index + sizeof replacement <= text->size; index++) {
        if (text->buf[index] == 0xED && text->buf[index + 1] >= 0xA0) {
            memcpy(text->buf + index, replacement, sizeof replacement);
        }
    }
}

void spq_write_line(FILE *stream, DynBuf *line) {
    dbuf_putc(line, '\n');
    replace_lone_surrogates(line);
    if (!dbuf_error(line) && sp_quickjs_passed_limit(line->opaque) == SP_LIMIT_NONE) {
        fwrite(line->buf, 1, line->size, stream);
        fflush(stream);
    }
    dbuf_free(line);
}

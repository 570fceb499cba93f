#include "inspect.h"

#include <ctype.h>
#include <math.h>

#include "kinds.h"

#define MAX_DEPTH 3
#define MAX_ELEMENTS 100

/* An object that is being shown. */
typedef struct level {
    JSContext *ctx;
    JSValueConst object;
    const struct level *outer;
    int depth;
    DynBuf entries; /* as spq_put_list takes them */
} level;

static void put_value(JSContext *ctx, DynBuf *out, JSValueConst value, const level *outer);

static void put_child(level *parent, JSValue child) {
    child = spq_or_undefined(parent->ctx, child);
    put_value(parent->ctx, &parent->entries, child, parent);
    JS_FreeValue(parent->ctx, child);
}

static void end_entry(level *parent) {
    dbuf_putc(&parent->entries, '\0');
}

static uint32_t count_of(JSContext *ctx, JSValueConst object, const char *property) {
    JSValue value = spq_or_undefined(ctx, JS_GetPropertyStr(ctx, object, property));
    uint32_t count = 0;
    if (JS_IsNumber(value)) {
        JS_ToUint32(ctx, &count, value);
    }
    JS_FreeValue(ctx, value);
    return count;
}

static JSValue invoke(JSContext *ctx, JSValueConst object, const char *method) {
    JSAtom name = JS_NewAtom(ctx, method);
    JSValue result = JS_Invoke(ctx, object, name, 0, NULL);
    JS_FreeAtom(ctx, name);
    return spq_or_undefined(ctx, result);
}

/* ---- Entries ---- */

static void add_remainder(level *list, uint32_t count) {
    if (count > MAX_ELEMENTS) {
        dbuf_printf(&list->entries, "... %" PRIu32 " more", count - MAX_ELEMENTS);
        end_entry(list);
    }
}

static void add_elements(level *array, uint32_t length) {
    for (uint32_t index = 0; index < length && index < MAX_ELEMENTS; index++) {
        put_child(array, JS_GetPropertyUint32(array->ctx, array->object, index));
        end_entry(array);
    }
    add_remainder(array, length);
}

static void add_members(level *collection, uint32_t size, bool is_map) {
    JSContext *ctx = collection->ctx;
    JSValue iterator = invoke(ctx, collection->object, "entries");
    for (uint32_t index = 0; index < size && index < MAX_ELEMENTS; index++) {
        JSValue step = invoke(ctx, iterator, "next");
        JSValue pair = spq_or_undefined(ctx, JS_GetPropertyStr(ctx, step, "value"));
        if (is_map) {
            put_child(collection, JS_GetPropertyUint32(ctx, pair, 0));
            dbuf_putstr(&collection->entries, " => ");
        }
        put_child(collection, JS_GetPropertyUint32(ctx, pair, 1));
        end_entry(collection);
        JS_FreeValue(ctx, pair);
        JS_FreeValue(ctx, step);
    }
    JS_FreeValue(ctx, iterator);
    add_remainder(collection, size);
}

static void add_outcome(level *promise) {
    JSPromiseStateEnum state = JS_PromiseState(promise->ctx, promise->object);
    if (state == JS_PROMISE_PENDING) {
        dbuf_putstr(&promise->entries, "<pending>");
    } else {
        dbuf_putstr(&promise->entries, state == JS_PROMISE_REJECTED ? "<rejected> " : "");
        put_child(promise, JS_PromiseResult(promise->ctx, promise->object));
    }
    end_entry(promise);
}

static bool is_identifier(const char *text, size_t whole_size) {
    size_t size = 0;
    while (isalnum((uint8_t)text[size]) || text[size] == '_' || text[size] == '$') {
        size++;
    }
    return size > 0 && size == whole_size && !isdigit((uint8_t)text[0]);
}

static void put_key(level *owner, JSAtom key) {
    size_t size = 0;
    const char *text = JS_AtomToCStringLen(owner->ctx, &size, key);
    if (text != NULL && is_identifier(text, size)) {
        dbuf_putstr(&owner->entries, text);
    } else {
        put_child(owner, JS_AtomToValue(owner->ctx, key));
    }
    JS_FreeCString(owner->ctx, text);
    dbuf_putstr(&owner->entries, ": ");
}

/* Showing a value should not change the program, so getters are not called. */
static void add_property(level *owner, JSAtom key) {
    JSContext *ctx = owner->ctx;
    JSPropertyDescriptor property;
    if (JS_GetOwnProperty(ctx, &property, owner->object, key) <= 0) {
        JS_FreeValue(ctx, JS_GetException(ctx));
        return;
    }
    put_key(owner, key);
    if (property.flags & JS_PROP_GETSET) {
        dbuf_putstr(&owner->entries, JS_IsUndefined(property.getter) ? "[Setter]" : "[Getter]");
    } else {
        put_child(owner, JS_DupValue(ctx, property.value));
    }
    end_entry(owner);
    JS_FreeValue(ctx, property.value);
    JS_FreeValue(ctx, property.getter);
    JS_FreeValue(ctx, property.setter);
}

static void add_properties(level *owner) {
    JSContext *ctx = owner->ctx;
    JSPropertyEnum *keys = NULL;
    uint32_t count = 0;
    if (JS_GetOwnPropertyNames(ctx, &keys, &count, owner->object,
                               JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) < 0) {
        JS_FreeValue(ctx, JS_GetException(ctx));
    }
    for (uint32_t index = 0; index < count; index++) {
        add_property(owner, keys[index].atom);
        JS_FreeAtom(ctx, keys[index].atom);
    }
    js_free(ctx, keys);
}

static void add_cause(level *error) {
    JSAtom key = JS_NewAtom(error->ctx, "cause");
    JSPropertyDescriptor cause;
    if (JS_GetOwnProperty(error->ctx, &cause, error->object, key) > 0) {
        if (!(cause.flags & JS_PROP_ENUMERABLE)) {
            add_property(error, key);
        }
        JS_FreeValue(error->ctx, cause.value);
        JS_FreeValue(error->ctx, cause.getter);
        JS_FreeValue(error->ctx, cause.setter);
    }
    JS_FreeAtom(error->ctx, key);
}

/* ---- Objects ---- */

static void put_class_name(JSContext *ctx, DynBuf *out, JSValueConst object) {
    JSValue constructor = spq_or_undefined(ctx, JS_GetPropertyStr(ctx, object, "constructor"));
    if (!spq_put_property(ctx, out, constructor, "name")) {
        dbuf_putstr(out, spq_kind_of(ctx, object) == SPQ_ARRAY ? "Array" : "Object");
    }
    JS_FreeValue(ctx, constructor);
}

/* Puts the name of the class and a space, unless the brackets alone say as much. */
static void put_class_unless(const level *shown, DynBuf *out, const char *obvious) {
    size_t start = out->size;
    put_class_name(shown->ctx, out, shown->object);
    size_t size = out->size - start;
    if (size == strlen(obvious) && memcmp(out->buf + start, obvious, size) == 0) {
        out->size = start;
    } else {
        dbuf_putc(out, ' ');
    }
}

/* Puts the name of the class with the value of the property that counts, and returns that. */
static uint32_t put_class_and_count(const level *shown, DynBuf *out, const char *property) {
    uint32_t count = count_of(shown->ctx, shown->object, property);
    put_class_name(shown->ctx, out, shown->object);
    dbuf_printf(out, "(%" PRIu32 ") ", count);
    return count;
}

static void put_error(level *error, DynBuf *out) {
    spq_put_string(error->ctx, out, error->object);
    dbuf_putc(out, '\n');
    spq_put_property(error->ctx, out, error->object, "stack");
    if (!out->error && out->buf[out->size - 1] == '\n') {
        out->size--;
    }
    add_properties(error);
    add_cause(error);
    if (error->entries.size > 0) {
        dbuf_putc(out, ' ');
        spq_put_list(out, &error->entries, "{}", false);
    }
}

static void put_contents(level *shown, DynBuf *out, spq_kind kind) {
    switch (kind) {
    case SPQ_ARRAY:
        put_class_unless(shown, out, "Array");
        add_elements(shown, count_of(shown->ctx, shown->object, "length"));
        break;
    case SPQ_TYPED_ARRAY:
        add_elements(shown, put_class_and_count(shown, out, "length"));
        break;
    case SPQ_ARRAY_BUFFER:
        put_class_and_count(shown, out, "byteLength");
        break;
    case SPQ_MAP:
    case SPQ_SET:
        add_members(shown, put_class_and_count(shown, out, "size"), kind == SPQ_MAP);
        break;
    case SPQ_PROMISE:
        put_class_unless(shown, out, "Object");
        add_outcome(shown);
        break;
    default:
        put_class_unless(shown, out, "Object");
        add_properties(shown);
    }
    bool is_list = kind == SPQ_ARRAY || kind == SPQ_TYPED_ARRAY;
    spq_put_list(out, &shown->entries, is_list ? "[]" : "{}", is_list);
}

static bool is_being_shown(JSValueConst object, const level *inner) {
    while (inner != NULL && !JS_IsStrictEqual(inner->ctx, inner->object, object)) {
        inner = inner->outer;
    }
    return inner != NULL;
}

/* A live Map or Set is a proxy, with no constructor. Returns whether this is one, and was put. */
static bool put_live_collection(level *shown, DynBuf *out) {
    JSContext *ctx = shown->ctx;
    if (!JS_IsProxy(shown->object)) {
        return false;
    }
    JSValue tag = spq_or_undefined(ctx, JS_ToObjectString(ctx, shown->object));
    const char *text = JS_ToCString(ctx, tag);
    bool is_map = text != NULL && strcmp(text, "[object Map]") == 0;
    bool is_set = text != NULL && strcmp(text, "[object Set]") == 0;
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, tag);
    if (!is_map && !is_set) {
        return false;
    }
    uint32_t size = count_of(ctx, shown->object, "size");
    dbuf_putstr(out, is_map ? "Map" : "Set");
    dbuf_printf(out, size > 0 ? "(%" PRIu32 ") " : " ", size); /* a script's own proxy hides it */
    add_members(shown, size, is_map);
    spq_put_list(out, &shown->entries, "{}", false);
    return true;
}

static void put_object(JSContext *ctx, DynBuf *out, JSValueConst object, const level *outer) {
    level shown = {ctx, object, outer, outer != NULL ? outer->depth + 1 : 0};
    spq_kind kind = spq_kind_of(ctx, object);
    spq_open_text(ctx, &shown.entries);
    if (is_being_shown(object, outer)) {
        dbuf_putstr(out, "[Circular]");
    } else if (shown.depth >= MAX_DEPTH) {
        dbuf_putc(out, '[');
        put_class_name(ctx, out, object);
        dbuf_putc(out, ']');
    } else if (kind == SPQ_ERROR) {
        put_error(&shown, out);
    } else if (!put_live_collection(&shown, out)) {
        put_contents(&shown, out, kind);
    }
    dbuf_free(&shown.entries);
}

/* ---- Values with nothing inside ---- */

static void put_literal(JSContext *ctx, DynBuf *out, JSValueConst string) {
    DynBuf text;
    spq_open_text(ctx, &text);
    spq_put_string(ctx, &text, string);
    spq_put_quoted(out, (const char *)text.buf, text.size);
    dbuf_free(&text);
}

static void put_function(JSContext *ctx, DynBuf *out, JSValueConst function) {
    dbuf_putstr(out, "[Function: ");
    if (!spq_put_property(ctx, out, function, "name")) {
        dbuf_putstr(out, "<anonymous>");
    }
    dbuf_putc(out, ']');
}

static void put_date(JSContext *ctx, DynBuf *out, JSValueConst date) {
    JSValue text = invoke(ctx, date, "toISOString");
    spq_put_string(ctx, out, JS_IsString(text) ? text : date);
    JS_FreeValue(ctx, text);
}

static bool is_negative_zero(JSContext *ctx, JSValueConst value) {
    double number = 0;
    JS_ToFloat64(ctx, &number, value);
    return number == 0 && signbit(number);
}

static void put_value(JSContext *ctx, DynBuf *out, JSValueConst value, const level *outer) {
    spq_kind kind = spq_kind_of(ctx, value);
    if (kind == SPQ_STRING && outer != NULL) {
        put_literal(ctx, out, value);
    } else if (kind == SPQ_FUNCTION) {
        put_function(ctx, out, value);
    } else if (kind == SPQ_DATE) {
        put_date(ctx, out, value);
    } else if (JS_IsObject(value) && kind != SPQ_REGEXP && kind != SPQ_BOXED) {
        put_object(ctx, out, value, outer);
    } else {
        dbuf_putstr(out, kind == SPQ_NUMBER && is_negative_zero(ctx, value) ? "-" : "");
        spq_put_string(ctx, out, value);
        dbuf_putstr(out, kind == SPQ_BIG_INT ? "n" : "");
    }
}

void spq_inspect(JSContext *ctx, DynBuf *out, JSValueConst value) {
    put_value(ctx, out, value, NULL);
}

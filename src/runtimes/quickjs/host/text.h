/* Building text for people to read. Whatever a value throws on the way is dropped. */
#ifndef SPQ_TEXT_H
#define SPQ_TEXT_H

#include <stdbool.h>

#include "cutils.h"
#include "quickjs.h"

/* Starts an empty text, which counts towards the limit of memory. */
void spq_open_text(JSContext *ctx, DynBuf *text);

/* Gives undefined in place of an exception. */
JSValue spq_or_undefined(JSContext *ctx, JSValue value);

/* Appends what `String(value)` gives. */
void spq_put_string(JSContext *ctx, DynBuf *out, JSValueConst value);

/* The same for a property, if that is a string. Returns whether that added anything. */
bool spq_put_property(JSContext *ctx, DynBuf *out, JSValueConst object, const char *name);

/* Appends `text` as a string literal. */
void spq_put_quoted(DynBuf *out, const char *text, size_t size);

/*
 * Appends `entries`, each of which ends with a zero byte, between the two `brackets`. If they do
 * not fit on a line, each gets its own, or with `is_packed` they fill as few as they can.
 */
void spq_put_list(DynBuf *out, const DynBuf *entries, const char *brackets, bool is_packed);

/* Writes `line` and a newline at once, unless a limit has cut it short, and frees it. */
void spq_write_line(FILE *stream, DynBuf *line);

#endif

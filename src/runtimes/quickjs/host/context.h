/* A QuickJS with the globals that both `samplepoint run` and createQuickJS give a script. */
#ifndef SPQ_CONTEXT_H
#define SPQ_CONTEXT_H

#include "quickjs.h"

/*
 * A program opens one, and it lasts to the end. Recursion beyond `stack_limit` bytes of C stack is
 * a catchable error. Returns null when out of memory.
 */
JSContext *spq_open_context(size_t stack_limit);

/* `name` is that of a global, or `global.method`, for which the global is made if need be. */
void spq_define_function(JSContext *ctx, const char *name, JSCFunction *function, int length);

/* Milliseconds since the context was opened. */
double spq_now_ms(void);

void spq_open_console(JSContext *ctx);

/* The global `samplepoint`. */
void spq_open_marks(JSContext *ctx);

#endif

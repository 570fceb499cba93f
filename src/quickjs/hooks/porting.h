/* What QuickJS needs to run well in WebAssembly, with or without the profiler. */
#ifndef SPQ_HOOKS_PORTING_H
#define SPQ_HOOKS_PORTING_H

#if defined(__wasm__) || defined(__linux__)
#include <malloc.h>
#endif

#include "quickjs.h"

/*
 * QuickJS limits recursion by the stack in linear memory, but it is the engine's own stack that
 * traps, and a function may use the second without the first. So every check takes some room.
 */
#define SPQ_TAKE_STACK() \
    char spq_room[128];  \
    __asm__ volatile("" : : "r"(spq_room))

/* The stack has gone `excess` bytes past the limit, which the host may allow: see ../stack.h. */
__attribute__((cold)) int spq_stack_is_full(size_t excess);

/* That getter calls nothing, and must work where the stack has just overflowed. */
__attribute__((cold)) bool spq_reads_error_stack(JSValueConst c_function);

/* Stock QuickJS keeps the imports of a module that fails to load, though they may point at it. */
void spq_free_failed_module(JSContext *ctx, JSModuleDef *module);

#endif

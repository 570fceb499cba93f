/* What QuickJS needs to run well in WebAssembly, with or without the profiler. */
#ifndef SPQ_HOOKS_PORTING_H
#define SPQ_HOOKS_PORTING_H

#if defined(__wasm__) || defined(__linux__)
#include <malloc.h>
#endif

#include "quickjs.h"

/* Binaryen inlines any function that has one caller, whatever it is told, unless it is exported. */
#define SPQ_OUT_OF_LINE __attribute__((noinline, used))

/* The engine is compiled for size, which would leave a call in some hot hooks. */
#define SPQ_INLINE __attribute__((always_inline))

/*
 * QuickJS limits recursion by the stack in linear memory, but it is the engine's own stack that
 * traps, and a function may use the second without the first. So every check takes some room.
 */
#define SPQ_TAKE_STACK() \
    char spq_room[128];  \
    __asm__ volatile("" : : "r"(spq_room))

/* The stack has gone `excess` bytes past the limit, which the host may allow: see ../engine.h. */
__attribute__((cold)) int spq_stack_is_full(size_t excess);

/* That getter calls nothing, and must work where the stack has just overflowed. */
__attribute__((cold)) bool spq_reads_error_stack(JSValueConst c_function);

/* Stock QuickJS keeps the imports of a module that fails to load, though they may point at it. */
void spq_free_failed_module(JSContext *ctx, JSModuleDef *module);

/* How far local time is ahead of UTC, in milliseconds: see ../adapter/local_time_impl.h. */
int64_t spq_zone_offset(int64_t utc);
int64_t spq_zone_offset_at_local(int64_t local);

/* Only the clock can tell what a C function costs that is not QuickJS's own. */
typedef struct spq_builtin {
    bool is_stock;
    uint8_t library; /* 0 if it is in none */
    uint8_t entry;
} spq_builtin;

spq_builtin spq_find_builtin(JSCFunction *function, int magic, const char *name);
bool spq_is_stock_data_function(JSCFunctionData *code);

#define SPQ_C_FUNCTION_FIELDS spq_builtin spq_builtin;
#define SPQ_C_FUNCTION_CREATED(p) ((p)->u.cfunc.spq_builtin = spq_find_builtin(func, magic, name))

/* With a 32-bit size_t the product could wrap around. No allocation of half that range succeeds. */
#define SPQ_ARRAY_BYTES(count, element) \
    ((count) > SIZE_MAX / 2 / sizeof(element) ? SIZE_MAX / 2 : (count) * sizeof(element))

/* Frees an entry of a WeakMap whose key has died. */
struct JSRuntime;
struct JSMapRecord;
void spq_free_weak_entry(struct JSRuntime *rt, struct JSMapRecord *entry);

#endif

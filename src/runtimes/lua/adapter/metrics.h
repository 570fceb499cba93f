/* What the counters learn from Lua, beside its allocations and collections. */
#ifndef SPL_METRICS_H
#define SPL_METRICS_H

#include <stddef.h>

struct spl_code;

/* An instance is a global_State. */
size_t spl_heap_size(const void *instance);

/* Counts a function once, however often it is compiled again. */
void spl_count_code(const struct spl_code *code);

#endif

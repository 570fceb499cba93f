/*
 * The functions whose branches are counted or recorded. A record outlives its function, and serves
 * every copy of it: inlined, compiled, interpreted or loaded again.
 */
#ifndef SPL_INSTRUMENTED_H
#define SPL_INSTRUMENTED_H

#include "blocks.h"
#include "schema.h"

typedef struct spl_instrumented {
    struct spl_instrumented *older;
    const char *name;
    const char *chunk;
    uint32_t defined_line;
    uint32_t defined_column;
    spl_blocks blocks;
    uint32_t probe_count;
    struct spl_probe *probes; /* by rising offset; only when counting */
    uint32_t *hints;          /* null until the function is compiled or inlined */
    spl_schema schema;

    uint32_t id;
    uint32_t *first_probe_at; /* for each instruction */
} spl_instrumented;

typedef struct spl_layout_entry {
    const char *name;
    uint32_t value;
} spl_layout_entry;

typedef struct spl_instrumented_list {
    const spl_layout_entry *layout; /* first, since it tells where all else is */
    spl_instrumented *newest;
    uint32_t left_out_count; /* functions that there was no memory for */
    size_t bytes_left;
} spl_instrumented_list;

extern spl_instrumented_list spl_all_instrumented;

#ifdef SPL_TRAINING
spl_instrumented *spl_begin_instrumenting(Proto *proto);

/* Null if the function cannot be instrumented. */
static inline spl_instrumented *spl_instrument(const Proto *proto) {
    bool is_decided = proto->instrumented != NULL || proto->is_left_out;
    return is_decided ? proto->instrumented : spl_begin_instrumenting((Proto *)proto);
}
#endif

#endif

/*
 * What a language runtime adds to runtime.h so that leaks can be found: which of its allocations
 * are still live, and what holds them. It reports its blocks of memory as they come and go, and
 * gives its sp_runtime a walker that lists what each object refers to.
 */
#ifndef SAMPLEPOINT_HEAP_H
#define SAMPLEPOINT_HEAP_H

#include "runtime.h"

/* ---- Blocks. Only the first of these walks the stack or runs a sink. ------------------------ */

/*
 * As sp_allocated, for a `block` of `instance` that is new or has grown by `size`. If it returns
 * true, the block is followed: keep a bit that says so, and make the next three calls for it.
 */
static inline bool sp_block_allocated(const void *instance, const void *block, size_t size,
                                      const char *type);

SP_API void sp_block_moved(const void *from, const void *to);
SP_API void sp_block_shrank(const void *block, size_t old_size, size_t new_size);
SP_API void sp_block_freed(const void *block);

/*
 * Bracket a cycle that frees all that was garbage at its start. What has outlived one counts as
 * live when a session ends where the heap cannot be walked.
 */
SP_API void sp_whole_collection_begins(const void *instance);
SP_API void sp_whole_collection_ends(const void *instance);

/* Setting up is over. Running sessions will not report what was allocated so far as live. */
SP_API void sp_program_begins(void);

/*
 * The program has done its work, and what follows is tearing down. The running sessions will report
 * what is live now. Call it where the collector could run.
 */
SP_API void sp_program_ends(void);

/* ---- Walking the heap ----------------------------------------------------------------------- */

typedef struct sp_heap_walk sp_heap_walk;

typedef struct sp_heap_node {
    const void *address; /* tells nodes apart, and is a multiple of 4 */
    uint32_t kind;       /* yours; the instance itself is a node of kind 0 */
} sp_heap_node;

typedef enum sp_encoding {
    SP_UTF8 = 0,
    SP_LATIN1 = 1,
    SP_UTF16 = 2
} sp_encoding;

typedef struct sp_heap_text {
    const void *data;
    size_t size; /* in bytes */
    sp_encoding encoding;
} sp_heap_text;

typedef enum sp_edge_type {
    SP_EDGE_PROPERTY = 0, /* a field, or with no name an element */
    SP_EDGE_VARIABLE = 1,
    SP_EDGE_INTERNAL = 2,
    SP_EDGE_HANDLE = 3, /* the host holds the target */
    SP_EDGE_WEAK = 4
} sp_edge_type;

typedef struct sp_heap_edge {
    sp_edge_type type;
    sp_heap_text name; /* it must not change during the walk */
    uint32_t index;    /* stands in for a name whose data is null */
} sp_heap_edge;

typedef enum sp_node_type {
    SP_NODE_OBJECT = 0,
    SP_NODE_STRING = 1,
    SP_NODE_FUNCTION = 2,
    SP_NODE_CODE = 3,
    SP_NODE_INTERNAL = 4
} sp_node_type;

typedef struct sp_node_info {
    sp_node_type type;
    sp_heap_text name; /* an object's class, a string's text, or a function's name */
} sp_node_info;

/* The callbacks must leave the guest as it was, and must neither allocate in it nor run it. */
typedef struct sp_heap_walker {
    /* Adds the node's blocks and edges. Those of the instance lead to the roots. */
    void (*visit)(sp_heap_walk *walk, const void *instance, sp_heap_node node);
    /* Fills in the zeroed `info`, whose text need last only until the next call. */
    void (*describe)(const void *instance, sp_heap_node node, sp_node_info *info);
    /*
     * Null if every block that the roots do not lead to is garbage. Otherwise this adds an edge to
     * each object that may be, and a block that no node has is live until it is freed.
     */
    void (*add_suspects)(sp_heap_walk *walk, const void *instance);
    /* Whether the heap is whole, now that the guest has called the host. Null means always. */
    bool (*can_walk)(const void *instance);
    /*
     * A number for the place in the script that is allocating, such as the address of its
     * instruction, given an LMF record's thread. It must be quick, and may be inexact or null: it
     * only gives rare places more samples.
     */
    uintptr_t (*place)(const void *thread);
} sp_heap_walker;

/* The node that is being visited owns `block`, whose address is a multiple of 4. */
SP_API void sp_heap_add_block(sp_heap_walk *walk, const void *block, size_t size);

SP_API void sp_heap_add_edge(sp_heap_walk *walk, const sp_heap_edge *edge, sp_heap_node target);

/* The node `key` holds `value`, but only if both it and the block `table` are reached. */
SP_API void sp_heap_add_weak_entry(sp_heap_walk *walk, const void *table, const void *key,
                                   sp_heap_node value);

#ifdef SAMPLEPOINT_PERF
#include "on/heap.h"
#else
#include "off/heap.h"
#endif

#endif

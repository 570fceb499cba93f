/* What we keep for each runtime, beside QuickJS's own. */
#ifndef SPQ_VARIANT_GUEST_H
#define SPQ_VARIANT_GUEST_H

#include <malloc.h> /* which cutils.h uses */

#include "cutils.h"
#include "list.h"
#include "variant.h"

struct spq_guest {
    JSRuntime *rt;
    struct list_head blocks;
    struct list_head handles;
    struct list_head contexts;
    struct list_head disposed_contexts; /* which a pending job may still point at */
    size_t memory_limit;                /* 0 for none */
    size_t stack_start;                 /* these three are depths of the C stack */
    size_t stack_limit;                 /* the app's */
    size_t stack_checkpoint;            /* beyond which QuickJS asks before it goes on */
    uint32_t until_tick;                /* while another runs */
    bool has_put_off_asking;            /* the interrupt handler, until a script runs */
};

static inline spq_guest *spq_guest_of(JSRuntime *rt) {
    return JS_GetRuntimeOpaque(rt);
}

/* ---- handles.c ---- */

void spq_list_handles(JSRuntime *rt, void (*add)(JSValueConst value));

/* Those that the app never disposed of. Their values have gone with the runtime. */
void spq_free_listed_handles(spq_guest *guest);

/* ---- running.c ---- */

/* Whether a call into it is the innermost. */
bool spq_is_running(const spq_guest *guest);

void spq_forget_running(void);

void spq_open_guest_stack(spq_guest *guest);

/* ---- memory.c ---- */

/* Its opaque pointer is the guest, which lists the blocks. */
extern const JSMallocFunctions spq_listing_allocator;

void spq_free_listed_blocks(spq_guest *guest);

void spq_set_memory_limit(spq_guest *guest, size_t limit);

#endif

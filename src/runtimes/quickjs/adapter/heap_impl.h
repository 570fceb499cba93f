/* Allocations, and the collector. */
#ifndef SPQ_ADAPTER_HEAP_H
#define SPQ_ADAPTER_HEAP_H

#include "frames_impl.h"

#define SPQ_OTHER_TYPE "internal"

void spq_runtime_opened(const JSRuntime *rt) {
    sp_instance_opened(&spq_runtime, rt);
}

const char *spq_allocation_type = SPQ_OTHER_TYPE;

/* Returns whether the block is to be followed. */
SPQ_INLINE static inline bool spq_count_allocation(const JSRuntime *rt, const void *block,
                                                   size_t size) {
    const char *type = spq_allocation_type;
    spq_allocation_type = SPQ_OTHER_TYPE;
    return sp_block_allocated(rt, block, size, type);
}

/* As the engine counts it toward its limit. An app's allocator may not tell the usable size. */
SPQ_INLINE void *spq_allocated(JSRuntime *rt, void *block, size_t size) {
    size_t usable = js_arena_usable_size(rt, block);
    size_t counted = (usable > size ? usable : size) + MALLOC_OVERHEAD;
    js_rc(block)->spq_is_followed = spq_count_allocation(rt, block, counted);
    return block;
}

/* Beforehand, since a sample reads the atoms, whose table may be the block that is moving. */
const void *spq_reallocates(const JSRuntime *rt, void *block, size_t old_size, size_t size) {
    if (spq_count_allocation(rt, block, size > old_size ? size - old_size : 0)) {
        js_rc(block)->spq_is_followed = true;
    }
    return js_rc(block)->spq_is_followed ? block : NULL;
}

void spq_reallocated(JSRuntime *rt, const void *followed, void *block, size_t old_size) {
    js_rc(block)->spq_is_followed = followed != NULL;
    if (followed != NULL) {
        sp_block_moved(followed, block);
        sp_block_shrank(block, old_size, js_arena_usable_size(rt, block));
    }
}

static const char spq_collector_name[] = SP_LABEL_GC;

/* A collection can start a cascade, and both run finalizers, but one [gc] frame is enough. */
void spq_collection_begins(sp_lmf *record) {
    if (sp_lmf_newest()->label != spq_collector_name) {
        spq_push_timed(record, spq_collector_name);
    }
}

void spq_collection_ends(sp_lmf *record) {
    for (const sp_lmf *open = sp_lmf_newest(); open != record; open = open->previous) {
        if (open->label == spq_collector_name) {
            return;
        }
    }
    spq_pop_record(record);
}

int32_t spq_weight_of(const JSGCObjectHeader *object) {
    if (JS_GC_TYPE(object) != JS_GC_OBJ_TYPE_JS_OBJECT) {
        return 1;
    }
    const JSObject *value = (const JSObject *)object;
    uint32_t elements = value->shape->prop_count;
    if (value->class_id == JS_CLASS_ARRAY) {
        elements += value->u.array.count;
    } else if (value->class_id >= JS_CLASS_MAP && value->class_id <= JS_CLASS_WEAKSET &&
               value->u.map_state != NULL) {
        return 1 + (int32_t)value->u.map_state->record_count;
    }
    return 1 + (int32_t)(elements / SPQ_ELEMENTS_PER_OBJECT);
}

#endif

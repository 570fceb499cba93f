/* Gives QuickJS's heap to the sampler, for leaks and snapshots. */
#ifndef SPQ_ADAPTER_HEAP_WALKER_H
#define SPQ_ADAPTER_HEAP_WALKER_H

#include "heap_names_impl.h"
#include "heap_roots_impl.h"

static void spq_visit(sp_heap_walk *walk, const void *instance, sp_heap_node node) {
    void *address = (void *)node.address;
    spq_walking.walk = walk;
    spq_walking.rt = (JSRuntime *)instance;
    if (node.kind == SPQ_NODE_RUNTIME) {
        spq_visit_runtime(address);
        return;
    }
    spq_add_block(address);
    if (node.kind == SPQ_NODE_COLLECTED) {
        spq_visit_collected(address);
    } else if (node.kind == SPQ_NODE_ROPE) {
        spq_add_value(spq_internal("first"), ((JSStringRope *)address)->left);
        spq_add_value(spq_internal("second"), ((JSStringRope *)address)->right);
    } else if (node.kind == SPQ_NODE_WEAK_ENTRY) {
        spq_visit_weak_entry(address);
    } else if (node.kind != SPQ_NODE_BIGINT) {
        spq_visit_string(address);
    }
}

static bool spq_can_walk(const void *instance) {
    return ((const JSRuntime *)instance)->gc_phase == JS_GC_PHASE_NONE;
}

/* A frame has no position until its first call, and then its code has to do. */
static uintptr_t spq_allocating_place(const void *thread) {
    const JSStackFrame *frame = ((const JSRuntime *)thread)->current_stack_frame;
    while (frame != NULL && spq_code_of(frame) == NULL) {
        frame = frame->prev_frame;
    }
    if (frame == NULL) {
        return 0;
    }
    return frame->cur_pc != NULL ? (uintptr_t)frame->cur_pc : (uintptr_t)spq_code_of(frame);
}

static const sp_heap_walker spq_heap_walker = {
    .visit = spq_visit,
    .describe = spq_describe_node,
    .add_suspects = spq_add_suspects,
    .can_walk = spq_can_walk,
    .place = spq_allocating_place,
};

#endif

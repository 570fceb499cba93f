/*
 * Where a walk of the heap starts. QuickJS keeps no roots: a root is an object whose count of
 * references is more than the heap explains.
 */
#ifndef SPQ_ADAPTER_HEAP_ROOTS_H
#define SPQ_ADAPTER_HEAP_ROOTS_H

#include "heap_edges_impl.h"

static void spq_uncount(JSRuntime *rt, JSGCObjectHeader *object) {
    (void)rt;
    JS_REF_COUNT(object)--;
}

static void spq_recount(JSRuntime *rt, JSGCObjectHeader *object) {
    (void)rt;
    JS_REF_COUNT(object)++;
}

/* Of a slot in the table of atoms. Only a symbol has any. */
static const JSWeakRefRecord *spq_weak_references_to(const JSString *atom) {
    bool is_symbol = !atom_is_free(atom) && spq_kind_of_string(atom) == SPQ_NODE_SYMBOL;
    return is_symbol ? atom->first_weak_ref : NULL;
}

/* The collector does not look at these, so they would pass for the host's. */
static void spq_mark_values_under_symbols(JSRuntime *rt, JS_MarkFunc *mark) {
    for (int atom = 0; atom < rt->atom_size; atom++) {
        for (const JSWeakRefRecord *record = spq_weak_references_to(rt->atom_array[atom]);
             record != NULL; record = record->next_weak_ref) {
            if (record->kind == JS_WEAK_REF_KIND_MAP) {
                JS_MarkValue(rt, record->u.map_record->value, mark);
            }
        }
    }
}

static void spq_mark_known_references(JSRuntime *rt, JS_MarkFunc *mark) {
    struct list_head *link = NULL;
    spq_mark_values_under_symbols(rt, mark);
    list_for_each(link, &rt->gc_obj_list) {
        mark_children(rt, list_entry(link, JSGCObjectHeader, link), mark);
    }
    list_for_each(link, &rt->job_list) {
        const JSJobEntry *job = list_entry(link, JSJobEntry, link);
        JS_MarkValue(rt, job->spq_origin.code, mark);
        for (int index = 0; index < job->argc; index++) {
            JS_MarkValue(rt, job->argv[index], mark);
        }
    }
    for (const JSStackFrame *frame = rt->current_stack_frame; frame; frame = frame->prev_frame) {
        const JSFunctionBytecode *code = spq_code_of(frame);
        for (int index = 0; code != NULL && index < code->var_count; index++) {
            JS_MarkValue(rt, frame->var_buf[index], mark);
        }
    }
}

static uint32_t spq_handle_count;

static sp_heap_edge spq_next_handle(void) {
    return (sp_heap_edge){SP_EDGE_HANDLE, .index = ++spq_handle_count};
}

/* QuickJS has no list of its strings, symbols and big integers, so the host must tell. */
static void spq_add_host_primitive(JSValueConst value) {
    if (JS_VALUE_HAS_REF_COUNT(value) && !JS_IsObject(value)) {
        spq_add_value(spq_next_handle(), value);
    }
}

static void spq_visit_runtime(JSRuntime *rt) {
    struct list_head *link = NULL;
    spq_handle_count = 0;
    spq_mark_known_references(rt, spq_uncount);
    list_for_each(link, &rt->gc_obj_list) {
        const JSGCObjectHeader *object = list_entry(link, JSGCObjectHeader, link);
        if (JS_REF_COUNT(object) > 0) {
            spq_add_node(JS_GC_TYPE(object) == JS_GC_OBJ_TYPE_JS_OBJECT ? spq_next_handle()
                                                                        : spq_internal("in use"),
                         object, SPQ_NODE_COLLECTED);
        }
    }
    spq_mark_known_references(rt, spq_recount);
    if (spq_list_host_values != NULL) {
        spq_list_host_values(rt, spq_add_host_primitive);
    }

    list_for_each(link, &rt->job_list) {
        const JSJobEntry *job = list_entry(link, JSJobEntry, link);
        spq_add_value(spq_internal("pending job"), job->spq_origin.code);
        spq_add_value(spq_internal("pending job"), job->spq_origin.name);
        for (int index = 0; index < job->argc; index++) {
            spq_add_value(spq_internal("pending job"), job->argv[index]);
        }
    }
    for (const JSStackFrame *frame = rt->current_stack_frame; frame; frame = frame->prev_frame) {
        spq_add_variables(frame);
    }
}

static void spq_suspect_weak_entries(const JSWeakRefRecord *record) {
    for (; record != NULL; record = record->next_weak_ref) {
        if (record->kind == JS_WEAK_REF_KIND_MAP) {
            spq_add_node(spq_internal("internal"), record, SPQ_NODE_WEAK_ENTRY);
        }
    }
}

/* All other garbage has been freed already. */
static void spq_add_suspects(sp_heap_walk *walk, const void *instance) {
    JSRuntime *rt = (JSRuntime *)instance;
    struct list_head *link = NULL;
    spq_walking.walk = walk;
    spq_walking.rt = rt;
    /* These never shrink, so they would blame whatever once had the most garbage. */
    spq_add_block(rt->atom_array);
    spq_add_block(rt->atom_hash);
    spq_add_block(rt->shape_hash);
    list_for_each(link, &rt->gc_obj_list) {
        JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
        spq_add_marked(rt, header);
        if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT) {
            spq_suspect_weak_entries(((JSObject *)header)->first_weak_ref);
        }
    }
    for (int atom = 0; atom < rt->atom_size; atom++) {
        spq_suspect_weak_entries(spq_weak_references_to(rt->atom_array[atom]));
    }
}

#endif

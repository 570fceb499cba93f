/*
 * What each of QuickJS's objects refers to. Common classes have named edges, and the others tell
 * theirs through their own gc_mark.
 */
#ifndef SPQ_ADAPTER_HEAP_EDGES_H
#define SPQ_ADAPTER_HEAP_EDGES_H

#include "names_impl.h"

enum {
    SPQ_NODE_RUNTIME,
    SPQ_NODE_COLLECTED, /* anything with a JSGCObjectHeader */
    SPQ_NODE_STRING,
    SPQ_NODE_SYMBOL,
    SPQ_NODE_ROPE,
    SPQ_NODE_BIGINT,
    SPQ_NODE_WEAK_ENTRY /* the JSWeakRefRecord of a WeakMap or WeakSet */
};

/* A JS_MarkFunc is given no context. */
static struct {
    sp_heap_walk *walk;
    JSRuntime *rt;
} spq_walking;

static sp_heap_text spq_ascii(const char *text) {
    return (sp_heap_text){text, strlen(text), SP_UTF8};
}

static sp_heap_text spq_text_of_string(JSString *string) {
    return (sp_heap_text){strv(string), (size_t)string->len << string->is_wide_char,
                          string->is_wide_char ? SP_UTF16 : SP_LATIN1};
}

static sp_heap_edge spq_internal(const char *name) {
    return (sp_heap_edge){SP_EDGE_INTERNAL, .name = spq_ascii(name)};
}

static sp_heap_edge spq_edge_named(sp_edge_type type, JSAtom name) {
    if (__JS_AtomIsTaggedInt(name)) {
        return (sp_heap_edge){type, .index = __JS_AtomToUInt32(name)};
    }
    return (sp_heap_edge){type, .name = spq_text_of_string(spq_walking.rt->atom_array[name])};
}

static void spq_add_block(const void *block) {
    if (block != NULL) {
        sp_heap_add_block(spq_walking.walk, block,
                          js_arena_usable_size(spq_walking.rt, block) + MALLOC_OVERHEAD);
    }
}

static void spq_add_node(sp_heap_edge edge, const void *address, uint32_t kind) {
    if (address != NULL) {
        sp_heap_add_edge(spq_walking.walk, &edge, (sp_heap_node){address, kind});
    }
}

static uint32_t spq_kind_of_string(const JSString *string) {
    return string->atom_type > JS_ATOM_TYPE_STRING ? SPQ_NODE_SYMBOL : SPQ_NODE_STRING;
}

static void spq_add_atom(const char *edge_name, JSAtom atom) {
    if (atom != JS_ATOM_NULL && !__JS_AtomIsTaggedInt(atom)) {
        const JSString *string = spq_walking.rt->atom_array[atom];
        spq_add_node(spq_internal(edge_name), string, spq_kind_of_string(string));
    }
}

static void spq_add_value(sp_heap_edge edge, JSValueConst value) {
    switch (JS_VALUE_GET_TAG(value)) {
    case JS_TAG_OBJECT:
    case JS_TAG_FUNCTION_BYTECODE:
        spq_add_node(edge, JS_VALUE_GET_PTR(value), SPQ_NODE_COLLECTED);
        break;
    case JS_TAG_STRING:
    case JS_TAG_SYMBOL:
        spq_add_node(edge, JS_VALUE_GET_PTR(value), spq_kind_of_string(JS_VALUE_GET_PTR(value)));
        break;
    case JS_TAG_STRING_ROPE:
        spq_add_node(edge, JS_VALUE_GET_PTR(value), SPQ_NODE_ROPE);
        break;
    case JS_TAG_BIG_INT:
        spq_add_node(edge, JS_VALUE_GET_PTR(value), SPQ_NODE_BIGINT);
        break;
    default:
        break;
    }
}

void spq_add_marked(JSRuntime *rt, JSGCObjectHeader *object) {
    (void)rt;
    spq_add_node(spq_internal("internal"), object, SPQ_NODE_COLLECTED);
}

void spq_add_marked_primitive(JSValueConst value) {
    spq_add_value(spq_internal("internal"), value);
}

/* ---- Variables ---- */

/* The edge goes straight to the value, which spares a path of retainers one step. */
static void spq_add_captured(sp_heap_edge edge, const JSVarRef *variable) {
    if (variable == NULL) {
        return;
    }
    spq_add_value(edge, *variable->pvalue);
    if (variable->is_detached || variable->is_coro) {
        spq_add_node(spq_internal("upvalue"), variable, SPQ_NODE_COLLECTED);
    } else {
        sp_heap_add_block(spq_walking.walk, variable, 0);
    }
}

/* Null for a C function. */
static const JSFunctionBytecode *spq_code_of(const JSStackFrame *frame) {
    const JSObject *function = JS_VALUE_GET_OBJ(frame->cur_func);
    bool is_script = JS_IsObject(frame->cur_func) && js_class_has_bytecode(function->class_id);
    return is_script ? function->u.func.function_bytecode : NULL;
}

static void spq_add_variables(const JSStackFrame *frame) {
    const JSFunctionBytecode *code = spq_code_of(frame);
    spq_add_value(spq_internal("function"), frame->cur_func);
    for (int index = 0; code != NULL && index < code->arg_count + code->var_count; index++) {
        JSAtom name = code->vardefs != NULL ? code->vardefs[index].var_name : JS_ATOM_NULL;
        spq_add_value(name != JS_ATOM_NULL ? spq_edge_named(SP_EDGE_VARIABLE, name)
                                           : spq_internal("stack"),
                      index < code->arg_count ? frame->arg_buf[index]
                                              : frame->var_buf[index - code->arg_count]);
    }
}

/* Of a generator or an async function that has not finished. */
static void spq_add_suspended_variables(const JSAsyncFunctionState *state) {
    spq_add_block(state->frame.arg_buf);
    if (state->frame.cur_sp != NULL) {
        spq_add_variables(&state->frame);
    }
}

/* ---- Objects ---- */

static void spq_add_properties(JSObject *object) {
    const JSShapeProperty *key = get_shape_prop(object->shape);
    for (int index = 0; index < object->shape->prop_count; index++, key++) {
        if (key->atom == JS_ATOM_NULL) {
            continue;
        }
        JSProperty *property = &object->prop[index];
        sp_heap_edge edge = spq_edge_named(SP_EDGE_PROPERTY, key->atom);
        switch (key->flags & JS_PROP_TMASK) {
        case JS_PROP_GETSET:
            spq_add_node(edge, property->u.getset.getter, SPQ_NODE_COLLECTED);
            spq_add_node(edge, property->u.getset.setter, SPQ_NODE_COLLECTED);
            break;
        case JS_PROP_VARREF:
            spq_add_captured(edge, property->u.var_ref);
            break;
        case JS_PROP_AUTOINIT:
            js_autoinit_mark(spq_walking.rt, property, spq_add_marked);
            break;
        default:
            spq_add_value(edge, property->u.value);
        }
    }
}

static void spq_add_function_parts(const JSObject *function) {
    const JSFunctionBytecode *code = function->u.func.function_bytecode;
    JSVarRef **variables = function->u.func.var_refs;
    spq_add_block(variables);
    spq_add_node(spq_internal("code"), code, SPQ_NODE_COLLECTED);
    spq_add_node(spq_internal("home object"), function->u.func.home_object, SPQ_NODE_COLLECTED);
    for (int index = 0; code != NULL && variables != NULL && index < code->closure_var_count;
         index++) {
        spq_add_captured(spq_edge_named(SP_EDGE_VARIABLE, code->closure_var[index].var_name),
                         variables[index]);
    }
}

static void spq_add_elements(const JSObject *array) {
    spq_add_block(array->u.array.u.values);
    for (uint32_t index = 0; index < array->u.array.count; index++) {
        spq_add_value((sp_heap_edge){SP_EDGE_PROPERTY, .index = index},
                      array->u.array.u.values[index]);
    }
}

static void spq_add_mapped_arguments(const JSObject *arguments) {
    JSVarRef **variables = arguments->u.array.u.var_refs;
    spq_add_block(variables);
    for (uint32_t index = 0; variables != NULL && index < arguments->u.array.count; index++) {
        spq_add_captured((sp_heap_edge){SP_EDGE_PROPERTY, .index = index}, variables[index]);
    }
}

static sp_heap_edge spq_edge_of_entry(JSValueConst key) {
    if (JS_VALUE_GET_TAG(key) == JS_TAG_STRING) {
        return (sp_heap_edge){SP_EDGE_PROPERTY,
                              .name = spq_text_of_string(JS_VALUE_GET_STRING(key))};
    }
    if (JS_VALUE_GET_TAG(key) == JS_TAG_INT && JS_VALUE_GET_INT(key) >= 0) {
        return (sp_heap_edge){SP_EDGE_PROPERTY, .index = (uint32_t)JS_VALUE_GET_INT(key)};
    }
    return spq_internal("value");
}

static void spq_add_entries(const JSMapState *map) {
    spq_add_block(map);
    spq_add_block(map->hash_table);
    for (const struct list_head *link = map->records.next; link != &map->records;
         link = link->next) {
        const JSMapRecord *entry = list_entry(link, JSMapRecord, link);
        /* A weak entry belongs to its key, as it does for the collector. */
        if (map->is_weak) {
            spq_add_value((sp_heap_edge){SP_EDGE_WEAK, .name = spq_ascii("key")}, entry->key);
        } else {
            spq_add_block(entry);
            spq_add_value(spq_internal("key"), entry->key);
            spq_add_value(spq_edge_of_entry(entry->key), entry->value);
        }
    }
}

static void spq_add_weak_entries(const void *key, const JSWeakRefRecord *record) {
    for (; record != NULL; record = record->next_weak_ref) {
        if (record->kind == JS_WEAK_REF_KIND_MAP) {
            sp_heap_add_weak_entry(spq_walking.walk, record->u.map_record->map, key,
                                   (sp_heap_node){record, SPQ_NODE_WEAK_ENTRY});
            continue;
        }
        spq_add_block(record);
        if (record->kind == JS_WEAK_REF_KIND_FINALIZATION_REGISTRY_ENTRY) {
            spq_add_block(record->u.fin_rec_entry);
        }
    }
}

static void spq_visit_weak_entry(const JSWeakRefRecord *record) {
    spq_add_block(record->u.map_record);
    spq_add_value(spq_internal("value"), record->u.map_record->value);
}

static void spq_add_requests(const JSAsyncGeneratorData *generator) {
    for (const struct list_head *link = generator->queue.next; link != &generator->queue;
         link = link->next) {
        spq_add_block(list_entry(link, JSAsyncGeneratorRequest, link));
    }
}

static void spq_add_reactions(const JSPromiseData *promise) {
    for (size_t outcome = 0; outcome < countof(promise->promise_reactions); outcome++) {
        const struct list_head *reactions = &promise->promise_reactions[outcome];
        for (const struct list_head *link = reactions->next; link != reactions; link = link->next) {
            spq_add_block(list_entry(link, JSPromiseReactionData, link));
        }
    }
}

/* Whether `u.opaque` is null or a block of the object's own. */
static bool spq_owns_opaque(JSClassID id) {
    return id == JS_CLASS_BOUND_FUNCTION || id == JS_CLASS_C_FUNCTION_DATA ||
           id == JS_CLASS_C_CLOSURE || id == JS_CLASS_FOR_IN_ITERATOR ||
           (id >= JS_CLASS_ARRAY_BUFFER && id <= JS_CLASS_DATAVIEW) ||
           (id >= JS_CLASS_ITERATOR_CONCAT && id <= JS_CLASS_PROMISE_REJECT_FUNCTION) ||
           id == JS_CLASS_ASYNC_FROM_SYNC_ITERATOR ||
           (id >= JS_CLASS_ASYNC_GENERATOR && id <= JS_CLASS_CALL_SITE);
}

/* The memory may be the host's, with no header to say its size. */
static bool spq_owns_data(const JSArrayBuffer *buffer) {
    bool is_from_hooks = buffer->shared && spq_walking.rt->sab_funcs.sab_alloc != NULL;
    return buffer->realloc_func == js_array_buffer_realloc && !is_from_hooks;
}

/* What gc_mark leaves out: the blocks behind `u.opaque`, and the names of variables. */
static void spq_add_opaque_parts(const JSObject *object) {
    spq_add_block(object->u.opaque);
    switch (object->class_id) {
    case JS_CLASS_ARRAY_BUFFER:
    case JS_CLASS_SHARED_ARRAY_BUFFER:
        if (spq_owns_data(object->u.array_buffer)) {
            spq_add_block(object->u.array_buffer->data);
        }
        break;
    case JS_CLASS_ITERATOR_HELPER:
        spq_add_block(object->u.iterator_helper_data->buf);
        break;
    case JS_CLASS_DISPOSABLE_STACK:
    case JS_CLASS_ASYNC_DISPOSABLE_STACK:
        spq_add_block(((const JSDisposableStack *)object->u.opaque)->resources);
        break;
    case JS_CLASS_PROMISE:
        spq_add_reactions(object->u.promise_data);
        break;
    case JS_CLASS_PROMISE_RESOLVE_FUNCTION:
        spq_add_block(object->u.promise_function_data->presolved);
        break;
    case JS_CLASS_GENERATOR:
        if (object->u.generator_data->state != JS_GENERATOR_STATE_COMPLETED) {
            spq_add_suspended_variables(&object->u.generator_data->func_state);
        }
        break;
    case JS_CLASS_ASYNC_GENERATOR:
        spq_add_requests(object->u.async_generator_data);
        if (object->u.async_generator_data->state < JS_ASYNC_GENERATOR_STATE_AWAITING_RETURN) {
            spq_add_suspended_variables(&object->u.async_generator_data->func_state);
        }
        break;
    default:
        break;
    }
}

static void spq_visit_object(JSObject *object) {
    JSClassID id = object->class_id;
    spq_add_block(object->prop);
    spq_add_node(spq_internal("shape"), object->shape, SPQ_NODE_COLLECTED);
    spq_add_node((sp_heap_edge){SP_EDGE_PROPERTY, .name = spq_ascii("__proto__")},
                 object->shape->proto, SPQ_NODE_COLLECTED);
    spq_add_properties(object);
    spq_add_weak_entries(object, object->first_weak_ref);

    if (id == JS_CLASS_ARRAY || id == JS_CLASS_ARGUMENTS) {
        spq_add_elements(object);
    } else if (js_class_has_bytecode(id)) {
        spq_add_function_parts(object);
    } else if (id >= JS_CLASS_MAP && id <= JS_CLASS_WEAKSET && object->u.map_state != NULL) {
        spq_add_entries(object->u.map_state);
    } else if (id == JS_CLASS_MAPPED_ARGUMENTS && object->fast_array) {
        spq_add_mapped_arguments(object);
    } else if (id == JS_CLASS_REGEXP) {
        spq_add_node(spq_internal("source"), object->u.regexp.pattern, SPQ_NODE_STRING);
        spq_add_node(spq_internal("code"), object->u.regexp.bytecode, SPQ_NODE_STRING);
    } else {
        if (spq_owns_opaque(id) && object->u.opaque != NULL &&
            object->u.opaque != &js_weakref_sentinel) {
            spq_add_opaque_parts(object);
        }
        JSClassGCMark *mark = spq_walking.rt->class_array[id].gc_mark;
        if (mark != NULL) {
            mark(spq_walking.rt, JS_MKPTR(JS_TAG_OBJECT, object), spq_add_marked);
        }
    }
}

/* ---- The engine's own structures ---- */

static void spq_add_keys(JSShape *shape) {
    for (int index = 0; index < shape->prop_count; index++) {
        spq_add_atom("key", get_shape_prop(shape)[index].atom);
    }
}

static bool spq_takes_atom(const JSOpCode *info) {
    return info->fmt == OP_FMT_atom || info->fmt == OP_FMT_atom_u8 ||
           info->fmt == OP_FMT_atom_u16 || info->fmt == OP_FMT_atom_label_u8 ||
           info->fmt == OP_FMT_atom_label_u16;
}

/* A string literal is an atom within the instructions. */
static void spq_add_code_parts(const JSFunctionBytecode *code) {
    spq_add_block(code->source);
    spq_add_block(code->pc2line_buf);
    spq_add_atom("name", code->func_name);
    spq_add_atom("name", code->filename);
    for (int index = 0; code->vardefs != NULL && index < code->arg_count + code->var_count;
         index++) {
        spq_add_atom("name", code->vardefs[index].var_name);
    }
    for (int index = 0; index < code->closure_var_count; index++) {
        spq_add_atom("name", code->closure_var[index].var_name);
    }
    for (int at = 0; code->byte_code_buf != NULL && at < code->byte_code_len;) {
        const JSOpCode *info = &short_opcode_info(code->byte_code_buf[at]);
        if (spq_takes_atom(info)) {
            spq_add_atom("constant", get_u32(code->byte_code_buf + at + 1));
        }
        at += info->size;
    }
}

static void spq_add_module(const JSModuleDef *module) {
    spq_add_value(spq_edge_named(SP_EDGE_INTERNAL, module->module_name), module->func_obj);
    spq_add_atom("name", module->module_name);
    spq_add_block(module);
    spq_add_block(module->req_module_entries);
    spq_add_block(module->import_entries);
    spq_add_block(module->export_entries);
    spq_add_block(module->star_export_entries);
    spq_add_block(module->async_parent_modules);
}

static void spq_add_context_parts(const JSContext *ctx) {
    spq_add_block(ctx->class_proto);
    spq_add_value((sp_heap_edge){SP_EDGE_PROPERTY, .name = spq_ascii("globalThis")},
                  ctx->global_obj);
    spq_add_value(spq_internal("global variables"), ctx->global_var_obj);
    for (const struct list_head *link = ctx->loaded_modules.next; link != &ctx->loaded_modules;
         link = link->next) {
        spq_add_module(list_entry(link, JSModuleDef, link));
    }
}

static void spq_visit_collected(JSGCObjectHeader *header) {
    switch (JS_GC_TYPE(header)) {
    case JS_GC_OBJ_TYPE_JS_OBJECT:
        spq_visit_object((JSObject *)header);
        return;
    case JS_GC_OBJ_TYPE_FUNCTION_BYTECODE:
        spq_add_code_parts((JSFunctionBytecode *)header);
        break;
    case JS_GC_OBJ_TYPE_SHAPE:
        spq_add_keys((JSShape *)header);
        break;
    case JS_GC_OBJ_TYPE_ASYNC_FUNCTION:
        if (((JSAsyncFunctionData *)header)->is_active) {
            spq_add_suspended_variables(&((JSAsyncFunctionData *)header)->func_state);
        }
        break;
    case JS_GC_OBJ_TYPE_JS_CONTEXT:
        spq_add_context_parts((JSContext *)header);
        break;
    default:
        break;
    }
    mark_children(spq_walking.rt, header, spq_add_marked);
}

static void spq_visit_string(JSString *string) {
    if (spq_kind_of_string(string) == SPQ_NODE_SYMBOL) {
        spq_add_weak_entries(string, string->first_weak_ref);
    } else if (string->kind == JS_STRING_KIND_SLICE) {
        spq_add_node(spq_internal("parent"), ((JSStringSlice *)&string[1])->parent,
                     SPQ_NODE_STRING);
    } else if (string->kind == JS_STRING_KIND_INDIRECT) {
        spq_add_block(strv(string));
    }
}

#endif

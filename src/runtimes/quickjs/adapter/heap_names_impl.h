/* What a heap snapshot calls each node. */
#ifndef SPQ_ADAPTER_HEAP_NAMES_H
#define SPQ_ADAPTER_HEAP_NAMES_H

#include "heap_edges_impl.h"

/* The `constructor` that the object inherits directly, or null. No getter may run. */
static JSObject *spq_constructor_of(const JSObject *object) {
    JSObject *prototype = object->shape->proto;
    JSProperty *property = NULL;
    const JSShapeProperty *found =
        prototype != NULL ? find_own_property(&property, prototype, JS_ATOM_constructor) : NULL;
    if (found == NULL || (found->flags & JS_PROP_TMASK) != JS_PROP_NORMAL ||
        !JS_IsObject(property->u.value)) {
        return NULL;
    }
    JSObject *constructor = JS_VALUE_GET_OBJ(property->u.value);
    return js_class_has_bytecode(constructor->class_id) ? constructor : NULL;
}

static sp_heap_text spq_name_and_place(JSRuntime *rt, JSObject *function) {
    static char text[2 * sizeof(spq_text)];
    const spq_text *name = spq_name_of(function);
    if (!js_class_has_bytecode(function->class_id)) {
        return (sp_heap_text){name->bytes, name->size, SP_UTF8};
    }
    const JSFunctionBytecode *code = function->u.func.function_bytecode;
    static spq_text file;
    spq_set_to_path(&file, rt, code->filename);
    (void)snprintf(text, sizeof text, "%.*s (%.*s:%d)", (int)name->size, name->bytes,
                   (int)file.size, file.bytes, spq_is_top_level(code) ? 0 : code->line_num);
    return spq_ascii(text);
}

static sp_node_info spq_info_of_object(JSRuntime *rt, JSObject *object) {
    const JSClass *class = &rt->class_array[object->class_id];
    if (js_class_has_bytecode(object->class_id) ||
        (class->call != NULL && object->class_id != JS_CLASS_PROXY)) {
        return (sp_node_info){SP_NODE_FUNCTION, spq_name_and_place(rt, object)};
    }
    JSObject *constructor = spq_constructor_of(object);
    if (constructor == NULL) {
        return (sp_node_info){SP_NODE_OBJECT,
                              spq_text_of_string(rt->atom_array[class->class_name])};
    }
    const spq_text *name = spq_name_of(constructor);
    return (sp_node_info){SP_NODE_OBJECT, {name->bytes, name->size, SP_UTF8}};
}

static sp_node_info spq_info_of_collected(JSRuntime *rt, JSGCObjectHeader *header) {
    switch (JS_GC_TYPE(header)) {
    case JS_GC_OBJ_TYPE_JS_OBJECT:
        return spq_info_of_object(rt, (JSObject *)header);
    case JS_GC_OBJ_TYPE_FUNCTION_BYTECODE:
        return (sp_node_info){SP_NODE_CODE, spq_ascii("bytecode")};
    case JS_GC_OBJ_TYPE_SHAPE:
        return (sp_node_info){SP_NODE_INTERNAL, spq_ascii("shape")};
    case JS_GC_OBJ_TYPE_VAR_REF:
        return (sp_node_info){SP_NODE_INTERNAL, spq_ascii("upvalue")};
    case JS_GC_OBJ_TYPE_ASYNC_FUNCTION:
        return (sp_node_info){SP_NODE_OBJECT, spq_ascii("async call")};
    default:
        return (sp_node_info){SP_NODE_OBJECT, spq_ascii("QuickJS context")};
    }
}

static void spq_describe_node(const void *instance, sp_heap_node node, sp_node_info *info) {
    void *address = (void *)node.address;
    switch (node.kind) {
    case SPQ_NODE_RUNTIME:
        *info = (sp_node_info){SP_NODE_OBJECT, spq_ascii("QuickJS runtime")};
        break;
    case SPQ_NODE_COLLECTED:
        *info = spq_info_of_collected((JSRuntime *)instance, address);
        break;
    case SPQ_NODE_STRING:
        *info = (sp_node_info){SP_NODE_STRING, spq_text_of_string(address)};
        break;
    case SPQ_NODE_WEAK_ENTRY:
        *info = (sp_node_info){SP_NODE_OBJECT, spq_ascii("WeakMap entry")};
        break;
    case SPQ_NODE_ROPE:
        *info = (sp_node_info){SP_NODE_STRING, spq_ascii("(concatenated string)")};
        break;
    default:
        *info = (sp_node_info){SP_NODE_OBJECT,
                               spq_ascii(node.kind == SPQ_NODE_SYMBOL ? "symbol" : "bigint")};
    }
}

#endif

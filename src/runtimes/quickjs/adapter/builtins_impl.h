/* Which C functions are QuickJS's own, and what a JavaScript programmer calls them. */
#ifndef SPQ_BUILTINS_H
#define SPQ_BUILTINS_H

typedef struct spq_library {
    const char *owner;
    const JSCFunctionListEntry *entries;
    size_t count;
} spq_library;

/* Limits need to know a builtin, but only a profile needs its name. */
#ifdef SAMPLEPOINT_PERF
#define SPQ_LIBRARY(owner, entries) \
    { owner, entries, countof(entries) }
#else
#define SPQ_LIBRARY(owner, entries) \
    { NULL, entries, countof(entries) }
#endif

static const spq_library spq_libraries[] = {
    {NULL, NULL, 0},
    SPQ_LIBRARY("", js_global_funcs),
    SPQ_LIBRARY("", js_base64_funcs),
    SPQ_LIBRARY("Array", js_array_funcs),
    SPQ_LIBRARY("Array.prototype", js_array_proto_funcs),
    SPQ_LIBRARY("ArrayBuffer", js_array_buffer_funcs),
    SPQ_LIBRARY("ArrayBuffer.prototype", js_array_buffer_proto_funcs),
    SPQ_LIBRARY("ArrayIterator.prototype", js_array_iterator_proto_funcs),
    SPQ_LIBRARY("AsyncDisposableStack.prototype", js_async_disposable_stack_proto_funcs),
    SPQ_LIBRARY("AsyncFromSyncIterator.prototype", js_async_from_sync_iterator_proto_funcs),
    SPQ_LIBRARY("AsyncGenerator.prototype", js_async_generator_proto_funcs),
    SPQ_LIBRARY("AsyncIterator.prototype", js_async_iterator_proto_funcs),
    SPQ_LIBRARY("BigInt", js_bigint_funcs),
    SPQ_LIBRARY("BigInt.prototype", js_bigint_proto_funcs),
    SPQ_LIBRARY("Boolean.prototype", js_boolean_proto_funcs),
    SPQ_LIBRARY("CallSite.prototype", js_callsite_proto_funcs),
    SPQ_LIBRARY("DOMException.prototype", js_domexception_proto_funcs),
    SPQ_LIBRARY("DataView.prototype", js_dataview_proto_funcs),
    SPQ_LIBRARY("Date", js_date_funcs),
    SPQ_LIBRARY("Date.prototype", js_date_proto_funcs),
    SPQ_LIBRARY("DisposableStack.prototype", js_disposable_stack_proto_funcs),
    SPQ_LIBRARY("Error", js_error_funcs),
    SPQ_LIBRARY("Error.prototype", js_error_proto_funcs),
    SPQ_LIBRARY("FinalizationRegistry.prototype", js_finrec_proto_funcs),
    SPQ_LIBRARY("Function.prototype", js_function_proto_funcs),
    SPQ_LIBRARY("Generator.prototype", js_generator_proto_funcs),
    SPQ_LIBRARY("Iterator", js_iterator_funcs),
    SPQ_LIBRARY("Iterator.prototype", js_iterator_proto_funcs),
    SPQ_LIBRARY("IteratorHelper.prototype", js_iterator_helper_proto_funcs),
    SPQ_LIBRARY("IteratorWrapper.prototype", js_iterator_wrap_proto_funcs),
    SPQ_LIBRARY("JSON", js_json_funcs),
    SPQ_LIBRARY("Map", js_map_funcs),
    SPQ_LIBRARY("Map.prototype", js_map_proto_funcs),
    SPQ_LIBRARY("MapIterator.prototype", js_map_iterator_proto_funcs),
    SPQ_LIBRARY("Math", js_math_funcs),
    SPQ_LIBRARY("Number", js_number_funcs),
    SPQ_LIBRARY("Number.prototype", js_number_proto_funcs),
    SPQ_LIBRARY("Object", js_object_funcs),
    SPQ_LIBRARY("Object.prototype", js_object_proto_funcs),
    SPQ_LIBRARY("Promise", js_promise_funcs),
    SPQ_LIBRARY("Promise.prototype", js_promise_proto_funcs),
    SPQ_LIBRARY("Proxy", js_proxy_funcs),
    SPQ_LIBRARY("Reflect", js_reflect_funcs),
    SPQ_LIBRARY("RegExp", js_regexp_funcs),
    SPQ_LIBRARY("RegExp.prototype", js_regexp_proto_funcs),
    SPQ_LIBRARY("RegExpStringIterator.prototype", js_regexp_string_iterator_proto_funcs),
    SPQ_LIBRARY("Set.prototype", js_set_proto_funcs),
    SPQ_LIBRARY("SetIterator.prototype", js_set_iterator_proto_funcs),
    SPQ_LIBRARY("SharedArrayBuffer.prototype", js_shared_array_buffer_proto_funcs),
    SPQ_LIBRARY("String", js_string_funcs),
    SPQ_LIBRARY("String.prototype", js_string_proto_funcs),
    SPQ_LIBRARY("StringIterator.prototype", js_string_iterator_proto_funcs),
    SPQ_LIBRARY("Symbol", js_symbol_funcs),
    SPQ_LIBRARY("Symbol.prototype", js_symbol_proto_funcs),
    SPQ_LIBRARY("TypedArray", js_typed_array_base_funcs),
    SPQ_LIBRARY("TypedArray.prototype", js_typed_array_base_proto_funcs),
    SPQ_LIBRARY("Uint8Array", js_uint8array_funcs),
    SPQ_LIBRARY("Uint8Array.prototype", js_uint8array_proto_funcs),
    SPQ_LIBRARY("WeakMap.prototype", js_weak_map_proto_funcs),
    SPQ_LIBRARY("WeakRef.prototype", js_weakref_proto_funcs),
    SPQ_LIBRARY("WeakSet.prototype", js_weak_set_proto_funcs),
    SPQ_LIBRARY("performance", js_perf_proto_funcs),
};

/* These go by their `name` property. One that is missing here is timed, which is only slower. */
static const JSCFunctionType spq_unlisted_builtins[] = {
    {.generic = js_array_buffer_constructor},
    {.generic = js_array_constructor},
    {.generic = js_bigint_constructor},
    {.generic = js_boolean_constructor},
    {.generic = js_dataview_constructor},
    {.generic = js_date_constructor},
    {.generic = js_domexception_constructor},
    {.generic = js_finrec_constructor},
    {.generic = js_function_proto},
    {.generic = js_global_eval},
    {.generic = js_iterator_constructor},
    {.generic = js_number_constructor},
    {.generic = js_object_constructor},
    {.generic = js_promise_constructor},
    {.generic = js_proxy_constructor},
    {.generic = js_regexp_constructor},
    {.generic = js_shared_array_buffer_constructor},
    {.generic = js_string_constructor},
    {.generic = js_symbol_constructor},
    {.generic = js_weakref_constructor},
    {.generic_magic = js_disposable_stack_constructor},
    {.generic_magic = js_error_constructor},
    {.generic_magic = js_function_constructor},
    {.generic_magic = js_map_constructor},
    {.generic_magic = js_typed_array_constructor},
};

/* The plumbing of promises, modules, proxies and `using`, whose time is its caller's. */
static JSCFunctionData *const spq_stock_data_functions[] = {
    js_promise_executor,
    js_promise_all_resolve_element,
    js_promise_finally_thrower,
    js_promise_finally_value_thunk,
    js_promise_then_finally_func,
    js_async_dispose_rethrow,
    js_async_dispose_step,
    js_async_dispose_to_undef,
    js_async_from_sync_iterator_unwrap,
    js_async_generator_resolve_function,
    js_async_module_execution_fulfilled,
    js_async_module_execution_rejected,
    js_load_module_fulfilled,
    js_load_module_rejected,
    js_iterator_constructor_getset,
    js_proxy_revoke,
    js_sync_dispose_wrapper,
};

/* One C function may serve several entries, which the magic number and the name tell apart. */
static bool spq_entry_is(const JSCFunctionListEntry *entry, JSCFunction *function, int magic,
                         const char *name) {
    switch (entry->def_type) {
    case JS_DEF_CFUNC:
        return entry->u.func.cfunc.generic == function && entry->magic == magic &&
               strcmp(entry->name, name) == 0;
    case JS_DEF_CGETSET:
    case JS_DEF_CGETSET_MAGIC:
        return (entry->u.getset.get.generic == function ||
                entry->u.getset.set.generic == function) &&
               entry->magic == magic;
    default:
        return false;
    }
}

spq_builtin spq_find_builtin(JSCFunction *function, int magic, const char *name) {
    for (size_t index = 0; index < countof(spq_unlisted_builtins); index++) {
        if (spq_unlisted_builtins[index].generic == function) {
            return (spq_builtin){.is_stock = true};
        }
    }
    for (size_t library = 0; name != NULL && library < countof(spq_libraries); library++) {
        for (size_t entry = 0; entry < spq_libraries[library].count; entry++) {
            if (spq_entry_is(&spq_libraries[library].entries[entry], function, magic, name)) {
                return (spq_builtin){true, (uint8_t)library, (uint8_t)entry};
            }
        }
    }
    return (spq_builtin){.is_stock = false};
}

bool spq_is_stock_data_function(JSCFunctionData *code) {
    for (size_t index = 0; index < countof(spq_stock_data_functions); index++) {
        if (spq_stock_data_functions[index] == code) {
            return true;
        }
    }
    return false;
}

#endif

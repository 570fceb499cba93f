/*
 * The ghost: a frame that only the sampler sees, mostly of an async function or a generator.
 *
 * QuickJS has such a frame on its stack only while its bytecode runs. But most of an await's time
 * and all of its memory come before and after: the frame itself, promises, their reactions and the
 * job. The ghost shows the function to the sampler meanwhile. It also shows a callback while its
 * result is passed on. A second one, the recipient, shows who waits for a value from the host.
 *
 * It holds no reference, which would change when the function is freed, so it ends before its
 * frame is freed. It also ends when such a frame runs or the host calls in. Ghosts thus never
 * nest, which only a `then` getter that does one of those would show.
 */
#ifndef SPQ_ADAPTER_GHOST_H
#define SPQ_ADAPTER_GHOST_H

#include "frames_impl.h"

static spq_ghost spq_ghost_at_start(JSValueConst function) {
    JSObject *object = JS_VALUE_GET_OBJ(function);
    return (spq_ghost){object, object->u.func.function_bytecode->byte_code_buf};
}

static spq_ghost spq_ghost_at_frame(const JSStackFrame *frame) {
    return (spq_ghost){JS_VALUE_GET_OBJ(frame->cur_func), frame->cur_pc};
}

static void spq_begin_ghost(JSRuntime *rt, spq_ghost ghost) {
    ghost.caller = rt->current_stack_frame;
    if (ghost.caller != NULL && spq_is_plumbing(JS_VALUE_GET_OBJ(ghost.caller->cur_func))) {
        ghost.caller = ghost.caller->prev_frame; /* the job lasts longer than that */
    }
    rt->spq_ghost = ghost;
}

void spq_ghost_for_call(JSRuntime *rt, JSValueConst function) {
    if (js_class_has_bytecode(JS_GetClassID(function))) {
        spq_begin_ghost(rt, spq_ghost_at_start(function));
    }
}

void spq_ghost_for_frame(JSRuntime *rt, const JSStackFrame *frame) {
    spq_begin_ghost(rt, spq_ghost_at_frame(frame));
}

/* Null unless it is a handler that goes on after an await. */
static const JSStackFrame *spq_frame_resumed_by(JSValueConst value) {
    if (!JS_IsObject(value)) {
        return NULL;
    }
    const JSObject *handler = JS_VALUE_GET_OBJ(value);
    if (handler->class_id == JS_CLASS_ASYNC_FUNCTION_RESOLVE ||
        handler->class_id == JS_CLASS_ASYNC_FUNCTION_REJECT) {
        const JSAsyncFunctionData *call = handler->u.async_function_data;
        return call->is_active ? &call->func_state.frame : NULL;
    }
    if (handler->class_id == JS_CLASS_C_FUNCTION_DATA &&
        handler->u.c_function_data_record->func == js_async_generator_resolve_function) {
        const JSAsyncGeneratorData *generator =
            JS_GetOpaque(handler->u.c_function_data_record->data[0], JS_CLASS_ASYNC_GENERATOR);
        bool awaits = generator != NULL && generator->state == JS_ASYNC_GENERATOR_STATE_EXECUTING;
        return awaits ? &generator->func_state.frame : NULL;
    }
    return NULL;
}

void spq_end_ghost(JSRuntime *rt) {
    spq_spend(0);
    rt->spq_ghost.function = NULL;
}

void spq_frame_is_freed(JSRuntime *rt, const JSStackFrame *frame) {
    const JSObject *function = JS_VALUE_GET_PTR(frame->cur_func);
    if (rt->spq_ghost.function == function) {
        spq_end_ghost(rt);
    }
    if (rt->spq_recipient.function == function) {
        rt->spq_recipient.function = NULL;
    }
}

/* ---- Jobs ---- */

/* The function that is resolving a promise, or else one with none. */
static spq_ghost spq_find_resolving_function(const JSRuntime *rt) {
    if (rt->spq_ghost.function != NULL) {
        return rt->spq_ghost;
    }
    const JSStackFrame *frame = rt->current_stack_frame;
    return frame != NULL && js_class_has_bytecode(JS_GetClassID(frame->cur_func))
               ? spq_ghost_at_frame(frame)
               : (spq_ghost){0};
}

void spq_note_origin(JSRuntime *rt, JSJobEntry *job, JSJobFunc *work) {
    job->spq_origin = (spq_origin){JS_UNDEFINED, JS_UNDEFINED};
    if (work != js_promise_resolve_thenable_job) {
        return;
    }
    spq_ghost asker = spq_find_resolving_function(rt);
    if (asker.function != NULL) {
        JSString *name = spq_name_property(asker.function);
        job->spq_origin = (spq_origin){
            .code = js_dup(
                JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, asker.function->u.func.function_bytecode)),
            .name = name != NULL ? js_dup(JS_MKPTR(JS_TAG_STRING, name)) : JS_UNDEFINED,
            .position = asker.position,
        };
    }
}

void spq_free_origin(JSRuntime *rt, const spq_origin *origin) {
    JS_FreeValueRT(rt, origin->code);
    JS_FreeValueRT(rt, origin->name);
}

void spq_ghost_for_job(JSRuntime *rt, const JSJobEntry *job, spq_origin *origin,
                       JSObject *shapeless) {
    const int handler = 2;
    if (!JS_IsUndefined(origin->code)) {
        *shapeless = (JSObject){
            .class_id = JS_CLASS_BYTECODE_FUNCTION,
            .prop = (JSProperty *)&origin->name,
            .u.func.function_bytecode = JS_VALUE_GET_PTR(origin->code),
        };
        spq_begin_ghost(rt, (spq_ghost){shapeless, origin->position});
    } else if (job->job_func == promise_reaction_job) {
        const JSStackFrame *frame = spq_frame_resumed_by(job->argv[handler]);
        if (frame != NULL) {
            spq_ghost_for_frame(rt, frame);
        }
    }
}

/* ---- Whom the host's value is for ---- */

/* The first to have been added, or null. */
static const JSPromiseReactionData *spq_reaction_to(JSValueConst resolve) {
    const JSPromiseFunctionData *resolver =
        JS_GetOpaque(resolve, JS_CLASS_PROMISE_RESOLVE_FUNCTION);
    JSPromiseData *promise = resolver ? JS_GetOpaque(resolver->promise, JS_CLASS_PROMISE) : NULL;
    if (promise == NULL || list_empty(&promise->promise_reactions[0])) {
        return NULL;
    }
    return list_entry(promise->promise_reactions[0].next, JSPromiseReactionData, link);
}

/* Resolves the promise to which a reaction passes its value on. */
static JSValueConst spq_next_resolver(const JSPromiseReactionData *reaction) {
    const JSCFunctionDataRecord *record = JS_GetOpaque(reaction->handler, JS_CLASS_C_FUNCTION_DATA);
    if (record != NULL && record->func == js_promise_all_resolve_element) {
        const int resolver_of_all = 3;
        return record->data[resolver_of_all];
    }
    return JS_GetClassID(reaction->handler) == JS_CLASS_PROMISE_RESOLVE_FUNCTION
               ? reaction->handler
               : reaction->resolving_funcs[0];
}

static spq_ghost spq_find_recipient(JSValueConst resolve) {
    const int most_links = 8;
    const JSPromiseReactionData *reaction = spq_reaction_to(resolve);
    /* A callback further on could be freed meanwhile, which only a frame would tell. */
    if (reaction != NULL && js_class_has_bytecode(JS_GetClassID(reaction->handler))) {
        return spq_ghost_at_start(reaction->handler);
    }
    for (int link = 0; link < most_links && reaction != NULL; link++) {
        const JSStackFrame *frame = spq_frame_resumed_by(reaction->handler);
        if (frame != NULL) {
            return spq_ghost_at_frame(frame);
        }
        reaction = spq_reaction_to(spq_next_resolver(reaction));
    }
    return (spq_ghost){0};
}

sp_lmf spq_set_recipient(JSRuntime *rt, JSValueConst resolve) {
    rt->spq_recipient = spq_find_recipient(resolve);
    return (sp_lmf){.runtime = &spq_runtime, .thread = rt, .frame = &spq_bottom_of_recipient};
}

#endif

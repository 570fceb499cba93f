/*
 * Stand-ins for the frames of async functions and generators.
 *
 * QuickJS has such a frame on its stack only while its bytecode runs. But most of an await's time
 * and all of its memory come before and after: the frame itself, promises, their reactions and the
 * job. A stand-in shows the function to the sampler meanwhile, at its latest await. Stand-ins have
 * a chain of their own, so that no script sees them in an error's stack.
 */
#ifndef SPQ_ADAPTER_STAND_INS_H
#define SPQ_ADAPTER_STAND_INS_H

/* It holds the function, which the last step of a job may otherwise free. */
static void spq_stand_in_begins(spq_stand_in *stand_in, JSRuntime *rt, JSValueConst function,
                                const uint8_t *position) {
    *stand_in = (spq_stand_in){
        .rt = rt,
        .outer = rt->spq_stand_in,
        .function = JS_VALUE_GET_OBJ(js_dup(function)),
        .position = position,
        .caller = rt->current_stack_frame,
        .segment_base = sp_lmf_newest()->frame,
    };
    rt->spq_stand_in = stand_in;
}

void spq_stand_in_for_call(spq_stand_in *stand_in, JSRuntime *rt, JSValueConst function) {
    const JSFunctionBytecode *code = JS_VALUE_GET_OBJ(function)->u.func.function_bytecode;
    spq_stand_in_begins(stand_in, rt, function, code->byte_code_buf);
}

/* Null unless `handler` goes on after an await. */
static const JSStackFrame *spq_frame_resumed_by(const JSObject *handler) {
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

void spq_stand_in_for_job(spq_stand_in *stand_in, JSRuntime *rt, const JSJobEntry *job) {
    const int handler = 2;
    bool has_handler = job->job_func == promise_reaction_job && JS_IsObject(job->argv[handler]);
    const JSStackFrame *frame =
        has_handler ? spq_frame_resumed_by(JS_VALUE_GET_OBJ(job->argv[handler])) : NULL;
    if (frame != NULL) {
        spq_stand_in_begins(stand_in, rt, frame->cur_func, frame->cur_pc);
    } else {
        stand_in->rt = NULL;
    }
}

void spq_stand_in_follows(spq_stand_in *stand_in, const JSStackFrame *suspended) {
    if (stand_in->caller == suspended->prev_frame &&
        stand_in->function == JS_VALUE_GET_OBJ(suspended->cur_func)) {
        stand_in->position = suspended->cur_pc;
    }
}

void spq_stand_in_ends(spq_stand_in *stand_in) {
    if (stand_in->rt != NULL) {
        spq_spend(0);
        stand_in->rt->spq_stand_in = stand_in->outer;
        JS_FreeValueRT(stand_in->rt, JS_MKPTR(JS_TAG_OBJECT, stand_in->function));
    }
}

#endif

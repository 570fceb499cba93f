/*
 * The stand-in for the frame of an async function or a generator.
 *
 * QuickJS has such a frame on its stack only while its bytecode runs. But most of an await's time
 * and all of its memory come before and after: the frame itself, promises, their reactions and the
 * job. The stand-in shows the function to the sampler meanwhile, and no script can see it.
 *
 * One is enough, since it ends whenever such a frame runs. It holds no reference, which would
 * change when the function is freed, so it also ends before its frame is freed.
 */
#ifndef SPQ_ADAPTER_STAND_IN_H
#define SPQ_ADAPTER_STAND_IN_H

#include "frames_impl.h"

static void spq_begin_stand_in(JSRuntime *rt, JSValueConst function, const uint8_t *position) {
    const JSStackFrame *caller = rt->current_stack_frame;
    if (caller != NULL && spq_is_plumbing(JS_VALUE_GET_OBJ(caller->cur_func))) {
        caller = caller->prev_frame; /* the job lasts longer than that */
    }
    rt->spq_stand_in = (spq_stand_in){JS_VALUE_GET_OBJ(function), position, caller};
}

void spq_stand_in_for_call(JSRuntime *rt, JSValueConst function) {
    const JSFunctionBytecode *code = JS_VALUE_GET_OBJ(function)->u.func.function_bytecode;
    spq_begin_stand_in(rt, function, code->byte_code_buf);
}

void spq_stand_in_for_frame(JSRuntime *rt, const JSStackFrame *frame) {
    spq_begin_stand_in(rt, frame->cur_func, frame->cur_pc);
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

void spq_stand_in_for_job(JSRuntime *rt, const JSJobEntry *job) {
    const int handler = 2;
    bool has_handler = job->job_func == promise_reaction_job && JS_IsObject(job->argv[handler]);
    const JSStackFrame *frame =
        has_handler ? spq_frame_resumed_by(JS_VALUE_GET_OBJ(job->argv[handler])) : NULL;
    if (frame != NULL) {
        spq_stand_in_for_frame(rt, frame);
    }
}

void spq_end_stand_in(JSRuntime *rt) {
    spq_spend(0);
    rt->spq_stand_in.function = NULL;
}

#endif

/* Dropping the work that a stopped script has left for later. */
#ifndef SPQ_PENDING_WORK_H
#define SPQ_PENDING_WORK_H

/* Freeing one can queue another: a FinalizationRegistry's callback. */
static void spq_drop_jobs(JSRuntime *rt) {
    while (JS_IsJobPending(rt)) {
        JSJobEntry *job = list_entry(rt->job_list.next, JSJobEntry, link);
        list_del(&job->link);
        for (int index = 0; index < job->argc; index++) {
            JS_FreeValueRT(rt, job->argv[index]);
        }
        SPQ_LABELS_FREED(job);
        js_free_rt(rt, job);
    }
}

/* The promise that `object` can still settle, or null. */
static JSObject *spq_promise_settled_by(const JSObject *object) {
    bool is_settler = object->class_id == JS_CLASS_PROMISE_RESOLVE_FUNCTION ||
                      object->class_id == JS_CLASS_PROMISE_REJECT_FUNCTION;
    const JSPromiseFunctionData *settler = is_settler ? object->u.promise_function_data : NULL;
    return settler != NULL && !settler->presolved->already_resolved
               ? JS_VALUE_GET_OBJ(settler->promise)
               : NULL;
}

static JSObject *spq_object_at(struct list_head *link) {
    JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
    return JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT ? (JSObject *)header : NULL;
}

static void spq_move_all(struct list_head *from, struct list_head *to) {
    while (!list_empty(from)) {
        struct list_head *link = from->next;
        list_del(link);
        list_add_tail(link, to);
    }
}

/* Frees what waits for a promise that nothing is left to settle, by which a host can tell. */
static void spq_drop_hopeless_reactions(JSRuntime *rt) {
    struct list_head *link = NULL;
    list_for_each(link, &rt->gc_obj_list) {
        const JSObject *object = spq_object_at(link);
        JSObject *promise = object != NULL ? spq_promise_settled_by(object) : NULL;
        if (promise != NULL) {
            promise->tmp_mark = true;
        }
    }
    struct list_head hopeless;
    init_list_head(&hopeless);
    list_for_each(link, &rt->gc_obj_list) {
        JSObject *promise = spq_object_at(link);
        if (promise != NULL && promise->class_id == JS_CLASS_PROMISE) {
            if (!promise->tmp_mark && promise->u.promise_data != NULL) {
                spq_move_all(&promise->u.promise_data->promise_reactions[0], &hopeless);
                spq_move_all(&promise->u.promise_data->promise_reactions[1], &hopeless);
            }
            promise->tmp_mark = false;
        }
    }
    struct list_head *next = NULL;
    list_for_each_safe(link, next, &hopeless) {
        promise_reaction_data_free(rt, list_entry(link, JSPromiseReactionData, link));
    }
}

static void spq_drop_pending_work(JSRuntime *rt) {
    spq_drop_jobs(rt);
    JS_RunGC(rt);
    spq_drop_hopeless_reactions(rt);
    spq_drop_jobs(rt);
}

#endif

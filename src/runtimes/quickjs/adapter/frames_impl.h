/*
 * Describes QuickJS's stacks to the sampler. A record's thread is the JSRuntime, whose one chain of
 * frames includes those of running generators and async functions. A frame's `function` is its
 * function object, or null for a promise job.
 */
#ifndef SPQ_ADAPTER_FRAMES_H
#define SPQ_ADAPTER_FRAMES_H

#include "heap_walker_impl.h"
#include "lines_impl.h"
#include "names_impl.h"
#include "sources_impl.h"

static const char spq_job_name[] = "<promise job>";

/* These stand for "no frame" in a record, since a null frame would mean the current one. */
static const char spq_bottom_of_call;
static const char spq_bottom_of_job;
/* Of a record that shows nothing but the recipient. */
static const char spq_bottom_of_recipient;

static const void *spq_top_frame(const JSRuntime *rt, const char *bottom) {
    return rt->current_stack_frame != NULL ? (const void *)rt->current_stack_frame : bottom;
}

static void spq_describe_place(JSFunctionBytecode *code, sp_function_info *info) {
    static spq_text file;
    file.size = 0;
    if (code->spq_source_url != NULL) {
        spq_append(&file, code->spq_source_url);
    } else if (code->filename != JS_ATOM_NULL) {
        spq_set_to_path(&file, code->realm->rt, code->filename);
    } else {
        spq_append(&file, "?");
    }
    info->chunk = file.bytes;
    info->chunk_size = file.size;
    info->first_line = spq_is_top_level(code) ? 0 : code->line_num;
    info->first_column = spq_is_top_level(code) ? 0 : code->col_num;
    info->source_hash = code->spq_source_hash;
    info->last_line = spq_last_line(code);
}

static void spq_describe(const void *function, sp_function_info *info) {
    JSObject *object = (JSObject *)function;
    if (object == NULL) {
        info->name = spq_job_name;
        info->name_size = strlen(spq_job_name);
        return;
    }
    const spq_text *name = spq_name_of(object);
    info->name = name->bytes;
    info->name_size = name->size;
    if (js_class_has_bytecode(object->class_id)) {
        spq_describe_place(object->u.func.function_bytecode, info);
    }
}

static uint64_t spq_with_name(uint64_t id, JSObject *function) {
    const spq_text *name = spq_name_of(function);
    return sp_frame_id(id, name->bytes, name->size);
}

/* These two spare each frame of each sample the making of its name. */
static uint64_t spq_id_of_builtin(const JSObject *function) {
    spq_builtin builtin = function->u.cfunc.spq_builtin;
    const uint8_t place[] = {builtin.library, builtin.entry, spq_is_builtin_getter(function)};
    return sp_frame_id(1, place, sizeof place);
}

static uint64_t spq_with_name_property(uint64_t id, JSObject *function) {
    JSString *name = spq_name_property(function);
    return name == NULL
               ? id
               : sp_frame_id(id + name->is_wide_char, strv(name),
                             min_int(name->len, SPQ_TEXT_CHARACTERS) << name->is_wide_char);
}

/* It depends on the description alone, so a script that is run again adds nothing to a trace. */
static uint64_t spq_id_of(JSObject *function) {
    if (!js_class_has_bytecode(function->class_id)) {
        return spq_is_in_library(function) ? spq_id_of_builtin(function)
                                           : spq_with_name(0, function);
    }
    JSFunctionBytecode *code = function->u.func.function_bytecode;
    if (code->spq_id == 0) {
        sp_function_info info = {0};
        spq_describe_place(code, &info);
        const uint64_t place[] = {info.first_line, info.last_line, info.first_column,
                                  info.source_hash};
        uint64_t id = sp_frame_id(sp_frame_id(0, info.chunk, info.chunk_size), place, sizeof place);
        code->spq_id = spq_is_named_in_source(code) ? spq_with_name(id, function) : id;
    }
    return spq_is_named_in_source(code) ? code->spq_id
                                        : spq_with_name_property(code->spq_id, function);
}

/* Null if there is none. */
static const JSStackFrame *spq_top_of(const sp_stack_segment *segment) {
    const JSRuntime *rt = segment->thread;
    if (segment->top == &spq_bottom_of_call || segment->top == &spq_bottom_of_job) {
        return NULL;
    }
    return segment->top != NULL ? segment->top : rt->current_stack_frame;
}

static bool spq_is_plumbing(const JSObject *function) {
    return function->class_id == JS_CLASS_C_FUNCTION_DATA &&
           spq_is_stock_data_function(function->u.c_function_data_record->func);
}

static const void *spq_position_in(const sp_walk *walk, const JSObject *function,
                                   const void *known) {
    const JSFunctionBytecode *code = function->u.func.function_bytecode;
    ptrdiff_t struck = spi_struck_offset(walk, code->byte_code_buf, code->byte_code_len);
    return struck >= 0 ? code->byte_code_buf + struck + 1 : known;
}

/* `latest` is the frame before, whose id recursion can use again. */
static void spq_add_frame(sp_walk *walk, sp_frame *latest, JSObject *function,
                          const void *position) {
    if (function != latest->function) {
        *latest = (sp_frame){.id = spq_id_of(function), .function = function};
    }
    if (js_class_has_bytecode(function->class_id)) {
        latest->position = spq_position_in(walk, function, position);
    }
    sp_walk_add(walk, latest);
}

static void spq_add_ghost_above(sp_walk *walk, sp_frame *latest, const spq_ghost *ghost,
                                const JSStackFrame *caller) {
    if (ghost->function != NULL && ghost->caller == caller) {
        spq_add_frame(walk, latest, ghost->function, ghost->position);
    }
}

static void spq_walk_frames(sp_walk *walk, const sp_stack_segment *segment) {
    const JSRuntime *rt = segment->thread;
    const spq_ghost *ghost = &rt->spq_ghost;
    const void *position = segment->position;
    const JSStackFrame *guest = spq_top_of(segment);
    sp_frame latest = {0};
    if (segment->base == &spq_bottom_of_recipient) {
        spq_add_ghost_above(walk, &latest, &rt->spq_recipient, NULL);
        return;
    }
    if (segment->top == NULL) {
        spq_add_ghost_above(walk, &latest, ghost, guest);
    }
    for (; guest != NULL && guest != segment->base; guest = guest->prev_frame) {
        JSObject *function = JS_VALUE_GET_OBJ(guest->cur_func);
        if (!spq_is_plumbing(function)) {
            spq_add_frame(walk, &latest, function, position != NULL ? position : guest->cur_pc);
            position = NULL;
        }
        spq_add_ghost_above(walk, &latest, ghost, guest->prev_frame);
    }

    /* Outside the script's functions a job has no frame, and would otherwise look idle. */
    const JSObject *root = latest.function;
    bool is_script = root != NULL && js_class_has_bytecode(root->class_id);
    if (segment->base == &spq_bottom_of_job && !is_script) {
        sp_walk_add(walk, &(sp_frame){.id = sp_frame_id(0, &spq_bottom_of_job, 1)});
    }
}

static size_t spq_heap_size(const void *instance) {
    const JSRuntime *rt = instance;
    return rt->malloc_state.malloc_size;
}

static const sp_runtime spq_runtime = {
    .name = "quickjs",
    .walk = spq_walk_frames,
    .describe = spq_describe,
    .line = spq_line_of,
    .column = spq_column_of,
    .heap_size = spq_heap_size,
    .heap_walker = &spq_heap_walker,
};

static void spq_walk_host_call(sp_walk *walk, const sp_stack_segment *segment) {
    JSObject *function = (JSObject *)segment->thread;
    sp_walk_add(walk, &(sp_frame){.id = spq_id_of(function), .function = function});
}

/* For a call that has no frame in QuickJS. The record's thread is the function. */
static const sp_runtime spq_host_call_runtime = {
    .name = "quickjs", .walk = spq_walk_host_call, .describe = spq_describe};

#endif

#include "guest.h"

#include "clock.h"

#include <math.h>
#include <string.h>

#define WORK_STEP_MS 0.005
#define FUEL_PER_MS 1e6

static void walk(sp_walk *stack, const sp_stack_segment *segment) {
    const guest_thread *thread = segment->thread;
    const guest_frame *frame = segment->top ? segment->top : &thread->frames[thread->depth];
    const void *position = segment->position;
    for (; frame != segment->base; frame--) {
        sp_walk_add(stack,
                    &(sp_frame){frame->id, frame->function, position ? position : &frame->line});
        position = NULL;
    }
}

static void describe(const void *described, sp_function_info *info) {
    const guest_function *function = described;
    info->name = function->name;
    info->name_size = function->name_size ? function->name_size : strlen(function->name);
    info->chunk = function->chunk;
    info->chunk_size = function->chunk ? strlen(function->chunk) : 0;
    info->first_line = function->first_line;
    info->last_line = function->last_line;
    info->first_column = function->first_column;
    info->source_hash = function->source_hash;
}

static uint32_t line(const sp_frame *frame) {
    return *(const uint32_t *)frame->position;
}

/* Only for a frame whose position is its own. */
static uint32_t column(const sp_frame *frame) {
    const char *own_line = frame->position;
    return ((const guest_frame *)(own_line - offsetof(guest_frame, line)))->column;
}

const sp_runtime guest_runtime = {"guest", walk, describe, line};
const sp_runtime guest_runtime_with_columns = {"guest", walk, describe, line, .column = column};

void guest_enter(sp_lmf *record, guest_thread *thread) {
    sp_lmf_push_guest(record, &guest_runtime, thread, &thread->frames[thread->depth], NULL);
}

void guest_call(guest_thread *thread, const guest_function *function) {
    sp_function_info info;
    describe(function, &info);
    uint64_t id = sp_frame_id(0, info.name, info.name_size);
    id = sp_frame_id(id, info.chunk, info.chunk_size);
    id = sp_frame_id(id, &info.first_line, sizeof info.first_line);
    id = sp_frame_id(id, &info.last_line, sizeof info.last_line);
    id = sp_frame_id(id, &info.first_column, sizeof info.first_column);
    id = sp_frame_id(id, &info.source_hash, sizeof info.source_hash);
    thread->frames[++thread->depth] = (guest_frame){function, id, function->first_line};
}

void guest_return(guest_thread *thread) {
    thread->depth--;
}

void guest_work(double duration_ms) {
    size_t steps = (size_t)ceil(duration_ms / WORK_STEP_MS);
    double step_ms = duration_ms / (double)steps;
    for (size_t step = 0; step < steps; step++) {
        test_clock.now_ms += step_ms;
        sp_fuel_spend((int32_t)(step_ms * FUEL_PER_MS));
    }
}

void guest_work_in(guest_thread *thread, const guest_function *function, double duration_ms) {
    guest_call(thread, function);
    guest_work(duration_ms);
    guest_return(thread);
}

void guest_run(const guest_function *function, double duration_ms) {
    static guest_thread thread;
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_work_in(&thread, function, duration_ms);
    sp_lmf_pop(&entry);
}

void timed_work(const char *label, double duration_ms) {
    sp_lmf record;
    sp_lmf_push_timed(&record, label);
    test_clock.now_ms += duration_ms;
    sp_lmf_pop(&record);
}

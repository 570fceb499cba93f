#include "walk.h"

#include "callspec.h"
#include "samplepoint/private/struck.h"
#include "scopes.h"

static spi_walked_frame *slot_of(sp_walk *walk, size_t depth) {
    if (depth < SPI_FRAMES_PER_END) {
        return &walk->frames[depth];
    }
    return &walk->frames[SPI_FRAMES_PER_END + depth % SPI_FRAMES_PER_END];
}

void sp_walk_add(sp_walk *walk, const sp_frame *frame) {
    spi_method *method = walk->latest.method;
    if (method == NULL || method->runtime != walk->runtime || frame->id != walk->latest.frame.id) {
        method = spi_methods_find(walk->methods, walk->runtime, frame);
    }
    walk->latest = (spi_walked_frame){method, *frame};
    if (walk->visited++ == 0) {
        walk->leaf = method;
    }
    if (method == NULL) {
        walk->is_out_of_memory = true;
    } else if (method->is_included) {
        *slot_of(walk, walk->included++) = walk->latest;
    }
}

bool spi_walk_has_callspec(const sp_walk *walk) {
    return !spi_callspec_is_all(walk->methods->callspec);
}

ptrdiff_t spi_struck_offset(const sp_walk *walk, const void *code, size_t size) {
    uintptr_t offset = walk->struck_address - (uintptr_t)code;
    return offset < size && walk->visited == 0 ? (ptrdiff_t)offset : -1;
}

/* A record's frames reach up to where the next newer record of the same thread was pushed. */
static sp_stack_segment segment_above(const sp_lmf *record) {
    sp_stack_segment segment = {.thread = record->thread, .base = record->frame};
    for (const sp_lmf *newer = spi_lmf_head; newer != record; newer = newer->previous) {
        if (newer->thread == record->thread) {
            segment.top = newer->frame;
            segment.position = newer->position;
        }
    }
    return segment;
}

static void follow_chain(sp_walk *walk) {
    for (const sp_lmf *record = spi_lmf_head; record != NULL; record = record->previous) {
        if (record->runtime != NULL) {
            sp_stack_segment segment = segment_above(record);
            walk->runtime = record->runtime;
            record->runtime->walk(walk, &segment);
        } else if (record->label != NULL) {
            sp_frame frame = spi_named_frame(record->label);
            walk->runtime = spi_is_scope(record) ? &spi_scope_runtime : &spi_bracketed_runtime;
            sp_walk_add(walk, &frame);
        }
    }
}

static void append(spi_walked_stack *stack, spi_method *method, uint32_t line_offset,
                   uint32_t column) {
    stack->methods[stack->count] = method;
    stack->line_offsets[stack->count] = line_offset;
    stack->columns[stack->count] = column;
    stack->count++;
}

static bool append_named(spi_walked_stack *stack, spi_methods *methods, const char *name) {
    sp_frame frame = spi_named_frame(name);
    spi_method *method = spi_methods_find(methods, &spi_bracketed_runtime, &frame);
    if (method != NULL) {
        append(stack, method, 0, 0);
    }
    return method != NULL;
}

static void append_frame(spi_walked_stack *stack, const spi_walked_frame *walked) {
    spi_method *method = walked->method;
    const sp_runtime *runtime = method->runtime;
    bool has_lines = method->kind == SPI_METHOD_SCRIPT && runtime->line != NULL;
    uint32_t offset = has_lines ? runtime->line(&walked->frame) - method->first_line : UINT32_MAX;
    if (offset < method->line_count) {
        append(stack, method, offset, runtime->column ? runtime->column(&walked->frame) : 0);
    } else {
        append(stack, method, 0, 0);
    }
}

static bool is_same_place(const spi_walked_frame *one, const spi_walked_frame *other) {
    return one->method == other->method && one->frame.function == other->frame.function &&
           one->frame.position == other->frame.position;
}

/* Recursion repeats a place, whose line is then found only once. */
static void append_frames(spi_walked_stack *stack, sp_walk *walk, size_t from, size_t to) {
    const spi_walked_frame *previous = NULL;
    for (size_t depth = from; depth < to; depth++) {
        const spi_walked_frame *walked = slot_of(walk, depth);
        if (previous != NULL && is_same_place(walked, previous)) {
            size_t last = stack->count - 1;
            append(stack, walked->method, stack->line_offsets[last], stack->columns[last]);
        } else {
            append_frame(stack, walked);
        }
        previous = walked;
    }
}

static bool append_included(spi_walked_stack *stack, sp_walk *walk) {
    if (walk->included <= 2 * SPI_FRAMES_PER_END) {
        append_frames(stack, walk, 0, walk->included);
        return true;
    }
    append_frames(stack, walk, 0, SPI_FRAMES_PER_END);
    if (!append_named(stack, walk->methods, "[truncated]")) {
        return false;
    }
    append_frames(stack, walk, walk->included - SPI_FRAMES_PER_END, walk->included);
    return true;
}

static bool has_function(const spi_walked_stack *stack) {
    for (size_t index = 0; index < stack->count; index++) {
        if (stack->methods[index]->kind != SPI_METHOD_BRACKETED) {
            return true;
        }
    }
    return false;
}

bool spi_walk_current(sp_walk *walk, spi_methods *methods, uintptr_t struck_address,
                      spi_walked_stack *stack) {
    walk->methods = methods;
    walk->struck_address = struck_address;
    walk->latest.method = NULL;
    walk->leaf = NULL;
    walk->visited = 0;
    walk->included = 0;
    walk->is_out_of_memory = false;
    follow_chain(walk);

    stack->count = 0;
    if (walk->is_out_of_memory || !append_included(stack, walk)) {
        return false;
    }
    if (walk->visited > walk->included && !has_function(stack)) {
        return append_named(stack, methods, "[excluded]");
    }
    return true;
}

bool spi_walk_named(spi_methods *methods, const char *name, spi_walked_stack *stack) {
    stack->count = 0;
    return append_named(stack, methods, name);
}

/* Describes Tiny's stack to the profiler. */
#include "tiny.h"

#include <string.h>

static void walk_frames(sp_walk *walk, const sp_stack_segment *segment) {
    const machine *machine = segment->thread;
    const call_frame *frame = segment->top != NULL ? segment->top : machine->frame;
    for (; frame != segment->base; frame = frame->caller) {
        const sp_frame added = {
            .id = frame->word->id,
            .function = frame->word,
            .position = frame->current,
        };
        sp_walk_add(walk, &added);
    }
}

static void describe_word(const void *function, sp_function_info *info) {
    const word *word = function;
    info->name = word->name;
    info->name_size = strlen(word->name);
    info->chunk = word->file;
    info->chunk_size = strlen(word->file);
    info->first_line = word->first_line;
    info->last_line = word->last_line;
}

static uint32_t line_of(const sp_frame *frame) {
    const instruction *current = frame->position;
    return current->line;
}

const sp_runtime tiny_runtime = {
    .name = "Tiny",
    .walk = walk_frames,
    .describe = describe_word,
    .line = line_of,
};

uint64_t tiny_word_id(const word *word) {
    uint64_t id = sp_frame_id(0, word->name, strlen(word->name));
    id = sp_frame_id(id, word->file, strlen(word->file));
    id = sp_frame_id(id, &word->first_line, sizeof word->first_line);
    return sp_frame_id(id, &word->last_line, sizeof word->last_line);
}

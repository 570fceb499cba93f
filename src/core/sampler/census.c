#include "census.h"

#include "heap_walk.h"
#include "instances.h"
#include "lifecycle.h"
#include "recorder.h"
#include "sampler.h"

#define FOR_EACH_SAMPLE(sample, followed)                                                      \
    for (spi_followed_sample * (sample) = spi_followed_next(followed, NULL); (sample) != NULL; \
         (sample) = spi_followed_next(followed, sample))

/* For a block that the roots do not lead to, once the suspects are marked. */
static bool is_held_unseen(sp_heap_walk *walk, const spi_allocation *allocation) {
    const spi_instance *open = spi_instance_find(allocation->instance);
    const sp_heap_walker *walker = open != NULL ? open->runtime->heap_walker : NULL;
    return walker != NULL && walker->add_suspects != NULL &&
           !spi_heap_is_marked(walk, allocation->block);
}

/* Returns false when out of memory. */
static bool judge_by_walking(const spi_followed *followed) {
    sp_heap_walk walk = {0};
    if (followed->count > 0 && spi_heap_mark_reachable(&walk)) {
        FOR_EACH_SAMPLE(sample, followed) {
            sample->is_live = spi_heap_is_marked(&walk, sample->allocation.block);
        }
        spi_heap_mark_suspects(&walk);
        FOR_EACH_SAMPLE(sample, followed) {
            sample->is_live = sample->is_live || is_held_unseen(&walk, &sample->allocation);
        }
    }
    spi_heap_walk_free(&walk);
    return !walk.has_failed;
}

static void judge_by_age(spi_recorder *recorder) {
    recorder->census.allocated_bytes = spi_allocated_bytes();
    FOR_EACH_SAMPLE(sample, &recorder->followed) {
        const spi_instance *open = spi_instance_find(sample->allocation.instance);
        sample->is_live = open != NULL && sample->allocated_before <= open->collected_until;
    }
}

bool spi_census_is_wanted(const spi_recorder *recorder) {
    return recorder->status.allocation_interval > 0 && spi_guest.has_heap_walker;
}

void spi_census_take(sp_session *session) {
    spi_recorder *recorder = session->source_state;
    if (spi_census_is_wanted(recorder) && !recorder->census.is_final && spi_heap_can_be_walked() &&
        spi_sampler_begin_own_work()) {
        recorder->census.is_exact = judge_by_walking(&recorder->followed);
        recorder->census.allocated_bytes = spi_allocated_bytes();
        spi_sampler_end_own_work();
    }
}

void sp_program_ends(void) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        sp_session *session = sp_session_retain(spi_sessions[slot]);
        if (session != NULL) {
            spi_recorder *recorder = session->source_state;
            spi_lifecycle_prepare_end(session);
            if (!recorder->census.is_exact && !recorder->census.is_final) {
                judge_by_age(recorder);
            }
            recorder->census.is_final = true;
            sp_session_release(session);
        }
    }
}

/*
 * A program's latest few temporaries are always alive, and one of them may be a sample. So that it
 * does not pass for a leak, a sample stands for no more than has been allocated from it on.
 */
static uint64_t live_bytes_of(const spi_followed_sample *sample, const spi_census *census) {
    uint64_t most = sample->allocation.size + (census->allocated_bytes - sample->allocated_before);
    return sample->bytes < most ? sample->bytes : most;
}

static bool write_survivor(spi_recorder *recorder, spi_event_target target,
                           const spi_followed_sample *sample) {
    spi_walked_stack *stack = &recorder->stack;
    stack->count = sample->depth;
    for (size_t index = 0; index < sample->depth; index++) {
        stack->methods[index] = sample->frames[index].method;
        stack->line_offsets[index] = sample->frames[index].line_offset;
        stack->columns[index] = sample->frames[index].column;
        if (!spi_symbols_announce(&recorder->symbols, target, stack->methods[index])) {
            return false;
        }
    }
    if (!spi_labels_write_captured(&recorder->labels, target, sample->labels)) {
        return false;
    }
    uint32_t stack_id = spi_stacks_id(&recorder->stacks, target, stack);
    return stack_id != 0 && spi_write_survivor(target, stack_id, sample->allocation.type,
                                               live_bytes_of(sample, &recorder->census),
                                               sample->allocation.size, sample->time_ns);
}

/* A new segment forgets what was announced only for the methods that are still in the table. */
static void forget_retired_methods(const spi_followed *followed) {
    FOR_EACH_SAMPLE(sample, followed) {
        for (size_t index = 0; index < sample->depth; index++) {
            spi_method *method = sample->frames[index].method;
            method->is_announced = method->is_announced && !method->is_retired;
        }
    }
}

void spi_census_write(spi_recorder *recorder, spi_event_target target) {
    spi_census *census = &recorder->census;
    if (!spi_census_is_wanted(recorder)) {
        return;
    }
    if (!census->is_exact && !census->is_final) {
        judge_by_age(recorder);
    }
    forget_retired_methods(&recorder->followed);
    FOR_EACH_SAMPLE(sample, &recorder->followed) {
        if (sample->is_live && !write_survivor(recorder, target, sample)) {
            spi_nettrace_count_lost(target.writer, 1);
        }
    }
    if (!spi_write_census(target, census->is_exact)) {
        spi_nettrace_count_lost(target.writer, 1);
    }
    census->is_exact = census->is_exact && census->is_final;
}

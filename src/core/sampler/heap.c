/*
 * Samples at the session's interval are written at once. Samples are also followed until their
 * blocks are freed, to find leaks, and those are chosen by a finer grid.
 */
#include "heap.h"

#include "eventpipe/clock.h"
#include "instances.h"
#include "recorder.h"
#include "sampler.h"
#include "samplepoint/heap.h"

#define NEVER (INT64_MAX / 2)
#define TYPE_CAPACITY 128
/* Each so many frames of the mean stack put one more of the session's intervals between samples. */
#define FRAMES_PER_INTERVAL 256
/* Until then the fine grid walks far more stacks anyway. */
#define GAPS_SO_FAR 32

int64_t spi_bytes_until_sample = NEVER;
/* The count of bytes at which spi_bytes_until_sample reaches 0. */
static uint64_t next_stop = NEVER;

uint64_t spi_allocated_bytes(void) {
    return next_stop - (uint64_t)spi_bytes_until_sample;
}

spi_recorder *spi_heap_recorder_in(size_t slot) {
    spi_recorder *recorder = spi_recorder_in(slot);
    return recorder != NULL && recorder->status.allocation_interval > 0 ? recorder : NULL;
}

static uint64_t next_deadline(const spi_heap_sampling *sampling) {
    uint64_t written = sampling->deadlines.next;
    uint64_t fine = sampling->fine.candidates.next;
    return sampling->is_fine && fine < written ? fine : written;
}

static void schedule_stop(void) {
    uint64_t now = spi_allocated_bytes();
    next_stop = now + NEVER;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const spi_recorder *recorder = spi_heap_recorder_in(slot);
        if (recorder != NULL && next_deadline(&recorder->heap) < next_stop) {
            next_stop = next_deadline(&recorder->heap);
        }
    }
    spi_bytes_until_sample = (int64_t)(next_stop - now);
}

/* Not from the bytes, or each run of a program would have the same errors. */
static uint64_t seed(void) {
    return spi_clock_latest() * 0x9E3779B97F4A7C15U;
}

static void begin_fine_grid(spi_recorder *recorder) {
    uint32_t interval = recorder->status.allocation_interval;
    recorder->heap.is_fine = interval > SPI_FINEST_INTERVAL;
    spi_fine_grid_begin(&recorder->heap.fine, spi_allocated_bytes(), interval, ~seed());
}

void spi_heap_sampling_begin(spi_recorder *recorder) {
    uint32_t interval = recorder->status.allocation_interval;
    if (interval > 0) {
        spi_deadlines_init(&recorder->heap.deadlines, spi_allocated_bytes(),
                           (spi_spacing){interval, SPI_FINEST_INTERVAL, GAPS_SO_FAR}, seed());
        recorder->heap.written_until = spi_allocated_bytes();
        if (spi_guest.has_heap_walker) {
            begin_fine_grid(recorder);
        }
        schedule_stop();
    }
}

void spi_heap_begin_following(void) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (spi_heap_recorder_in(slot) != NULL) {
            begin_fine_grid(spi_heap_recorder_in(slot));
        }
    }
    schedule_stop();
}

/* A deadline stands for the bytes that are nearer to it than to any other, even those to come. */
static uint64_t pass_written_deadlines(spi_heap_sampling *sampling) {
    spi_deadlines *deadlines = &sampling->deadlines;
    if (spi_deadlines_pass(deadlines, spi_allocated_bytes()) == 0) {
        return 0;
    }
    uint64_t from = sampling->written_until;
    sampling->written_until = deadlines->last + ((deadlines->next - deadlines->last) / 2);
    return sampling->written_until - from;
}

/* Returns whether the allocation is a sample of either kind. It reads no clock. */
static bool choose(spi_recorder *recorder, const void *block) {
    spi_heap_sampling *sampling = &recorder->heap;
    sampling->bytes_to_write = pass_written_deadlines(sampling);
    sampling->to_follow = (spi_choice){.bytes = sampling->bytes_to_write};
    if (sampling->is_fine) {
        sampling->to_follow =
            spi_fine_grid_pass(&sampling->fine, spi_allocated_bytes(), sampling->bytes_to_write);
    }
    if (sampling->to_follow.bytes > 0 && (block == NULL || recorder->census.is_final)) {
        spi_place_note_freed(sampling->to_follow.place);
        sampling->to_follow.bytes = 0;
    }
    return sampling->bytes_to_write > 0 || sampling->to_follow.bytes > 0;
}

static void thin_out(spi_recorder *recorder) {
    spi_heap_sampling *sampling = &recorder->heap;
    spi_thinning_note_walk(&sampling->thinning, recorder->walk.visited);
    uint64_t intervals = 1 + sampling->thinning.mean_cost / FRAMES_PER_INTERVAL;
    sampling->deadlines.spacing.interval = intervals * recorder->status.allocation_interval;
}

/* Returns whether the block is followed. The sink may run, and may free the recorder. */
static bool take_sample(spi_recorder *recorder, const spi_allocation *allocation) {
    spi_heap_sampling *sampling = &recorder->heap;
    if (sampling->bytes_to_write == 0 && sampling->to_follow.bytes == 0) {
        return false;
    }
    bool is_walked = spi_recorder_walk_allocation(recorder);
    bool is_followed =
        is_walked && sampling->to_follow.bytes > 0 &&
        spi_followed_add(&recorder->followed, allocation, sampling->to_follow, &recorder->stack);
    spi_fine_grid_note_depth(&sampling->fine, recorder->walk.visited);
    if (sampling->bytes_to_write > 0) {
        thin_out(recorder);
        spi_recorder_charge_bytes(recorder, is_walked ? allocation : NULL,
                                  sampling->bytes_to_write);
    }
    return is_followed;
}

static bool take_samples(const void *instance, const void *block, size_t size, const char *type) {
    char kept[TYPE_CAPACITY];
    spi_text_copy(kept, sizeof kept, type != NULL ? type : "?");
    const spi_allocation allocation = {instance, block, size, kept};
    bool is_followed = false;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        spi_recorder *recorder = spi_heap_recorder_in(slot);
        is_followed |= recorder != NULL && take_sample(recorder, &allocation);
    }
    return is_followed;
}

bool spi_sample_block(const void *instance, const void *block, size_t size, const char *type) {
    bool is_chosen = false;
    for (size_t slot = 0; !spi_sampler_is_in_own_work() && slot < spi_session_slots_used; slot++) {
        spi_recorder *recorder = spi_heap_recorder_in(slot);
        is_chosen |= recorder != NULL && choose(recorder, block);
    }
    bool is_followed = false;
    if (is_chosen && spi_sampler_begin_own_work()) {
        is_followed = take_samples(instance, block, size, type);
        spi_sampler_end_own_work();
    }
    schedule_stop();
    return is_followed;
}

void spi_sample_allocation(size_t size, const char *type) {
    spi_sample_block(NULL, NULL, size, type);
}

/* ---- What becomes of followed blocks ---- */

static spi_followed *followed_in(size_t slot) {
    spi_recorder *recorder = spi_heap_recorder_in(slot);
    return recorder != NULL && !recorder->census.is_final ? &recorder->followed : NULL;
}

void sp_block_moved(const void *from, const void *to) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (followed_in(slot) != NULL) {
            spi_followed_move(followed_in(slot), from, to);
        }
    }
}

void sp_block_shrank(const void *block, size_t old_size, size_t new_size) {
    for (size_t slot = 0; new_size < old_size && slot < spi_session_slots_used; slot++) {
        if (followed_in(slot) != NULL) {
            spi_followed_shrink(followed_in(slot), block, (double)new_size / (double)old_size);
        }
    }
}

void sp_block_freed(const void *block) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (followed_in(slot) != NULL) {
            spi_followed_remove(followed_in(slot), block);
        }
    }
}

void sp_program_begins(void) {
    spi_heap_forget_instance(NULL);
    spi_heap_begin_following();
}

void spi_heap_forget_instance(const void *instance) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (followed_in(slot) != NULL) {
            spi_followed_remove_instance(followed_in(slot), instance);
        }
    }
}

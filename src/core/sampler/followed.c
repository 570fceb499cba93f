#include "followed.h"

#include "eventpipe/clock.h"
#include "heap.h"
#include "random.h"

#include <stdatomic.h>

/* Past either, the samples are thinned. */
#define MOST_SAMPLES ((size_t)2 * SPI_FOLLOWED_BUCKETS)
#define MOST_MEMORY ((size_t)4 * 1024 * 1024)

static size_t bucket_of(const void *block) {
    return ((uint32_t)(uintptr_t)block * 0x9E3779B1U >> 16) % SPI_FOLLOWED_BUCKETS;
}

static void link_in(spi_followed *followed, spi_followed_sample *sample) {
    spi_followed_sample **bucket = &followed->buckets[bucket_of(sample->allocation.block)];
    sample->next = *bucket;
    atomic_signal_fence(memory_order_seq_cst);
    *bucket = sample;
}

static spi_followed_sample *take_out(spi_followed_sample **link) {
    spi_followed_sample *sample = *link;
    *link = sample->next;
    atomic_signal_fence(memory_order_seq_cst);
    return sample;
}

static void drop(spi_followed *followed, spi_followed_sample **link) {
    spi_followed_sample *sample = take_out(link);
    followed->count--;
    followed->memory -= sample->memory;
    for (size_t index = 0; index < sample->depth; index++) {
        spi_method_release(sample->frames[index].method);
    }
    spi_labels_release(sample->labels);
    free(sample);
}

/* `keeps` may change the sample. */
static void filter(spi_followed *followed, bool (*keeps)(spi_followed_sample *, const void *),
                   const void *context) {
    for (size_t bucket = 0; followed->count > 0 && bucket < SPI_FOLLOWED_BUCKETS; bucket++) {
        for (spi_followed_sample **link = &followed->buckets[bucket]; *link != NULL;) {
            if (keeps(*link, context)) {
                link = &(*link)->next;
            } else {
                drop(followed, link);
            }
        }
    }
}

typedef struct lottery {
    uint64_t least_bytes;
    uint64_t *random;
} lottery;

static bool wins(spi_followed_sample *sample, const void *context) {
    const lottery *draw = context;
    if (sample->bytes >= draw->least_bytes) {
        return true;
    }
    if (spi_random_below(draw->random, draw->least_bytes) >= sample->bytes) {
        return false;
    }
    sample->bytes = draw->least_bytes;
    return true;
}

/*
 * Drops half of the samples or more, with no bias. One that stands for less than twice the mean
 * stays with a chance in proportion to its bytes, and then stands for twice the mean.
 */
static void thin(spi_followed *followed) {
    uint64_t bytes = 0;
    for (const spi_followed_sample *sample = spi_followed_next(followed, NULL); sample != NULL;
         sample = spi_followed_next(followed, sample)) {
        bytes += sample->bytes;
    }
    filter(followed, wins, &(lottery){2 * bytes / followed->count + 1, &followed->random});
}

bool spi_followed_add(spi_followed *followed, const spi_allocation *allocation, spi_choice choice,
                      const spi_walked_stack *stack) {
    if (followed->buckets == NULL) {
        followed->buckets = calloc(SPI_FOLLOWED_BUCKETS, sizeof(spi_followed_sample *));
    }
    size_t type_size = strlen(allocation->type) + 1;
    size_t size = sizeof(spi_followed_sample) + stack->count * sizeof(spi_followed_frame);
    spi_followed_sample *sample = followed->buckets != NULL ? malloc(size + type_size) : NULL;
    if (sample == NULL) {
        return false;
    }
    *sample = (spi_followed_sample){
        .allocation = *allocation,
        .bytes = choice.bytes,
        .place = choice.place,
        .time_ns = spi_clock_latest(),
        .allocated_before = spi_allocated_bytes(),
        .memory = size + type_size,
        .depth = stack->count,
    };
    sample->allocation.type = memcpy((char *)sample + size, allocation->type, type_size);
    sample->labels = spi_labels_capture();
    for (size_t index = 0; index < stack->count; index++) {
        sample->frames[index] = (spi_followed_frame){
            spi_method_hold(stack->methods[index]),
            stack->line_offsets[index],
            stack->columns[index],
        };
    }
    link_in(followed, sample);
    followed->count++;
    followed->memory += sample->memory;
    if (followed->count > MOST_SAMPLES || followed->memory > MOST_MEMORY) {
        thin(followed);
    }
    return true;
}

/* The link to the first sample of `block` from `link` on, or null. */
static spi_followed_sample **find_from(spi_followed_sample **link, const void *block) {
    while (*link != NULL && (*link)->allocation.block != block) {
        link = &(*link)->next;
    }
    return *link != NULL ? link : NULL;
}

static spi_followed_sample **find(spi_followed *followed, const void *block) {
    return followed->count > 0 ? find_from(&followed->buckets[bucket_of(block)], block) : NULL;
}

void spi_followed_move(spi_followed *followed, const void *from, const void *to) {
    for (spi_followed_sample **link = from != to ? find(followed, from) : NULL; link != NULL;
         link = find_from(link, from)) {
        spi_followed_sample *sample = take_out(link);
        sample->allocation.block = to;
        link_in(followed, sample);
    }
}

void spi_followed_shrink(spi_followed *followed, const void *block, double share_left) {
    for (spi_followed_sample **link = find(followed, block); link != NULL;
         link = find_from(link, block)) {
        (*link)->bytes = (uint64_t)((double)(*link)->bytes * share_left);
        if ((*link)->bytes > 0) {
            link = &(*link)->next;
        } else {
            drop(followed, link); /* or a block that keeps changing size would pile them up */
        }
    }
}

void spi_followed_remove(spi_followed *followed, const void *block) {
    for (spi_followed_sample **link = find(followed, block); link != NULL;
         link = find_from(link, block)) {
        spi_place_note_freed((*link)->place);
        drop(followed, link);
    }
}

static bool is_of_another(spi_followed_sample *sample, const void *instance) {
    return instance != NULL && sample->allocation.instance != instance;
}

void spi_followed_remove_instance(spi_followed *followed, const void *instance) {
    filter(followed, is_of_another, instance);
}

void spi_followed_free(spi_followed *followed) {
    filter(followed, is_of_another, NULL);
    free(followed->buckets);
}

spi_followed_sample *spi_followed_next(const spi_followed *followed,
                                       const spi_followed_sample *sample) {
    spi_followed_sample *next = sample != NULL ? sample->next : NULL;
    size_t bucket = sample != NULL ? bucket_of(sample->allocation.block) + 1 : 0;
    while (next == NULL && followed->buckets != NULL && bucket < SPI_FOLLOWED_BUCKETS) {
        next = followed->buckets[bucket++];
    }
    return next;
}

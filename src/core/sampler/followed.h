/* The sampled blocks of one session that have not been freed, each with the stack that made it. */
#ifndef SPI_FOLLOWED_H
#define SPI_FOLLOWED_H

#include "fine_grid.h"
#include "labels.h"
#include "walk.h"

#define SPI_FOLLOWED_BUCKETS 8192

typedef struct spi_allocation {
    const void *instance;
    const void *block; /* null if the runtime does not say */
    size_t size;
    const char *type;
} spi_allocation;

typedef struct spi_followed_frame {
    spi_method *method; /* held */
    uint32_t line_offset;
    uint32_t column;
} spi_followed_frame;

/* A block that has grown may have several. */
typedef struct spi_followed_sample {
    struct spi_followed_sample *next; /* in its bucket */
    spi_allocation allocation;
    uint64_t bytes;   /* that it stands for */
    spi_place *place; /* may be null */
    uint64_t time_ns;
    uint64_t allocated_before; /* by spi_allocated_bytes */
    spi_captured_labels labels;
    bool is_live; /* for the census to set */
    size_t memory;
    size_t depth;
    spi_followed_frame frames[]; /* leaf first, and then the type's text */
} spi_followed_sample;

/*
 * Ctrl-C may land anywhere, and the samples are written after it. So this is no uthash table: each
 * change is one store. Zeroed, it is empty.
 */
typedef struct spi_followed {
    size_t count;
    size_t memory;
    uint64_t random;
    spi_followed_sample **buckets; /* made on first use */
} spi_followed;

/* Returns false when out of memory. */
bool spi_followed_add(spi_followed *followed, const spi_allocation *allocation, spi_choice choice,
                      const spi_walked_stack *stack);

void spi_followed_move(spi_followed *followed, const void *from, const void *to);
void spi_followed_shrink(spi_followed *followed, const void *block, double share_left);
void spi_followed_remove(spi_followed *followed, const void *block);
/* Null means all instances. */
void spi_followed_remove_instance(spi_followed *followed, const void *instance);
void spi_followed_free(spi_followed *followed);

/* The first sample if `sample` is null, and null after the last. */
spi_followed_sample *spi_followed_next(const spi_followed *followed,
                                       const spi_followed_sample *sample);

#endif

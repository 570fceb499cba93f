/* Allocation sampling: the rule of time sampling, on a clock that counts bytes. */
#ifndef SPI_HEAP_H
#define SPI_HEAP_H

#include "fine_grid.h"
#include "thinning.h"

#include <stdbool.h>
#include <stddef.h>

struct spi_recorder;

/* One session's part. */
typedef struct spi_heap_sampling {
    spi_deadlines deadlines; /* further apart than the session asked for, while stacks are deep */
    uint64_t written_until;
    spi_thinning thinning;
    /* What the allocation in hand stands for. */
    uint64_t bytes_to_write;
    spi_choice to_follow;
    bool is_fine; /* unless the deadlines are as close as the fine grid's would be */
    spi_fine_grid fine;
} spi_heap_sampling;

/* Since the program began, whether or not a session was running. */
uint64_t spi_allocated_bytes(void);

/* The recorder of the session in `slot`, if there is one and it samples allocations. */
struct spi_recorder *spi_heap_recorder_in(size_t slot);

/* The session must be listed already. */
void spi_heap_sampling_begin(struct spi_recorder *recorder);

/* The first instance with a heap walker has opened, perhaps while sessions are running. */
void spi_heap_begin_following(void);

/* No session follows the blocks that `instance` has now, or if that is null any. */
void spi_heap_forget_instance(const void *instance);

#endif

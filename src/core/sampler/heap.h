/* Allocation sampling: the rule of time sampling, on a clock that counts bytes. */
#ifndef SPI_HEAP_H
#define SPI_HEAP_H

#include "deadlines.h"

#include <stddef.h>

/* One session's part. Zeroed, it samples nothing. */
typedef struct spi_heap_sampling {
    spi_deadlines deadlines;
    uint64_t owed_bytes;
    size_t samples_to_skip;
} spi_heap_sampling;

/* Since the program began, whether or not a session was running. */
uint64_t spi_allocated_bytes(void);

/* The session must be listed already. */
void spi_heap_sampling_begin(spi_heap_sampling *sampling, uint32_t interval);

#endif

/* The stacks that a session has written, so that a repeated one costs only its id. */
#ifndef SPI_STACKS_H
#define SPI_STACKS_H

#include "eventpipe/nettrace.h"

typedef struct spi_stacks {
    struct spi_stack *by_addresses;
    size_t memory_used;
} spi_stacks;

/* Writes the stack if it is new. Returns 0 if the writer has no room for it. */
uint32_t spi_stacks_id(spi_stacks *stacks, spi_nettrace *writer, const uint32_t *addresses,
                       size_t count);

void spi_stacks_clear(spi_stacks *stacks);

#endif

/*
 * The stacks that a session has written, so that a repeated one costs only its id.
 *
 * An address stands for a line. Columns would need an unbounded number of addresses, so they go
 * beside the stack instead: as the next stack, which begins with a 0 to say so. No event has its
 * id, so readers that know nothing of columns never look at it.
 */
#ifndef SPI_STACKS_H
#define SPI_STACKS_H

#include "profile_events.h"
#include "walk.h"

typedef struct spi_stacks {
    struct spi_stack *by_key;
    size_t memory_used;
    bool is_frozen; /* the C heap or the table may be half updated, so neither is touched */
    /* Of the stack in hand: its depth, its addresses, and that of its columns if any is known. */
    uint32_t key[2 + 2 * SPI_MAX_FRAMES];
} spi_stacks;

/* Writes the stack if it is new. Its methods are announced. Returns 0 if there is no room. */
uint32_t spi_stacks_id(spi_stacks *stacks, spi_event_target target, const spi_walked_stack *walked);

void spi_stacks_clear(spi_stacks *stacks);

#endif

/*
 * Deep stacks are dear to walk, so a program that has them gets fewer and heavier samples. A sample
 * stands for those that were left out before it. If the latest stack decided how many are, a deep
 * one's share would go to whatever runs next. So the mean cost of an earlier batch of walks
 * decides.
 */
#ifndef SPI_THINNING_H
#define SPI_THINNING_H

#include <stdint.h>

#define SPI_WALKS_PER_BATCH 32

/* Zeroed, it has seen no walk. Costs are in any one unit. */
typedef struct spi_thinning {
    uint64_t mean_cost; /* in the latest whole batch */
    uint64_t cost_since;
    uint32_t walks_since;
} spi_thinning;

static inline void spi_thinning_note_walk(spi_thinning *thinning, uint64_t cost) {
    thinning->cost_since += cost;
    if (++thinning->walks_since == SPI_WALKS_PER_BATCH) {
        *thinning = (spi_thinning){.mean_cost = thinning->cost_since / SPI_WALKS_PER_BATCH};
    }
}

#endif

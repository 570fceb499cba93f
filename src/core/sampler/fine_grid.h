/* Chooses the allocations that a session follows, more densely than those that it writes. */
#ifndef SPI_FINE_GRID_H
#define SPI_FINE_GRID_H

#include "deadlines.h"

#include <stddef.h>

#define SPI_FINEST_INTERVAL 256
#define SPI_PLACE_BUCKETS 4096

typedef struct spi_place {
    float bytes;
    float part_of_sample;
    int32_t survivors_lead; /* its samples that are still there, less those that were freed */
} spi_place;

typedef struct spi_fine_grid {
    spi_deadlines candidates;
    double interval; /* between the samples of a common place */
    double widest;
    int64_t extra_samples_left;
    uint64_t random;
    spi_place places[SPI_PLACE_BUCKETS];
} spi_fine_grid;

typedef struct spi_choice {
    uint64_t bytes;   /* that the allocation stands for, or 0 if it is no sample */
    spi_place *place; /* may be null */
} spi_choice;

/* `now` counts bytes, and `widest` is the session's interval. */
void spi_fine_grid_begin(spi_fine_grid *grid, uint64_t now, uint64_t widest, uint64_t seed);

/* For the allocation in hand, which the session writes as `written_bytes`, unless those are 0. */
spi_choice spi_fine_grid_pass(spi_fine_grid *grid, uint64_t now, uint64_t written_bytes);

/* A sample's stack had `frames`. As with time, very deep ones get fewer and heavier samples. */
void spi_fine_grid_note_depth(spi_fine_grid *grid, size_t frames);

void spi_place_note_freed(spi_place *place);

#endif

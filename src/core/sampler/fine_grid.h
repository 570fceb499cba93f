/* Chooses the allocations that a young session follows, more densely than those that it writes. */
#ifndef SPI_FINE_GRID_H
#define SPI_FINE_GRID_H

#include "deadlines.h"

#include <stddef.h>

#define SPI_FINEST_INTERVAL 256
#define SPI_PLACE_BUCKETS 4096

typedef struct spi_place {
    float bytes;
    float part_of_sample;
} spi_place;

typedef struct spi_fine_grid {
    spi_deadlines candidates;
    uint64_t start;
    double interval; /* between the samples of a common place */
    int64_t extra_samples_left;
    uint64_t random;
    spi_place places[SPI_PLACE_BUCKETS];
} spi_fine_grid;

/* `now` counts bytes. */
void spi_fine_grid_begin(spi_fine_grid *grid, uint64_t now);

/* The bytes that the allocation in hand stands for, or 0 if it is no sample. */
uint64_t spi_fine_grid_pass(spi_fine_grid *grid, uint64_t now);

/* A sample's stack had `frames`. As with time, very deep ones get fewer and heavier samples. */
void spi_fine_grid_note_depth(spi_fine_grid *grid, size_t frames);

#endif

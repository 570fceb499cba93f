/*
 * A leak may be a five-hundredth of all bytes, which the session's own interval would miss in a
 * short run. But each sample costs a walk of the stack, so they must go where they tell the most.
 *
 * The interval starts fine, and is a fixed share of the bytes so far, so that such a leak gets some
 * samples wherever the run ends. It widens by only a little at each sample, so a longer run gets
 * more, with the square root of its bytes.
 *
 * Candidates come several times as often, and cost only a look at the place in the code. A place
 * that has allocated little has a finer interval, a share of its own bytes, so a line that leaks is
 * never missed. A candidate earns its place a part of a sample: its bytes over the interval. The
 * one that completes a sample is taken, and stands for the interval. Since a place begins with a
 * random part, that has no bias, however the interval was chosen, and far less noise than a draw
 * for each candidate.
 */
#include "fine_grid.h"

#include "random.h"
#include "samplepoint/heap.h"
#include "walk.h"

#include <string.h>

#define INTERVALS_SO_FAR 512
#define INTERVALS_SO_FAR_AT_A_PLACE 12
#define MOST_WIDENING 24.0
#define CANDIDATES_PER_INTERVAL 8
/* Rare places get this many samples, and one more for each ordinary one. */
#define FIRST_EXTRA_SAMPLES 512
#define RANDOM_PARTS 65536

void spi_fine_grid_begin(spi_fine_grid *grid, uint64_t now) {
    memset(grid, 0, sizeof *grid);
    spi_deadlines_init(&grid->candidates, now, SPI_FINEST_INTERVAL / CANDIDATES_PER_INTERVAL);
    grid->start = now;
    grid->interval = SPI_FINEST_INTERVAL;
    grid->extra_samples_left = FIRST_EXTRA_SAMPLES;
    grid->random = ~now;
}

static spi_place *current_place(spi_fine_grid *grid) {
    const sp_lmf *record = sp_lmf_newest();
    const sp_heap_walker *walker = record->runtime != NULL ? record->runtime->heap_walker : NULL;
    uintptr_t place = walker != NULL && walker->place != NULL ? walker->place(record->thread) : 0;
    return &grid->places[((uint32_t)place * 0x9E3779B1U >> 16) % SPI_PLACE_BUCKETS];
}

static void widen(spi_fine_grid *grid, uint64_t now) {
    double wider = grid->interval + MOST_WIDENING / CANDIDATES_PER_INTERVAL;
    if (wider * INTERVALS_SO_FAR <= (double)(now - grid->start)) {
        grid->interval = wider;
        grid->candidates.interval = (uint64_t)wider / CANDIDATES_PER_INTERVAL;
    }
}

uint64_t spi_fine_grid_pass(spi_fine_grid *grid, uint64_t now) {
    uint64_t bytes = spi_deadlines_pass(&grid->candidates, now);
    if (bytes == 0) {
        return 0;
    }
    spi_place *place = current_place(grid);
    if (place->bytes == 0) {
        place->part_of_sample = (float)spi_random_below(&grid->random, RANDOM_PARTS) / RANDOM_PARTS;
    }
    uint64_t own_interval = (uint64_t)(place->bytes / INTERVALS_SO_FAR_AT_A_PLACE);
    bool is_extra = own_interval < (uint64_t)grid->interval && grid->extra_samples_left > 0;
    uint64_t interval = is_extra ? own_interval : (uint64_t)grid->interval;
    place->bytes += (float)bytes;
    widen(grid, now);

    if (bytes < interval) {
        place->part_of_sample += (float)bytes / (float)interval;
        if (place->part_of_sample < 1) {
            return 0;
        }
        place->part_of_sample--;
    }
    grid->extra_samples_left += is_extra ? -1 : 1;
    return bytes < interval ? interval : bytes;
}

void spi_fine_grid_note_depth(spi_fine_grid *grid, size_t frames) {
    size_t samples_worth = frames / SPI_MAX_FRAMES;
    grid->interval += (double)samples_worth * SPI_FINEST_INTERVAL;
    grid->extra_samples_left -= (int64_t)samples_worth;
}

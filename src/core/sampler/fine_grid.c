/*
 * A leak may be a five-hundredth of all bytes, which the session's own interval would miss in a
 * short run. But each sample costs a walk of the stack, so they must go where they tell the most.
 *
 * The interval starts fine, and is a fixed share of the bytes so far, so that such a leak gets some
 * samples wherever the run ends. It widens by only a little at each sample, so a longer run gets
 * more, with the square root of its bytes. Once it is the session's own, the samples that are
 * written serve here too.
 *
 * Candidates come several times as often, and cost only a look at the place in the code. A place
 * that has allocated little has a finer interval, a share of its own bytes, so a line that leaks is
 * never missed. That share is far smaller while most of the place's samples survive, so a leak also
 * shows in the last part of a run. A candidate earns its place a part of a sample: its bytes over
 * the interval. The one that completes a sample is taken, and stands for the interval. Since a
 * place begins with a random part, that has no bias, however the interval was chosen, and far less
 * noise than a draw for each candidate.
 */
#include "fine_grid.h"

#include "random.h"
#include "samplepoint/heap.h"
#include "samplepoint/private/deep.h"

#include <string.h>

#define INTERVALS_SO_FAR 512
#define INTERVALS_SO_FAR_AT_A_PLACE 12
#define INTERVALS_SO_FAR_AT_A_SUSPECT 96
#define MOST_WIDENING 24.0
#define CANDIDATES_PER_INTERVAL 8
/* Rare places get this many samples, and one more for each ordinary one. */
#define FIRST_EXTRA_SAMPLES 384
/* Suspects may have this many more, so that a crowd of other places cannot take their turn. */
#define SAMPLES_KEPT_FOR_SUSPECTS 128
#define LEAD_OF_A_SUSPECT 3
/* So that a place which starts to leak is soon a suspect. */
#define LOWEST_LEAD (-16)
#define RANDOM_PARTS 65536

void spi_fine_grid_begin(spi_fine_grid *grid, uint64_t now, uint64_t widest, uint64_t seed) {
    memset(grid, 0, sizeof *grid);
    const uint64_t gap = SPI_FINEST_INTERVAL / CANDIDATES_PER_INTERVAL;
    spi_deadlines_init(&grid->candidates, now, (spi_spacing){.interval = gap}, seed);
    grid->interval = SPI_FINEST_INTERVAL;
    grid->widest = (double)widest;
    grid->extra_samples_left = FIRST_EXTRA_SAMPLES;
    grid->random = seed / 3; /* any other than the candidates have */
}

static spi_place *current_place(spi_fine_grid *grid) {
    const sp_lmf *record = sp_lmf_newest();
    const sp_heap_walker *walker = record->runtime != NULL ? record->runtime->heap_walker : NULL;
    uintptr_t address = walker != NULL && walker->place != NULL ? walker->place(record->thread) : 0;
    spi_place *place = &grid->places[((uint32_t)address * 0x9E3779B1U >> 16) % SPI_PLACE_BUCKETS];
    if (place->bytes == 0) {
        place->part_of_sample = (float)spi_random_below(&grid->random, RANDOM_PARTS) / RANDOM_PARTS;
    }
    return place;
}

static bool is_widest(const spi_fine_grid *grid) {
    return grid->interval >= grid->widest;
}

static void widen(spi_fine_grid *grid, uint64_t now) {
    double wider = grid->interval + MOST_WIDENING / CANDIDATES_PER_INTERVAL;
    if (!is_widest(grid) && wider * INTERVALS_SO_FAR <= (double)(now - grid->candidates.start)) {
        grid->interval = wider;
        grid->candidates.spacing.interval = (uint64_t)wider / CANDIDATES_PER_INTERVAL;
    }
}

static uint64_t interval_at(const spi_fine_grid *grid, const spi_place *place) {
    bool is_suspect = place->survivors_lead >= LEAD_OF_A_SUSPECT;
    int64_t samples_left = grid->extra_samples_left + (is_suspect ? SAMPLES_KEPT_FOR_SUSPECTS : 0);
    float intervals = is_suspect ? INTERVALS_SO_FAR_AT_A_SUSPECT : INTERVALS_SO_FAR_AT_A_PLACE;
    double own = place->bytes / intervals;
    return (uint64_t)(samples_left > 0 && own < grid->interval ? own : grid->interval);
}

/* Returns the bytes that the candidate stands for as a sample, or 0. */
static uint64_t earn_sample(spi_place *place, uint64_t bytes, uint64_t interval) {
    if (bytes >= interval) {
        return bytes;
    }
    place->part_of_sample += (float)bytes / (float)interval;
    if (place->part_of_sample < 1) {
        return 0;
    }
    place->part_of_sample--;
    return interval;
}

spi_choice spi_fine_grid_pass(spi_fine_grid *grid, uint64_t now, uint64_t written_bytes) {
    uint64_t candidate_bytes = spi_deadlines_pass(&grid->candidates, now);
    if (candidate_bytes == 0 && !is_widest(grid)) {
        return (spi_choice){0};
    }
    spi_place *place = current_place(grid);
    uint64_t interval = interval_at(grid, place);
    bool is_extra = interval < (uint64_t)grid->interval;
    uint64_t bytes = is_widest(grid) && !is_extra ? written_bytes
                                                  : earn_sample(place, candidate_bytes, interval);
    place->bytes += (float)candidate_bytes;
    widen(grid, now);
    if (bytes > 0) {
        grid->extra_samples_left += is_extra ? -1 : 1;
        place->survivors_lead++;
    }
    return (spi_choice){bytes, place};
}

void spi_fine_grid_note_depth(spi_fine_grid *grid, size_t frames) {
    size_t samples_worth = frames / (2 * SPI_FRAMES_PER_END);
    if (!is_widest(grid)) {
        grid->interval += (double)samples_worth * SPI_FINEST_INTERVAL;
    }
    grid->extra_samples_left -= (int64_t)samples_worth;
}

void spi_place_note_freed(spi_place *place) {
    if (place != NULL && place->survivors_lead > LOWEST_LEAD) {
        place->survivors_lead -= 2;
    }
}

/*
 * Keeps a rotating session's counters small. A game sets some in every frame, and their digits
 * would outweigh all of its samples. So a value that comes within a second of one that was written
 * is only tallied, and a counter's tally is written once a second.
 */
#ifndef SPI_COUNTER_TALLIES_H
#define SPI_COUNTER_TALLIES_H

#include "app_counters.h"

#include <stdbool.h>

#define SPI_APP_PROVIDER "Samplepoint-App"

struct spi_recorder;

typedef struct spi_counter_tally {
    uint64_t quiet_until;
    uint64_t count;
    double min;
    double mean;
    double max;
    double last;
} spi_counter_tally;

/* Zeroed, nothing waits. */
typedef struct spi_counter_tallies {
    uint64_t next_write;
    uint32_t metadata_id; /* 0 until the open trace has described the event */
    spi_counter_tally by_counter[SPI_MAX_APP_COUNTERS]; /* as in spi_app_counters */
} spi_counter_tallies;

/* Returns false if the value is to be an event of its own. */
bool spi_counter_tallies_add(struct spi_recorder *recorder, size_t counter, double value);

/* The session is entered for both. They allocate nothing. */
void spi_counter_tallies_write_if_due(struct spi_recorder *recorder);
void spi_counter_tallies_write(struct spi_recorder *recorder);

#endif

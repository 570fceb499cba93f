/* The latest value of each of the app's counters, kept so that a later session can show it too. */
#ifndef SPI_APP_COUNTERS_H
#define SPI_APP_COUNTERS_H

#include <stddef.h>
#include <stdint.h>

#define SPI_MAX_APP_COUNTERS 128
#define SPI_COUNTER_NAME_CAPACITY 256

typedef struct spi_app_counter {
    uint64_t name_hash;
    double value;
    char name[SPI_COUNTER_NAME_CAPACITY];
} spi_app_counter;

typedef struct spi_app_counter_table {
    size_t count;
    uint64_t values_left_out; /* because their names came after the table was full */
    spi_app_counter entries[SPI_MAX_APP_COUNTERS];
} spi_app_counter_table;

extern spi_app_counter_table spi_app_counters;

/* Returns its index, or SPI_MAX_APP_COUNTERS if the table has no room for it. */
size_t spi_app_counter_remember(const char *name, double value);

#endif

/* The guest's live instances, and what all of them have done since the program began. */
#ifndef SPI_INSTANCES_H
#define SPI_INSTANCES_H

#include "samplepoint/runtime.h"

typedef struct spi_guest_totals {
    uint64_t collections;
    uint64_t functions_compiled;
    bool has_compiler; /* in any runtime that has had an instance */
} spi_guest_totals;

extern spi_guest_totals spi_guest;

/* The sum over all instances, or NaN if none can say. */
double spi_instances_heap_size(void);

#endif

/* The sets of pinned labels, and which of them is current. */
#ifndef SPI_PINNED_H
#define SPI_PINNED_H

#include "labels.h"
#include "samplepoint/labels.h"

struct sp_pinned {
    size_t references;
    size_t count;
    spi_label labels[];
};

extern sp_pinned *spi_pinned_current;

#endif

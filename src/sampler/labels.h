/*
 * The program's labels. A session writes those that have changed just before a sample, so a label
 * is exact for every sample, and costs nothing in the trace when no sample sees it.
 */
#ifndef SPI_LABELS_H
#define SPI_LABELS_H

#include "profile_events.h"

#define SPI_MAX_LABELS 16

typedef struct spi_label {
    char key[64];
    char value[256];
} spi_label;

/* What one session's trace says about the labels. Zeroed, it says that none is set. */
typedef struct spi_written_labels {
    uint64_t versions[SPI_MAX_LABELS];
} spi_written_labels;

/* Returns false when the writer has no room. */
bool spi_labels_write_changes(spi_written_labels *written, spi_event_target target);

/* Makes the trace say that no label is set. */
void spi_labels_write_none(spi_written_labels *written, spi_event_target target);

#endif

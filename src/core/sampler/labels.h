/*
 * The program's labels. A session writes those that have changed just before a sample, so a label
 * is exact for every sample, and costs nothing in the trace when no sample sees it.
 */
#ifndef SPI_LABELS_H
#define SPI_LABELS_H

#include "pinned.h"
#include "profile_events.h"

/* What one session's trace says about the labels. Zeroed, it says that none is set. */
typedef struct spi_written_labels {
    uint64_t ids[2 * SPI_MAX_LABELS]; /* the slots of pinned labels come second */
} spi_written_labels;

/* Makes the trace say that `pinned` holds, over the others. Returns false if there is no room. */
bool spi_labels_write_changes(spi_written_labels *written, spi_event_target target,
                              const sp_pinned *pinned);

/* Makes the trace say that no label is set. */
void spi_labels_write_none(spi_written_labels *written, spi_event_target target);

#endif

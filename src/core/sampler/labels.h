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
    bool has_had_any;
} spi_written_labels;

/* Makes the trace say that `pinned` holds, over the others. Returns false if there is no room. */
bool spi_labels_write_changes(spi_written_labels *written, spi_event_target target,
                              const sp_pinned *pinned);

/* The labels that held at some moment. Either set may be null. */
typedef struct spi_captured_labels {
    sp_pinned *set; /* by sp_label_set */
    sp_pinned *pinned;
} spi_captured_labels;

/* Without memory it leaves some out. */
spi_captured_labels spi_labels_capture(void);
void spi_labels_release(spi_captured_labels captured);

bool spi_labels_write_captured(spi_written_labels *written, spi_event_target target,
                               spi_captured_labels captured);

/* Makes the trace say that no label is set. */
void spi_labels_write_none(spi_written_labels *written, spi_event_target target);

#endif

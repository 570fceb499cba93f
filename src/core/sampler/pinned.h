/* A label, the sets of pinned labels, and which set is current. */
#ifndef SPI_PINNED_H
#define SPI_PINNED_H

#include "samplepoint/labels.h"

/* For a pinned set, and again for sp_label_set. */
#define SPI_MAX_LABELS 16

typedef struct spi_label {
    uint64_t id; /* equal for equal texts, and 0 for no label */
    char key[64];
    char value[256];
} spi_label;

struct sp_pinned {
    size_t references;
    size_t count;
    uint64_t id; /* equal for equal sets */
    spi_label labels[];
};

extern sp_pinned *spi_pinned_current;

spi_label spi_label_make(const char *key, const char *value);

/* The index of the label that has `key`, or else `count`. */
size_t spi_label_place(const spi_label *labels, size_t count, const char *key);

/* Enters the current set with `labels` over it, or on an error that set as it is. */
sp_result spi_pinned_enter_with(const sp_label *labels, size_t count, sp_pinned **outer);

static inline uint64_t spi_pinned_id(const sp_pinned *set) {
    return set != NULL ? set->id : 0;
}

#endif

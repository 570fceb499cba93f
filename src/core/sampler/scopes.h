#ifndef SPI_SCOPES_H
#define SPI_SCOPES_H

#include "samplepoint/runtime.h"

/* A scope is a timed record that has a frame: the scope itself. */
static inline bool spi_is_scope(const sp_lmf *record) {
    return record->runtime == NULL && record->frame != NULL;
}

#endif

/*
 * Metered time that is owed to a set of pinned labels other than the current one.
 *
 * Metered time is charged where the fuel next runs out. If the labels switch before that, charging
 * would blame one plugin for another's time, and short jobs switch far more often than fuel runs
 * out. So the debt is parked under the labels that ran it up, and charged when the fuel runs out
 * under equal ones. If they do not come back soon it is charged as [unplaced]: the labels are
 * known, the frame not.
 */
#ifndef SPI_PARKED_H
#define SPI_PARKED_H

#include "pinned.h"

#define SPI_MAX_PARKED 32

typedef struct spi_debt {
    sp_pinned *labels; /* a reference */
    uint64_t ns;
    uint64_t parked_at;
} spi_debt;

typedef struct spi_parked {
    size_t count;
    spi_debt debts[SPI_MAX_PARKED]; /* oldest first */
} spi_parked;

/* Parks `ns` under the current labels. Returns false if there is no room. */
bool spi_parked_add(spi_parked *parked, uint64_t ns, uint64_t now);

bool spi_parked_has(const spi_parked *parked, const sp_pinned *labels);

/* Removes what is owed to the current labels, and returns it. */
uint64_t spi_parked_take(spi_parked *parked);

/* Whether the oldest debt has waited too long, or has to make room. */
bool spi_parked_is_overdue(const spi_parked *parked, uint64_t now);

/* Removes the oldest debt. The caller releases its labels. */
spi_debt spi_parked_take_oldest(spi_parked *parked);

void spi_parked_clear(spi_parked *parked);

#endif

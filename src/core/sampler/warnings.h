/* Misuse of the API by the profiled program. It is counted here, and each session reports it. */
#ifndef SPI_WARNINGS_H
#define SPI_WARNINGS_H

#include "profile_events.h"

typedef enum spi_warning {
    SPI_WARNING_NULL_NAME,
    SPI_WARNING_SCOPE_TOO_DEEP,
    SPI_WARNING_SCOPE_LEFT_OPEN,
    SPI_WARNING_SCOPE_NOT_OPEN,
    SPI_WARNING_TOO_MANY_LABELS,
    SPI_WARNINGS
} spi_warning;

/* One session's share of the warnings. */
typedef struct spi_warnings {
    uint64_t total;
    uint64_t unwritten[SPI_WARNINGS];
} spi_warnings;

void spi_warn(spi_warning warning);

/* Those that the writer has no room for wait for the next call. */
void spi_warnings_write(spi_warnings *warnings, spi_event_target target);

#endif

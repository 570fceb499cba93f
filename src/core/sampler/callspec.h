/* The filter that chooses which functions a session sees. */
#ifndef SPI_CALLSPEC_H
#define SPI_CALLSPEC_H

#include "text.h"

#include <stdbool.h>

#define SPI_MAX_CALLSPEC 1024

bool spi_callspec_is_valid(const char *callspec);

/* Whether it is what a session with no callspec has. */
bool spi_callspec_is_all(const char *callspec);

/* `callspec` must be valid. */
bool spi_callspec_includes(const char *callspec, spi_text name, spi_text chunk);

#endif

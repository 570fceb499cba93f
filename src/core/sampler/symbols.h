/* Gives methods their addresses, and tells the trace about each before its first use. */
#ifndef SPI_SYMBOLS_H
#define SPI_SYMBOLS_H

#include "profile_events.h"

/* The methods of any further runtime have names but no module. */
#define SPI_MAX_MODULES 8

typedef struct spi_symbols {
    uint32_t addresses_used;
    size_t module_count;
    const sp_runtime *modules[SPI_MAX_MODULES];
} spi_symbols;

/* Sets `method->address` unless it has one. Returns false if the trace cannot take the method. */
bool spi_symbols_announce(spi_symbols *symbols, spi_event_target target, spi_method *method);

/* For a reader that has missed all so far: each method is announced again before its next use. */
void spi_symbols_start_over(const spi_symbols *symbols, spi_event_target target,
                            spi_methods *methods);

/* Repeats every announced method and module, as .NET does at the end of a trace. */
void spi_symbols_write_rundown(const spi_symbols *symbols, spi_event_target target,
                               const spi_methods *methods);

#endif

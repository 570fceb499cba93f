#ifndef SPI_TRACING_H
#define SPI_TRACING_H

#include "message.h"

/* Starts the session that `request` asks for. `config` comes with its sink and command line. */
spi_status spi_tracing_start(const spi_request *request, sp_session_config config,
                             sp_session **session);

#endif

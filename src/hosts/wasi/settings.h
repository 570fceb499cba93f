/* What the environment asks a WASI module to record. */
#ifndef SPI_WASI_SETTINGS_H
#define SPI_WASI_SETTINGS_H

#include "samplepoint/session.h"

/* An empty variable counts as unset, and gives null. */
const char *spi_wasi_variable(const char *name);

/* Fills in what the variables set. Returns false after naming each bad one on standard error. */
bool spi_wasi_read_settings(sp_session_config *config);

#endif

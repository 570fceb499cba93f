/*
 * The runtime's end of .NET's diagnostics protocol, over any transport. A connection carries one
 * command. If that starts a session, the connection owns it, and carries its trace.
 *
 * These may be called wherever a sink may run, but not from inside one another.
 */
#ifndef SPI_SERVER_H
#define SPI_SERVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPI_COOKIE_SIZE 16

typedef struct spi_connection spi_connection;

/* `cookie` tells this runtime from others in a process. It and the text must outlive the result. */
spi_connection *spi_connection_open(uint32_t pid, const uint8_t *cookie, const char *command_line);

/* May close this connection or another. */
void spi_connection_receive(spi_connection *connection, const uint8_t *bytes, size_t size);

/* Offers what its session has recorded so far. */
void spi_connection_flush(spi_connection *connection);

/* Ends its trace, if it has one, and frees it. */
void spi_connection_close(spi_connection *connection);

/* ---- What the transport provides. None of it may call back. ---- */

/* Takes all of the bytes. Only if `may_refuse`, it may take none and return false. */
bool spi_transport_send(spi_connection *connection, const uint8_t *bytes, size_t size,
                        bool may_refuse);

/* The connection is being freed. Its stream ends after what was sent. */
void spi_transport_close(spi_connection *connection);

/* The tool on this connection lets a suspended program begin. */
void spi_transport_resume(spi_connection *connection);

#endif

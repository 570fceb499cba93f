#ifndef SPI_EVENT_H
#define SPI_EVENT_H

#include "samplepoint/private/bytes.h"
#include "samplepoint/event.h"
#include "samplepoint/session.h"

/* Writes to the running session in `slot` alone, whatever its providers. */
void spi_event_write_in(size_t slot, const sp_event *event, const sp_value *values);

/* Writes to a session that is entered, with the stamp of its next sample and so without waiting. */
void spi_event_write_at_once(sp_session *session, const sp_event *event, const spi_bytes *payload);

/* Frees the session's table of the custom events that it has described. */
void spi_event_definitions_free(sp_session *session);

/* Has every source tell a new session what already exists. */
void spi_event_sources_greet(const sp_session *session);

/* Has every source tell a session what it has held back. The caller holds a reference. */
void spi_event_sources_write_latest(const sp_session *session);

#endif

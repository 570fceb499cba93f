#ifndef SPI_LIFECYCLE_H
#define SPI_LIFECYCLE_H

#include "segments.h"

/*
 * As sp_session_start. With a `rule` the session is segmented, and its head ends in this call. With
 * an `except_provider`, a session that lists no providers takes all others.
 */
sp_result spi_lifecycle_start(const sp_session_config *config, const spi_segment_rule *rule,
                              const char *except_provider, sp_session **session);

/* Ends the open segment now. */
void spi_lifecycle_end_segment(sp_session *session);

/* Gathers what only the end of a trace has. The caller holds a reference: the sink may run. */
void spi_lifecycle_prepare_end(sp_session *session);

/* Adds what is live to the open segment, and ends that. See spi_census_take. */
void spi_lifecycle_write_census(sp_session *session);

/*
 * Ends every session from its last committed event, after a trap, an exit or Ctrl-C threw the C
 * stack away. It allocates nothing and does not touch the guest.
 */
void spi_lifecycle_interrupt(void);

#endif

/* A session's lifetime. What goes into it comes from event.c and from its sample source. */
#ifndef SPI_SESSION_H
#define SPI_SESSION_H

#include "event_queue.h"
#include "nettrace.h"
#include "providers.h"

#define SPI_MAX_SESSIONS 64

typedef enum spi_ending {
    SPI_ENDING_CLEAN,
    /* The guest was cut off. The heap may be half updated, so nothing may be allocated. */
    SPI_ENDING_INTERRUPTED,
    /* It was cut off in the middle of a write, so only state that changes in one store is trusted.
     */
    SPI_ENDING_TORN
} spi_ending;

/* The sampler, as a session sees it. */
typedef struct spi_sample_source {
    /* Writes the samples that are due. Called while the session is not entered. */
    void (*catch_up)(void);
    /* Called likewise before a stop that comes from outside the session's sink. */
    void (*prepare_to_stop)(sp_session *session);
    /* Writes the last sample, the waiting events and the rundown. */
    void (*finish)(sp_session *session, spi_ending ending);
    void (*free_state)(void *state);
} spi_sample_source;

typedef enum spi_session_state {
    SPI_SESSION_RUNNING,
    SPI_SESSION_STOP_REQUESTED,
    SPI_SESSION_STOPPED
} spi_session_state;

struct sp_session {
    uint32_t references;
    spi_session_state state;
    bool is_entered;
    spi_providers providers;
    struct spi_event_definition *definitions;
    const spi_sample_source *source;
    void *source_state;
    uint64_t sampled_until; /* the stamp that the next sample will have */
    spi_event_queue queue;
    spi_nettrace writer;
};

/* The running sessions. A sink may start and stop others, so slots never move; some are null. */
extern sp_session *spi_sessions[SPI_MAX_SESSIONS];
extern size_t spi_session_slots_used;

/* Makes a running session, whose `source` the caller must set before anything else runs. */
sp_result spi_session_create(const sp_session_config *config, uint64_t start, uint64_t interval_ns,
                             sp_session **session);

/*
 * Brackets every use of the writer. It holds a reference and puts off any stop, since the sink may
 * run in between. Entering fails inside the session's own sink.
 */
bool spi_session_enter(sp_session *session);
void spi_session_leave(sp_session *session);

bool spi_any_session_is_entered(void);

/* Ends every session, after the C stack was thrown away by a trap, an exit or Ctrl-C. */
void spi_sessions_interrupt(void);

#endif

#include "session.h"

#include "event.h"

#include <stdlib.h>

sp_session *spi_sessions[SPI_MAX_SESSIONS];
size_t spi_session_slots_used;
/* Those that are writing their ends, and are no longer listed. */
static size_t sessions_ending;

static size_t slot_of(const sp_session *session) {
    size_t slot = 0;
    while (slot < SPI_MAX_SESSIONS && spi_sessions[slot] != session) {
        slot++;
    }
    return slot;
}

static void unlist(const sp_session *session) {
    size_t slot = slot_of(session);
    if (slot < SPI_MAX_SESSIONS) {
        spi_sessions[slot] = NULL;
    }
    while (spi_session_slots_used > 0 && spi_sessions[spi_session_slots_used - 1] == NULL) {
        spi_session_slots_used--;
    }
}

sp_result spi_session_create(const sp_session_config *config, uint64_t start, uint64_t interval_ns,
                             sp_session **session) {
    size_t slot = slot_of(NULL);
    if (slot == SPI_MAX_SESSIONS) {
        return SP_ERROR_LIMIT;
    }
    sp_session *created = calloc(1, sizeof *created);
    if (created == NULL) {
        return SP_ERROR_MEMORY;
    }
    sp_result result =
        spi_providers_init(&created->providers, config->providers, config->provider_count);
    if (result != SP_OK) {
        free(created);
        return result;
    }
    created->references = 1;
    created->sampled_until = start;
    spi_nettrace_begin(&created->writer, config->sink, config->sink_context, start, interval_ns);

    spi_sessions[slot] = created;
    if (slot >= spi_session_slots_used) {
        spi_session_slots_used = slot + 1;
    }
    *session = created;
    return SP_OK;
}

/* The caller holds a reference, and the session is not entered. */
static void finish(sp_session *session, spi_ending ending) {
    session->state = SPI_SESSION_STOPPED;
    session->is_entered = true;
    unlist(session);
    sessions_ending++;

    session->writer.is_ending = true;
    session->source->finish(session, ending);
    spi_nettrace_end(&session->writer);
    spi_nettrace_flush(&session->writer);
    sessions_ending--;
    session->is_entered = false;
}

bool spi_session_enter(sp_session *session) {
    if (session->is_entered) {
        return false;
    }
    sp_session_retain(session);
    session->is_entered = true;
    return true;
}

void spi_session_leave(sp_session *session) {
    session->is_entered = false;
    if (session->state == SPI_SESSION_STOP_REQUESTED) {
        finish(session, SPI_ENDING_CLEAN);
    }
    sp_session_release(session);
}

bool spi_any_session_is_entered(void) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (spi_sessions[slot] != NULL && spi_sessions[slot]->is_entered) {
            return true;
        }
    }
    return sessions_ending > 0;
}

void spi_sessions_interrupt(void) {
    sessions_ending = 0;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        sp_session *session = spi_sessions[slot];
        if (session != NULL) {
            /* Never released: freeing would touch the heap. */
            sp_session_retain(session);
            finish(session, session->is_entered ? SPI_ENDING_TORN : SPI_ENDING_INTERRUPTED);
        }
    }
}

sp_result sp_session_flush(sp_session *session) {
    if (session == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    if (session->is_entered) {
        return SP_OK; /* its sink is being offered the bytes right now */
    }
    sp_session_retain(session);
    session->source->catch_up();
    session->is_entered = true;
    bool is_delivered = spi_nettrace_flush(&session->writer);
    spi_session_leave(session); /* which drops the reference */
    return is_delivered ? SP_OK : SP_ERROR_SINK;
}

/* The caller holds a reference. */
static sp_result stop(sp_session *session) {
    if (session->state != SPI_SESSION_RUNNING) {
        return SP_ERROR_STOPPED;
    }
    if (session->is_entered) {
        session->state = SPI_SESSION_STOP_REQUESTED;
        return SP_OK;
    }
    session->source->catch_up();
    session->source->prepare_to_stop(session);
    /* Either can run the sink, which may have stopped the session. */
    if (session->state == SPI_SESSION_RUNNING) {
        finish(session, SPI_ENDING_CLEAN);
    }
    return spi_nettrace_has_backlog(&session->writer) ? SP_ERROR_SINK : SP_OK;
}

sp_result sp_session_stop(sp_session *session) {
    if (session == NULL) {
        return SP_ERROR_ARGUMENT;
    }
    sp_result result = stop(sp_session_retain(session));
    sp_session_release(session);
    return result;
}

uint64_t sp_session_lost_events(const sp_session *session) {
    if (session == NULL) {
        return 0;
    }
    uint64_t dropped = spi_nettrace_lost_events(&session->writer);
    bool has_ended = session->state == SPI_SESSION_STOPPED && !session->is_entered;
    return has_ended ? dropped + spi_nettrace_backlog_events(&session->writer) : dropped;
}

sp_session *sp_session_retain(sp_session *session) {
    if (session != NULL) {
        session->references++;
    }
    return session;
}

void sp_session_release(sp_session *session) {
    if (session == NULL) {
        return;
    }
    if (session->references == 1) {
        stop(session);
    }
    if (--session->references == 0) {
        session->source->free_state(session->source_state);
        spi_event_definitions_free(session);
        spi_providers_free(&session->providers);
        free(session);
    }
}

const char *sp_result_text(sp_result result) {
    switch (result) {
    case SP_OK:
        return "success";
    case SP_ERROR_ARGUMENT:
        return "an argument is null or out of range";
    case SP_ERROR_CALLSPEC:
        return "a callspec is up to 1024 bytes of all, none, C:chunk-glob and F:name-glob, "
               "separated by commas, each with an optional leading -";
    case SP_ERROR_MEMORY:
        return "out of memory";
    case SP_ERROR_LIMIT:
        return "over the limit of 64 sessions, of 16 labels, or of 16 KiB for an event";
    case SP_ERROR_STOPPED:
        return "the session has stopped";
    case SP_ERROR_SINK:
        return "the sink refused the bytes";
    case SP_ERROR_SCOPE:
        return "the scope is not the innermost open one";
    case SP_ERROR_DISABLED:
        return "this program was built without SAMPLEPOINT_PERF";
    }
    return "unknown result";
}

#include "event.h"

#include "clock.h"
#include "samplepoint/private/hash.h"
#include "session.h"

typedef struct spi_event_definition {
    uintptr_t event;
    uint32_t metadata_id;
    UT_hash_handle hh;
} spi_event_definition;

static sp_event_source *sources;
/* While this is set, events go to no other session. */
static const sp_session *sole_listener;

void spi_event_definitions_free(sp_session *session) {
    SPI_HASH_FREE_ALL(spi_event_definition, session->definitions);
}

/* Describes the event on its first use. Returns 0 if that cannot be done now. */
static uint32_t metadata_id_of(sp_session *session, const sp_event *event) {
    uintptr_t key = (uintptr_t)event;
    spi_event_definition *definition = NULL;
    HASH_FIND(hh, session->definitions, &key, sizeof key, definition);
    if (definition == NULL) {
        definition = calloc(1, sizeof *definition);
        if (definition == NULL) {
            return 0;
        }
        definition->event = key;
        HASH_ADD(hh, session->definitions, event, sizeof key, definition);
        if (!SPI_HASH_WAS_ADDED(definition)) {
            free(definition);
            return 0;
        }
    }
    if (definition->metadata_id == 0) {
        definition->metadata_id = spi_nettrace_define_event(&session->writer, event);
    }
    return definition->metadata_id;
}

static bool encode_value(spi_bytes *payload, sp_field_type type, const sp_value *value) {
    switch (type) {
    case SP_FIELD_I32:
    case SP_FIELD_U32:
        spi_bytes_u32(payload, value->u32);
        return true;
    case SP_FIELD_I64:
    case SP_FIELD_U64:
    case SP_FIELD_F64:
        spi_bytes_u64(payload, value->u64);
        return true;
    case SP_FIELD_TEXT:
        spi_bytes_string(payload, value->text);
        return true;
    }
    return false;
}

static sp_result encode_payload(spi_bytes *payload, const sp_event *event, const sp_value *values) {
    if (event->field_count > 0 && (event->fields == NULL || values == NULL)) {
        return SP_ERROR_ARGUMENT;
    }
    for (size_t index = 0; index < event->field_count; index++) {
        const sp_field *field = &event->fields[index];
        if (field->name == NULL || !encode_value(payload, field->type, &values[index])) {
            return SP_ERROR_ARGUMENT;
        }
    }
    return payload->has_failed ? SP_ERROR_LIMIT : SP_OK;
}

static void enqueue(sp_session *session, const sp_event *event, const spi_bytes *payload) {
    spi_event_header header = {
        .timestamp = spi_clock_now(),
        .metadata_id = metadata_id_of(session, event),
        .thread = SPI_THREAD_EVENTS,
        .payload_size = (uint32_t)payload->size,
    };
    if (header.metadata_id == 0) {
        spi_nettrace_count_lost(&session->writer, 1);
        return;
    }
    if (!spi_event_queue_has_room(&session->queue, payload->size)) {
        /* A stamp that is early by an interval is better than a lost event. */
        spi_event_queue_write_all(&session->queue, &session->writer, session->sampled_until);
    }
    spi_event_queue_add(&session->queue, &header, payload->data);
    spi_event_queue_write_until(&session->queue, &session->writer, session->sampled_until);
}

void spi_event_write_at_once(sp_session *session, const sp_event *event, const spi_bytes *payload) {
    spi_event_header header = {
        .timestamp = session->sampled_until,
        .metadata_id = metadata_id_of(session, event),
        .thread = SPI_THREAD_EVENTS,
        .payload_size = (uint32_t)payload->size,
    };
    if (header.metadata_id == 0 ||
        !spi_nettrace_write_event(&session->writer, header, payload->data)) {
        spi_nettrace_count_lost(&session->writer, 1);
    }
}

static bool is_wanted_in(size_t slot, const sp_event *event) {
    const sp_session *session = spi_sessions[slot];
    bool is_listening = session != NULL && (sole_listener == NULL || sole_listener == session);
    return is_listening && spi_providers_want(&session->providers, event);
}

static bool is_named(const sp_event *event) {
    return event != NULL && event->provider != NULL && event->name != NULL;
}

bool sp_event_enabled(const sp_event *event) {
    for (size_t slot = 0; is_named(event) && slot < spi_session_slots_used; slot++) {
        if (is_wanted_in(slot, event)) {
            return true;
        }
    }
    return false;
}

static void write_to_slot(size_t slot, const sp_event *event, const spi_bytes *payload) {
    sp_session *session = spi_sessions[slot];
    if (!spi_event_queue_has_room(&session->queue, payload->size)) {
        session->source->catch_up();
    }
    /* Catching up can run a sink that stops the session. */
    if (spi_sessions[slot] != session) {
        return;
    }
    if (spi_session_enter(session)) {
        enqueue(session, event, payload);
        spi_session_leave(session);
    } else {
        spi_nettrace_count_lost(&session->writer, 1);
    }
}

sp_result sp_event_write(const sp_event *event, const sp_value *values) {
    if (!is_named(event)) {
        return SP_ERROR_ARGUMENT;
    }
    if (!sp_event_enabled(event)) {
        return SP_OK;
    }
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    sp_result result = encode_payload(&payload, event, values);
    for (size_t slot = 0; result == SP_OK && slot < spi_session_slots_used; slot++) {
        if (is_wanted_in(slot, event)) {
            const sp_session *listener = sole_listener;
            sole_listener = NULL; /* what a sink writes is for all */
            write_to_slot(slot, event, &payload);
            sole_listener = listener;
        }
    }
    return result;
}

void spi_event_write_in(size_t slot, const sp_event *event, const sp_value *values) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    if (encode_payload(&payload, event, values) == SP_OK) {
        write_to_slot(slot, event, &payload);
    }
}

void sp_event_source_register(sp_event_source *source) {
    for (const sp_event_source *known = sources; known != NULL; known = known->next) {
        if (known == source) {
            return;
        }
    }
    if (source != NULL && source->write_existing != NULL) {
        source->next = sources;
        sources = source;
    }
}

static void ask_sources(const sp_session *session, bool wants_latest) {
    const sp_session *outer = sole_listener; /* a source may start a session */
    sole_listener = session;
    for (const sp_event_source *source = sources; source != NULL; source = source->next) {
        void (*write)(void) = wants_latest ? source->write_latest : source->write_existing;
        if (write != NULL) {
            write();
        }
    }
    sole_listener = outer;
}

void spi_event_sources_greet(const sp_session *session) {
    ask_sources(session, false);
}

void spi_event_sources_write_latest(const sp_session *session) {
    if (!session->is_entered) {
        ask_sources(session, true);
    }
}

#include "server.h"

#include "arguments.h"
#include "eventpipe/session.h"
#include "message.h"
#include "samplepoint/private/platform.h"
#include "sampler/callspec.h"
#include "sampler/counters.h"

#include <stdlib.h>
#include <string.h>

enum {
    REPLY_OK = 0x00FF,
    REPLY_ERROR = 0xFFFF,
    MAX_TEXT = 256,
    REPLY_CAPACITY = 256 + MAX_TEXT * SPI_TEXT_MAX_GROWTH
};

struct spi_connection {
    uint32_t pid;
    const uint8_t *cookie;
    const char *command_line;
    uint8_t *message; /* as far as it has come */
    size_t message_size;
    bool has_replied;
    uint32_t trace_id;
    sp_session *session;
    uint64_t trace_bytes_sent;
};

static uint32_t last_trace_id;

/* ---- From a tool's providers and their arguments to a session ---- */

#define MS_PER_SECOND 1000.0

/* With one byte too many, so that a callspec that was cut to fit is refused. */
#define CALLSPEC_CAPACITY (SPI_MAX_CALLSPEC + 2)

/* Returns false for a value that the session could not check itself. */
static bool configure(sp_session_config *config, const char *arguments, char *callspec) {
    config->interval_ms = spi_argument_number(arguments, "IntervalMs", config->interval_ms);
    if (spi_argument_text(arguments, "Callspec", callspec, CALLSPEC_CAPACITY)) {
        config->callspec = callspec;
    }
    double bytes =
        spi_argument_number(arguments, "AllocationIntervalBytes", config->allocation_interval);
    if (bytes < 0 || bytes > UINT32_MAX) {
        return false;
    }
    config->allocation_interval = (uint32_t)bytes;

    double counter_seconds = spi_argument_number(arguments, "EventCounterIntervalSec", 0);
    if (counter_seconds < 0 || counter_seconds > SPI_MAX_COUNTER_INTERVAL_MS / MS_PER_SECOND) {
        return false;
    }
    if (counter_seconds > 0) {
        config->counter_interval_ms = (uint32_t)(counter_seconds * MS_PER_SECOND + 0.5);
    }
    return true;
}

/* `config` comes with its sink and command line. */
static spi_status start_requested_session(const spi_request *request, sp_session_config config,
                                          sp_session **session) {
    char callspec[CALLSPEC_CAPACITY];
    for (size_t index = 0; index < request->provider_count; index++) {
        if (!configure(&config, request->arguments[index], callspec)) {
            return SPI_STATUS_BAD_ARGUMENT;
        }
    }
    config.providers = request->filters;
    config.provider_count = request->provider_count;

    sp_result result = sp_session_start(&config, session);
    if (result == SP_ERROR_MEMORY || result == SP_ERROR_LIMIT) {
        return SPI_STATUS_OUT_OF_MEMORY;
    }
    return result == SP_OK ? SPI_STATUS_OK : SPI_STATUS_BAD_ARGUMENT;
}

/* ---- Commands ---- */

static void reply(spi_connection *connection, uint16_t kind, const spi_bytes *payload) {
    uint8_t storage[SPI_MESSAGE_HEADER_SIZE + REPLY_CAPACITY];
    spi_bytes out = SPI_BYTES_OVER(storage);
    spi_bytes_append(&out, SPI_MESSAGE_MAGIC, sizeof SPI_MESSAGE_MAGIC);
    spi_bytes_u16(&out, (uint16_t)(SPI_MESSAGE_HEADER_SIZE + payload->size));
    spi_bytes_u32(&out, kind);
    spi_bytes_append(&out, payload->data, payload->size);
    connection->has_replied = true;
    spi_transport_send(connection, out.data, out.size, false);
}

static void announce_trace(spi_connection *connection) {
    if (!connection->has_replied) {
        uint8_t storage[sizeof(uint64_t)];
        spi_bytes payload = SPI_BYTES_OVER(storage);
        spi_bytes_u64(&payload, connection->trace_id);
        reply(connection, REPLY_OK, &payload);
    }
}

static bool send_trace(void *context, const uint8_t *bytes, size_t size, uint64_t offset) {
    spi_connection *connection = context;
    announce_trace(connection); /* a sink can run before the start has returned */

    /* After Ctrl-C the writer may offer again what it did not get to commit. */
    size_t repeated = (size_t)(connection->trace_bytes_sent - offset);
    /* The end is bounded, and nobody would be left to offer it again. */
    bool may_refuse = !connection->session->writer.is_ending;
    if (!spi_transport_send(connection, bytes + repeated, size - repeated, may_refuse)) {
        return false;
    }
    connection->trace_bytes_sent = offset + size;
    return true;
}

static spi_status start_tracing(spi_connection *connection, const spi_request *request) {
    const sp_session_config config = {
        .sink = send_trace,
        .sink_context = connection,
        .command_line = connection->command_line,
    };
    connection->trace_id = ++last_trace_id;
    return start_requested_session(request, config, &connection->session);
}

/* A session that has gone already is no error, as in .NET. */
static void stop_tracing(uint64_t trace_id) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const sp_session *session = spi_sessions[slot];
        if (session != NULL && session->writer.sink == send_trace) {
            spi_connection *owner = session->writer.sink_context;
            if (owner->trace_id == trace_id) {
                spi_connection_close(owner);
            }
        }
    }
}

static void append_counted_string(spi_bytes *out, const char *text) {
    spi_bytes count = *out;
    spi_bytes_u32(out, 0);
    size_t start = out->size;
    spi_bytes_utf16(out, text, strnlen(text, MAX_TEXT));
    spi_bytes_u16(out, 0);
    spi_bytes_u32(&count, (uint32_t)(out->size - start) / 2);
}

static void describe_process(const spi_connection *connection, spi_bytes *out) {
    spi_bytes_u64(out, connection->pid);
    spi_bytes_append(out, connection->cookie, SPI_COOKIE_SIZE);
    append_counted_string(out, connection->command_line);
    append_counted_string(out, spi_platform_os);
    append_counted_string(out, spi_platform_architecture);
}

static spi_status obey(spi_connection *connection, const spi_request *request, spi_bytes *answer) {
    switch (request->command) {
    case SPI_COMMAND_COLLECT_TRACING:
        return start_tracing(connection, request);
    case SPI_COMMAND_STOP_TRACING:
        stop_tracing(request->trace_id);
        spi_bytes_u64(answer, request->trace_id);
        break;
    case SPI_COMMAND_PROCESS_INFO:
        describe_process(connection, answer);
        break;
    case SPI_COMMAND_RESUME_RUNTIME:
        spi_transport_resume(connection);
        spi_bytes_u32(answer, SPI_STATUS_OK);
        break;
    }
    return SPI_STATUS_OK;
}

static bool keep(spi_connection *connection, const uint8_t *bytes, size_t size) {
    size_t room = SPI_MAX_MESSAGE_SIZE - connection->message_size;
    size_t kept = size < room ? size : room;
    uint8_t *grown = realloc(connection->message, connection->message_size + kept);
    if (grown == NULL) {
        return false;
    }
    memcpy(grown + connection->message_size, bytes, kept);
    connection->message = grown;
    connection->message_size += kept;
    return true;
}

static spi_status serve(spi_connection *connection, spi_bytes *answer) {
    spi_request request;
    spi_status status = spi_message_parse(connection->message, connection->message_size, &request);
    if (status == SPI_STATUS_OK) {
        status = obey(connection, &request, answer);
    }
    free(request.texts);
    return status;
}

spi_connection *spi_connection_open(uint32_t pid, const uint8_t *cookie, const char *command_line) {
    spi_connection *connection = malloc(sizeof *connection);
    if (connection != NULL) {
        *connection = (spi_connection){.pid = pid, .cookie = cookie, .command_line = command_line};
    }
    return connection;
}

void spi_connection_receive(spi_connection *connection, const uint8_t *bytes, size_t size) {
    if (connection->has_replied || size == 0) {
        return;
    }
    uint8_t storage[REPLY_CAPACITY];
    spi_bytes answer = SPI_BYTES_OVER(storage);
    spi_status status =
        keep(connection, bytes, size) ? serve(connection, &answer) : SPI_STATUS_OUT_OF_MEMORY;

    if (connection->session != NULL) {
        announce_trace(connection);
        spi_connection_flush(connection);
    } else if (status != SPI_STATUS_INCOMPLETE) {
        if (status != SPI_STATUS_OK) {
            spi_bytes_u32(&answer, status);
        }
        reply(connection, status == SPI_STATUS_OK ? REPLY_OK : REPLY_ERROR, &answer);
        spi_connection_close(connection);
    }
}

void spi_connection_flush(spi_connection *connection) {
    sp_session_flush(connection->session);
}

void spi_connection_close(spi_connection *connection) {
    sp_session_release(connection->session);
    spi_transport_close(connection);
    free(connection->message);
    free(connection);
}

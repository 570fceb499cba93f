#include "tool.h"

#include "testing.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 20,
    REPLY_OK = 0,
    REPLY_ERROR = 0xFF
};

static tool *newest;

/* realloc, because tests make malloc and calloc fail. */
static void *resized(void *block, size_t size) {
    void *result = realloc(block, size);
    if (result == NULL) {
        abort();
    }
    return result;
}

static tool *tool_of(const spi_connection *connection) {
    for (tool *self = newest; self != NULL; self = self->previous) {
        if (self->connection == connection) {
            return self;
        }
    }
    abort(); /* a closed connection was used */
}

bool spi_transport_send(spi_connection *connection, const uint8_t *bytes, size_t size,
                        bool may_refuse) {
    tool *self = tool_of(connection);
    if (self->is_stalled && may_refuse) {
        return false;
    }
    self->bytes = resized(self->bytes, self->size + size);
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    return true;
}

void spi_transport_close(spi_connection *connection) {
    tool_of(connection)->connection = NULL;
}

void spi_transport_resume(spi_connection *connection) {
    tool_of(connection)->has_resumed = true;
}

tool *tool_connect(void) {
    tool *self = resized(NULL, sizeof *self);
    *self = (tool){.previous = newest};
    self->connection =
        spi_connection_open(TOOL_PID, (const uint8_t *)TOOL_COOKIE, TOOL_COMMAND_LINE);
    newest = self;
    return self;
}

tool *tool_ask(message request) {
    tool *self = tool_connect();
    if (self->connection != NULL) {
        spi_connection_receive(self->connection, request.bytes, request.size);
    }
    return self;
}

void tool_vanish(tool *self) {
    if (self->connection != NULL) {
        spi_connection_close(self->connection);
    }
    assert_null(self->connection);
}

static cursor reply_of(const tool *self, uint8_t kind) {
    cursor in = {self->bytes, self->bytes + self->size};
    assert_memory_equal(read_bytes(&in, 14).at, "DOTNET_IPC_V1", 14);
    size_t size = read_integer(&in, 2);
    assert_int_equal(read_integer(&in, 1), 0xFF);
    assert_int_equal(read_integer(&in, 1), kind);
    assert_int_equal(read_integer(&in, 2), 0);
    return read_bytes(&in, size - HEADER_SIZE);
}

cursor tool_answer(const tool *self) {
    return reply_of(self, REPLY_OK);
}

uint64_t tool_trace_id(const tool *self) {
    cursor answer = tool_answer(self);
    return read_integer(&answer, 8);
}

uint32_t tool_error(const tool *self) {
    cursor answer = reply_of(self, REPLY_ERROR);
    assert_null(self->connection);
    assert_int_equal(self->size, HEADER_SIZE + 4);
    return (uint32_t)read_integer(&answer, 4);
}

const profile *tool_read_trace(tool *self) {
    profile_read((cursor){tool_answer(self).end, self->bytes + self->size}, &self->result);
    return &self->result;
}

const profile *tool_finish(tool *self) {
    const tool *stopper = tool_ask(stop_message(tool_trace_id(self)));
    assert_int_equal(tool_trace_id(stopper), tool_trace_id(self));
    assert_null(stopper->connection);
    assert_null(self->connection);
    return tool_read_trace(self);
}

void tools_free(void) {
    while (newest != NULL) {
        tool *self = newest;
        tool_vanish(self);
        newest = self->previous;
        profile_free(&self->result);
        free(self->bytes);
        free(self);
    }
}

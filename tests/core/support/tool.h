/* The far end of a diagnostics connection, and the transport that leads to it. */
#ifndef TEST_TOOL_H
#define TEST_TOOL_H

#include "diagnostics/server.h"
#include "messages.h"
#include "profile.h"

#define TOOL_PID 4321
#define TOOL_COOKIE "0123456789abcdef"
#define TOOL_COMMAND_LINE "lua game.lua"

typedef struct tool {
    spi_connection *connection; /* null once closed */
    bool is_stalled;
    bool has_resumed;
    uint8_t *bytes;
    size_t size;
    profile result;
    struct tool *previous;
} tool;

/* It lives until tools_free. Its connection is null if there was no memory. */
tool *tool_connect(void);

/* Connects, and sends the whole of `request`. */
tool *tool_ask(message request);

/* Closes its connection, as the transport does when a tool has gone. */
void tool_vanish(tool *self);

/* The payload of the reply, which must say OK. */
cursor tool_answer(const tool *self);
uint64_t tool_trace_id(const tool *self);

/* The code in the reply, which must be an error, after which the connection must be closed. */
uint32_t tool_error(const tool *self);

/* Decodes what followed the reply, which must be a whole trace. */
const profile *tool_read_trace(tool *self);

/* Stops its session through a second connection, and reads it. */
const profile *tool_finish(tool *self);

void tools_free(void);

#endif

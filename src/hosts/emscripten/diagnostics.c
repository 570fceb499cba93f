/* The diagnostics server as an Emscripten module exports it to js/record/diagnostics. */
#include "abandoned.h"
#include "diagnostics/server.h"
#include "sampler/polling.h"

#include <emscripten.h>

/* In profiler.js, as are the spi_transport functions. */
void spi_js_poll(void);

EMSCRIPTEN_KEEPALIVE void sp_js_set_polling(bool is_wanted) {
    spi_poller = is_wanted ? spi_js_poll : NULL;
}

EMSCRIPTEN_KEEPALIVE spi_connection *sp_js_connect(uint32_t pid, const uint8_t *cookie,
                                                   const char *command_line) {
    return spi_connection_open(pid, cookie, command_line);
}

EMSCRIPTEN_KEEPALIVE void sp_js_receive(spi_connection *connection, const uint8_t *bytes,
                                        size_t size) {
    forget_abandoned_records();
    spi_connection_receive(connection, bytes, size);
}

EMSCRIPTEN_KEEPALIVE void sp_js_flush_connection(spi_connection *connection) {
    forget_abandoned_records();
    spi_connection_flush(connection);
}

EMSCRIPTEN_KEEPALIVE void sp_js_disconnect(spi_connection *connection) {
    forget_abandoned_records();
    spi_connection_close(connection);
}

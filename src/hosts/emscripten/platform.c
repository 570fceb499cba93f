#include "samplepoint/private/platform.h"

/* In platform.js. A number that it returned would be allocated on JavaScript's heap. */
void spi_js_read_clock(double *ms);
bool spi_js_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling);
bool spi_js_has_slept(void);

const char spi_platform_os[] = "Emscripten";
const char spi_platform_architecture[] = "wasm32";

double spi_platform_now_ms(void) {
    static double ms;
    spi_js_read_clock(&ms);
    return ms;
}

bool spi_platform_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling) {
    return spi_js_start_bell(board, ceiling);
}

bool spi_platform_has_slept(void) {
    return spi_js_has_slept();
}

#include "samplepoint/private/platform.h"

/* In platform.js. A number that it returned would be allocated on JavaScript's heap. */
void spi_js_read_clock(double *ms);
bool spi_js_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling);
double spi_js_count_sleeps(void);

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

double spi_platform_count_sleeps(void) {
    return spi_js_count_sleeps();
}

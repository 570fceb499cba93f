#include "samplepoint/private/platform.h"

#include <math.h>
#include <wasi/api.h>

const char spi_platform_os[] = "WASI";
const char spi_platform_architecture[] = "wasm32";

double spi_platform_now_ms(void) {
    __wasi_timestamp_t now_ns = 0;
    __wasi_errno_t error = __wasi_clock_time_get(__WASI_CLOCKID_MONOTONIC, 1, &now_ns);
    return error == __WASI_ERRNO_SUCCESS ? (double)now_ns / 1e6 : 0;
}

bool spi_platform_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling) {
    (void)board, (void)ceiling;
    return false;
}

double spi_platform_count_sleeps(void) {
    return NAN;
}

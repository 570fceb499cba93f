#include "samplepoint/private/platform.h"

#include <math.h>
#include <time.h>

const char spi_platform_os[] = "POSIX";
const char spi_platform_architecture[] = "native";

double spi_platform_now_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

bool spi_platform_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling) {
    (void)board, (void)ceiling;
    return false;
}

double spi_platform_count_sleeps(void) {
    return NAN;
}

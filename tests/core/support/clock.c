#include "clock.h"

#include <math.h>

const char spi_platform_os[] = "Test";
const char spi_platform_architecture[] = "native";

fake_clock test_clock = {.now_ms = 1000};

double spi_platform_now_ms(void) {
    test_clock.reads++;
    test_clock.now_ms += test_clock.reading_ms;
    double reading = test_clock.now_ms + test_clock.error_ms;
    double step = test_clock.step_ms;
    return step > 0 ? floor(reading / step) * step : reading;
}

bool spi_platform_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling) {
    return test_clock.start_bell != NULL && test_clock.start_bell(board, ceiling);
}

double spi_platform_count_sleeps(void) {
    return test_clock.sleeps;
}

void clock_reset(void) {
    test_clock = (fake_clock){.now_ms = ceil(test_clock.now_ms) + 10};
}

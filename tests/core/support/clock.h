/* The platform's clock, moved by the test alone. */
#ifndef TEST_CLOCK_H
#define TEST_CLOCK_H

#include "samplepoint/private/platform.h"

#include <stddef.h>

typedef struct fake_clock {
    double now_ms;
    double step_ms;    /* readings are rounded down to a multiple of this, unless it is 0 */
    double error_ms;   /* added to every reading */
    double reading_ms; /* how long a reading takes */
    size_t reads;
    bool (*start_bell)(volatile spi_bell_board *board, volatile uint32_t *ceiling); /* or null */
    double sleeps;
} fake_clock;

extern fake_clock test_clock;

/* Makes the clock fine and true again. Time goes on from where it was. */
void clock_reset(void);

#endif

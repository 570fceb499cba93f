/* All that the core and the runtimes need from their host, beyond the C library. */
#ifndef SPI_PLATFORM_H
#define SPI_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

/* Milliseconds from any origin. The clock may be coarse, stand still or go backwards. */
double spi_platform_now_ms(void);

/* What the sampler and a bell's thread share. JavaScript reads it as an array. */
typedef struct spi_bell_board {
    double ticket; /* the thread ends when this changes */
    double interval_ms;
    /* The thread writes the rest. */
    double struck_ms; /* by spi_platform_now_ms */
    double late_ms;   /* the sum, over those strikes that were late */
    double has_ended;
} spi_bell_board;

/* Starts a thread that sets `ceiling` to 0 at random intervals. Returns false if it has none. */
bool spi_platform_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling);

/* How often the guest's thread has slept so far, or NaN if the host cannot tell. */
double spi_platform_count_sleeps(void);

extern const char spi_platform_os[];
extern const char spi_platform_architecture[];

#endif

/* How much fuel can be spent with no look, short of a deadline. windows.c has the method. */
#ifndef SPI_WINDOWS_H
#define SPI_WINDOWS_H

#include "caution.h"

/* One payment of this much says nothing of the usual work, so nothing is learnt from it. */
#define SPI_LARGE_PAYMENT 1024
/* A window goes only this fraction of the way to the deadline, in case the work slows down. */
#define SPI_APPROACH_DIVISOR 3
/* Work would have to be this many times slower than it seems to reach a deadline that is far. */
#define SPI_FAR_FACTOR 16

typedef struct spi_windows {
    uint32_t size;     /* of the latest, in fuel */
    float ns_per_fuel; /* to plan by; 0 if the clock did not move */
    float usual_ns_per_fuel;
    bool has_fine_clock;
    bool is_leaping; /* the latest is a leap */
    spi_caution caution;
} spi_windows;

void spi_windows_init(spi_windows *windows);

/* Sets the size of the next. It may be tiny if the time of its look is taken off the clock. */
void spi_windows_plan(spi_windows *windows, float remaining_ns, bool is_look_counted);

/* Learns how fast fuel is spent from one that has ended. `work_ns` leaves out its look. */
void spi_windows_note_rate(spi_windows *windows, float granted, float overdraft, float work_ns);

#endif

/* The host's clock, made monotonic. */
#ifndef SPI_CLOCK_H
#define SPI_CLOCK_H

#include <stdint.h>

#define SPI_NS_PER_MS 1000000
#define SPI_MS_PER_SECOND 1000

/* Nanoseconds. Never zero, never decreasing. */
uint64_t spi_clock_now(void);

/* By the calendar, in ms since 1970. It is 0 if the host has none. */
uint64_t spi_clock_date_ms(void);

/* What spi_clock_now last returned. */
uint64_t spi_clock_latest(void);

/* The time of an earlier reading of the platform's clock, or 0 if it cannot have been one. */
uint64_t spi_clock_at(double reading_ms);

/* Forgets the step, and reads the clock a few times to see how fine it is now. */
void spi_clock_probe(void);

/* The smallest advance seen since the last probe, in nanoseconds, or 0 if it has not moved. */
uint64_t spi_clock_step(void);

#endif

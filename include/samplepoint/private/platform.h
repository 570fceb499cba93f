/* All that the core and the runtimes need from their host, beyond the C library. */
#ifndef SPI_PLATFORM_H
#define SPI_PLATFORM_H

/* Milliseconds from any origin. The clock may be coarse, stand still or go backwards. */
double spi_platform_now_ms(void);

extern const char spi_platform_os[];
extern const char spi_platform_architecture[];

#endif

/* Users' text, which may hold any bytes, and how it is cut to size. */
#ifndef SPI_TEXT_H
#define SPI_TEXT_H

#include <stddef.h>

typedef struct spi_text {
    const char *data;
    size_t size;
} spi_text;

/* Every cut moves by up to three bytes so as not to split a character. */
spi_text spi_text_keep_start(spi_text text, size_t limit);
spi_text spi_text_keep_end(spi_text text, size_t limit);

/* Copies as much of a C string as fits, and terminates it. */
void spi_text_copy(char *to, size_t capacity, const char *from);

#endif

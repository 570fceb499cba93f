/* Little-endian encoding into memory that the caller owns. */
#ifndef SPI_BYTES_H
#define SPI_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A write that does not fit sets `overflowed` and writes nothing, so one check at the end does. */
typedef struct spi_bytes {
    uint8_t *data;
    size_t capacity;
    size_t size;
    bool overflowed;
} spi_bytes;

#define SPI_BYTES_OVER(array) ((spi_bytes){.data = (array), .capacity = sizeof(array)})

void spi_bytes_append(spi_bytes *bytes, const void *data, size_t size);
void spi_bytes_u8(spi_bytes *bytes, uint8_t value);
void spi_bytes_u16(spi_bytes *bytes, uint16_t value);
void spi_bytes_u32(spi_bytes *bytes, uint32_t value);
void spi_bytes_u64(spi_bytes *bytes, uint64_t value);
void spi_bytes_varint(spi_bytes *bytes, uint64_t value);

/* The most that one byte of text can become: `\xNN` in UTF-16. */
#define SPI_TEXT_MAX_GROWTH 8

/* UTF-8 as UTF-16, with no terminator. NUL and invalid bytes become the text `\xNN`. */
void spi_bytes_utf16(spi_bytes *bytes, const char *text, size_t size);

/* The same for a C string, or null for an empty one, with a terminator. */
void spi_bytes_string(spi_bytes *bytes, const char *text);

#endif

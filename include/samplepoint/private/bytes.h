/* Little-endian encoding, for traces, generated code and the listeners' files. */
#ifndef SPI_BYTES_H
#define SPI_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Zeroed, it grows as it is written, and has to be freed. A write for which there is no room sets
 * `has_failed` and writes nothing, so one check at the end does.
 */
typedef struct spi_bytes {
    uint8_t *data;
    size_t capacity;
    size_t size;
    bool is_fixed; /* the memory is the caller's, and nothing is ever allocated */
    bool has_failed;
} spi_bytes;

#define SPI_BYTES_OVER(array) \
    ((spi_bytes){.data = (array), .capacity = sizeof(array), .is_fixed = true})

void spi_bytes_free(spi_bytes *bytes);

void spi_bytes_append(spi_bytes *bytes, const void *data, size_t size);
void spi_bytes_u8(spi_bytes *bytes, uint8_t value);
void spi_bytes_u16(spi_bytes *bytes, uint16_t value);
void spi_bytes_u32(spi_bytes *bytes, uint32_t value);
void spi_bytes_u64(spi_bytes *bytes, uint64_t value);

/* LEB128. */
void spi_bytes_varint(spi_bytes *bytes, uint64_t value);
void spi_bytes_signed_varint(spi_bytes *bytes, int64_t value);

/* Zeros, until what was written since `start` is a multiple of `alignment`. */
void spi_bytes_pad(spi_bytes *bytes, size_t start, size_t alignment);

/* Overwrites what was written earlier. */
void spi_bytes_patch(spi_bytes *bytes, size_t offset, const void *data, size_t size);

/* These bracket something that follows its own length in 32 bits, as in DWARF. */
size_t spi_bytes_begin_sized(spi_bytes *bytes);
void spi_bytes_end_sized(spi_bytes *bytes, size_t start);

/* As it is, with its terminator. */
void spi_bytes_c_string(spi_bytes *bytes, const char *text);

/* The most that one byte of text can become: `\xNN` in UTF-16. */
#define SPI_TEXT_MAX_GROWTH 8

/* UTF-8 as UTF-16, with no terminator. NUL and invalid bytes become the text `\xNN`. */
void spi_bytes_utf16(spi_bytes *bytes, const char *text, size_t size);

/* The same for a C string, or null for an empty one, with a terminator. */
void spi_bytes_string(spi_bytes *bytes, const char *text);

#endif

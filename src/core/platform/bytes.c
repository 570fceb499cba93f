#include "samplepoint/private/bytes.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_GROWTH 256

void spi_bytes_free(spi_bytes *bytes) {
    free(bytes->data);
    *bytes = (spi_bytes){0};
}

static bool grow(spi_bytes *bytes, size_t size) {
    size_t capacity = 2 * (bytes->size + size) + LEAST_GROWTH;
    uint8_t *data = bytes->is_fixed || bytes->has_failed ? NULL : realloc(bytes->data, capacity);
    if (data == NULL) {
        bytes->has_failed = true;
        return false;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

static bool make_room(spi_bytes *bytes, size_t size) {
    return size <= bytes->capacity - bytes->size || grow(bytes, size);
}

void spi_bytes_append(spi_bytes *bytes, const void *data, size_t size) {
    if (size > 0 && make_room(bytes, size)) {
        memcpy(bytes->data + bytes->size, data, size);
        bytes->size += size;
    }
}

static void append_integer(spi_bytes *bytes, uint64_t value, size_t size) {
    if (make_room(bytes, size)) {
        for (size_t index = 0; index < size; index++) {
            bytes->data[bytes->size++] = (uint8_t)(value >> (8 * index));
        }
    }
}

void spi_bytes_u8(spi_bytes *bytes, uint8_t value) {
    if (make_room(bytes, 1)) {
        bytes->data[bytes->size++] = value;
    }
}

void spi_bytes_u16(spi_bytes *bytes, uint16_t value) {
    append_integer(bytes, value, sizeof value);
}

void spi_bytes_u32(spi_bytes *bytes, uint32_t value) {
    append_integer(bytes, value, sizeof value);
}

void spi_bytes_u64(spi_bytes *bytes, uint64_t value) {
    append_integer(bytes, value, sizeof value);
}

void spi_bytes_varint(spi_bytes *bytes, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        spi_bytes_u8(bytes, (uint8_t)(value | 0x80));
    }
    spi_bytes_u8(bytes, (uint8_t)value);
}

void spi_bytes_signed_varint(spi_bytes *bytes, int64_t value) {
    for (; value >= 0x40 || value < -0x40; value >>= 7) {
        spi_bytes_u8(bytes, (uint8_t)(value | 0x80));
    }
    spi_bytes_u8(bytes, (uint8_t)(value & 0x7F));
}

void spi_bytes_pad(spi_bytes *bytes, size_t start, size_t alignment) {
    while (!bytes->has_failed && (bytes->size - start) % alignment != 0) {
        spi_bytes_u8(bytes, 0);
    }
}

void spi_bytes_patch(spi_bytes *bytes, size_t offset, const void *data, size_t size) {
    if (!bytes->has_failed) {
        memcpy(bytes->data + offset, data, size);
    }
}

size_t spi_bytes_begin_sized(spi_bytes *bytes) {
    size_t start = bytes->size;
    spi_bytes_u32(bytes, 0);
    return start;
}

void spi_bytes_end_sized(spi_bytes *bytes, size_t start) {
    uint32_t length = (uint32_t)(bytes->size - start - sizeof length);
    spi_bytes_patch(bytes, start, &length, sizeof length);
}

/* ---- Text ---- */

void spi_bytes_c_string(spi_bytes *bytes, const char *text) {
    spi_bytes_append(bytes, text, strlen(text) + 1);
}

static size_t sequence_length(uint8_t lead) {
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xC0 || lead >= 0xF8) {
        return 0;
    }
    if (lead < 0xE0) {
        return 2;
    }
    return lead < 0xF0 ? 3 : 4;
}

/* Returns the length of the character at `text`, or 0 if it is NUL or not valid UTF-8. */
static size_t decode_character(const uint8_t *text, size_t available, uint32_t *character) {
    static const uint32_t smallest_of_length[] = {0, 1, 0x80, 0x800, 0x10000};
    static const uint8_t lead_bits_of_length[] = {0, 0x7F, 0x1F, 0x0F, 0x07};

    size_t length = sequence_length(text[0]);
    if (length == 0 || length > available) {
        return 0;
    }
    uint32_t value = text[0] & lead_bits_of_length[length];
    for (size_t index = 1; index < length; index++) {
        if ((text[index] & 0xC0) != 0x80) {
            return 0;
        }
        value = (value << 6) | (text[index] & 0x3FU);
    }
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    if (value < smallest_of_length[length] || value > 0x10FFFF || is_surrogate) {
        return 0;
    }
    *character = value;
    return length;
}

static void append_character(spi_bytes *bytes, uint32_t character) {
    if (character < 0x10000) {
        spi_bytes_u16(bytes, (uint16_t)character);
        return;
    }
    uint32_t offset = character - 0x10000;
    spi_bytes_u16(bytes, (uint16_t)(0xD800 + (offset >> 10)));
    spi_bytes_u16(bytes, (uint16_t)(0xDC00 + (offset & 0x3FF)));
}

static void append_escape(spi_bytes *bytes, uint8_t byte) {
    static const char digits[] = "0123456789abcdef";
    spi_bytes_u16(bytes, '\\');
    spi_bytes_u16(bytes, 'x');
    spi_bytes_u16(bytes, (uint16_t)digits[byte >> 4]);
    spi_bytes_u16(bytes, (uint16_t)digits[byte & 0xF]);
}

void spi_bytes_utf16(spi_bytes *bytes, const char *text, size_t size) {
    const uint8_t *units = (const uint8_t *)text;
    size_t offset = 0;
    while (offset < size && !bytes->has_failed) {
        uint32_t character = 0;
        size_t length = decode_character(units + offset, size - offset, &character);
        if (length == 0) {
            append_escape(bytes, units[offset++]);
        } else {
            append_character(bytes, character);
            offset += length;
        }
    }
}

void spi_bytes_string(spi_bytes *bytes, const char *text) {
    if (text != NULL) {
        spi_bytes_utf16(bytes, text, strlen(text));
    }
    spi_bytes_u16(bytes, 0);
}

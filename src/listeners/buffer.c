#include "buffer.h"

#include <stdlib.h>
#include <string.h>

void spn_buffer_free(spn_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (spn_buffer){0};
}

static bool make_room(spn_buffer *buffer, size_t size) {
    if (!buffer->is_out_of_memory && size > buffer->capacity - buffer->size) {
        size_t capacity = 2 * (buffer->size + size);
        uint8_t *bytes = realloc(buffer->bytes, capacity);
        buffer->is_out_of_memory = bytes == NULL;
        if (bytes != NULL) {
            buffer->bytes = bytes;
            buffer->capacity = capacity;
        }
    }
    return !buffer->is_out_of_memory;
}

void spn_put(spn_buffer *buffer, const void *bytes, size_t size) {
    if (size > 0 && make_room(buffer, size)) {
        memcpy(buffer->bytes + buffer->size, bytes, size);
        buffer->size += size;
    }
}

void spn_put_u8(spn_buffer *buffer, uint8_t value) {
    spn_put(buffer, &value, sizeof value);
}

void spn_put_u16(spn_buffer *buffer, uint16_t value) {
    spn_put(buffer, &value, sizeof value);
}

void spn_put_u32(spn_buffer *buffer, uint32_t value) {
    spn_put(buffer, &value, sizeof value);
}

void spn_put_u64(spn_buffer *buffer, uint64_t value) {
    spn_put(buffer, &value, sizeof value);
}

void spn_put_uleb(spn_buffer *buffer, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        spn_put_u8(buffer, (uint8_t)(value | 0x80));
    }
    spn_put_u8(buffer, (uint8_t)value);
}

void spn_put_sleb(spn_buffer *buffer, int64_t value) {
    for (; value >= 0x40 || value < -0x40; value >>= 7) {
        spn_put_u8(buffer, (uint8_t)(value | 0x80));
    }
    spn_put_u8(buffer, (uint8_t)(value & 0x7F));
}

void spn_put_text(spn_buffer *buffer, const char *text) {
    spn_put(buffer, text, strlen(text) + 1);
}

void spn_pad(spn_buffer *buffer, size_t start, size_t alignment) {
    while (!buffer->is_out_of_memory && (buffer->size - start) % alignment != 0) {
        spn_put_u8(buffer, 0);
    }
}

void spn_patch(spn_buffer *buffer, size_t offset, const void *bytes, size_t size) {
    if (!buffer->is_out_of_memory) {
        memcpy(buffer->bytes + offset, bytes, size);
    }
}

size_t spn_begin_sized(spn_buffer *buffer) {
    size_t start = buffer->size;
    spn_put_u32(buffer, 0);
    return start;
}

void spn_end_sized(spn_buffer *buffer, size_t start) {
    uint32_t length = (uint32_t)(buffer->size - start - sizeof length);
    spn_patch(buffer, start, &length, sizeof length);
}

/* Bytes that grow as they are written. Numbers are in the machine's own order. */
#ifndef SPN_BUFFER_H
#define SPN_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start with zeros. Once it is out of memory, writes do nothing. */
typedef struct spn_buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool is_out_of_memory;
} spn_buffer;

void spn_buffer_free(spn_buffer *buffer);

void spn_put(spn_buffer *buffer, const void *bytes, size_t size);
void spn_put_u8(spn_buffer *buffer, uint8_t value);
void spn_put_u16(spn_buffer *buffer, uint16_t value);
void spn_put_u32(spn_buffer *buffer, uint32_t value);
void spn_put_u64(spn_buffer *buffer, uint64_t value);
void spn_put_uleb(spn_buffer *buffer, uint64_t value);
void spn_put_sleb(spn_buffer *buffer, int64_t value);

/* With its terminator. */
void spn_put_text(spn_buffer *buffer, const char *text);

/* Zeros, until what was written since `start` is a multiple of `alignment`. */
void spn_pad(spn_buffer *buffer, size_t start, size_t alignment);

/* Overwrites what was written earlier. */
void spn_patch(spn_buffer *buffer, size_t offset, const void *bytes, size_t size);

/* These bracket something that follows its own length in 32 bits, as in DWARF. */
size_t spn_begin_sized(spn_buffer *buffer);
void spn_end_sized(spn_buffer *buffer, size_t start);

#endif

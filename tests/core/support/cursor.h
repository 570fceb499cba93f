/* Reads little-endian bytes, and fails the test rather than read past their end. */
#ifndef TEST_CURSOR_H
#define TEST_CURSOR_H

#include <stddef.h>
#include <stdint.h>

typedef struct cursor {
    const uint8_t *at;
    const uint8_t *end;
} cursor;

cursor read_bytes(cursor *from, size_t size);
uint64_t read_integer(cursor *from, size_t size);
uint64_t read_varint(cursor *from);

/* Terminated UTF-16 as ASCII, with other units as `<XXXX>`. It lasts until the next call. */
const char *read_text(cursor *from);

#endif

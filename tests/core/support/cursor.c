#include "cursor.h"

#include "testing.h"

#include <stdio.h>

cursor read_bytes(cursor *from, size_t size) {
    assert_true(size <= (size_t)(from->end - from->at));
    cursor part = {from->at, from->at + size};
    from->at = part.end;
    return part;
}

uint64_t read_integer(cursor *from, size_t size) {
    cursor part = read_bytes(from, size);
    uint64_t value = 0;
    while (part.end > part.at) {
        value = (value << 8) | *--part.end;
    }
    return value;
}

uint64_t read_varint(cursor *from) {
    uint64_t byte = read_integer(from, 1);
    return byte < 0x80 ? byte : (read_varint(from) << 7) | (byte - 0x80);
}

const char *read_text(cursor *from) {
    static char text[16 * 1024];
    size_t size = 0;
    for (unsigned unit = read_integer(from, 2); unit != 0; unit = read_integer(from, 2)) {
        assert_true(size + sizeof "<XXXX>" < sizeof text);
        if (unit < 0x80) {
            text[size++] = (char)unit;
        } else {
            size += (size_t)sprintf(text + size, "<%04X>", unit);
        }
    }
    text[size] = '\0';
    return text;
}

#include "text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static bool is_continuation_byte(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

spi_text spi_text_keep_start(spi_text text, size_t limit) {
    if (text.size > limit) {
        text.size = limit;
        while (text.size > limit - 3 && is_continuation_byte(text.data[text.size])) {
            text.size--;
        }
    }
    return text;
}

spi_text spi_text_keep_end(spi_text text, size_t limit) {
    if (text.size > limit) {
        text = (spi_text){text.data + text.size - limit, limit};
        while (text.size > limit - 3 && is_continuation_byte(text.data[0])) {
            text.data++;
            text.size--;
        }
    }
    return text;
}

void spi_text_copy(char *to, size_t capacity, const char *from) {
    spi_text kept = spi_text_keep_start((spi_text){from, strnlen(from, capacity)}, capacity - 1);
    memcpy(to, kept.data, kept.size);
    to[kept.size] = '\0';
}

#include "wasm.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 4096
#define PADDED_SIZE_BYTES 5

void spl_wasm_free(spl_wasm *wasm) {
    free(wasm->bytes);
    *wasm = (spl_wasm){0};
}

static bool make_room(spl_wasm *wasm, size_t size) {
    if (wasm->is_out_of_memory) {
        return false;
    }
    if (size <= wasm->capacity - wasm->size) {
        return true;
    }
    size_t capacity = 2 * (wasm->size + size) + FIRST_CAPACITY;
    uint8_t *bytes = realloc(wasm->bytes, capacity);
    if (bytes == NULL) {
        wasm->is_out_of_memory = true;
        return false;
    }
    wasm->bytes = bytes;
    wasm->capacity = capacity;
    return true;
}

void spl_wasm_append(spl_wasm *wasm, const void *bytes, size_t size) {
    if (size > 0 && make_room(wasm, size)) {
        memcpy(wasm->bytes + wasm->size, bytes, size);
        wasm->size += size;
    }
}

void spl_wasm_byte(spl_wasm *wasm, uint8_t byte) {
    if (make_room(wasm, 1)) {
        wasm->bytes[wasm->size++] = byte;
    }
}

void spl_wasm_unsigned(spl_wasm *wasm, uint64_t value) {
    while (value > 0x7F) {
        spl_wasm_byte(wasm, (uint8_t)(0x80 | (value & 0x7F)));
        value >>= 7;
    }
    spl_wasm_byte(wasm, (uint8_t)value);
}

void spl_wasm_signed(spl_wasm *wasm, int64_t value) {
    while (value < -0x40 || value > 0x3F) {
        spl_wasm_byte(wasm, (uint8_t)(0x80 | (value & 0x7F)));
        value >>= 7;
    }
    spl_wasm_byte(wasm, (uint8_t)(value & 0x7F));
}

void spl_wasm_name(spl_wasm *wasm, const char *text) {
    spl_wasm_unsigned(wasm, strlen(text));
    spl_wasm_append(wasm, text, strlen(text));
}

size_t spl_wasm_begin_sized(spl_wasm *wasm) {
    static const uint8_t placeholder[PADDED_SIZE_BYTES];
    spl_wasm_append(wasm, placeholder, sizeof placeholder);
    return wasm->size;
}

void spl_wasm_end_sized(spl_wasm *wasm, size_t mark) {
    if (wasm->is_out_of_memory) {
        return;
    }
    size_t size = wasm->size - mark;
    uint8_t *digits = wasm->bytes + mark - PADDED_SIZE_BYTES;
    for (int index = 0; index < PADDED_SIZE_BYTES; index++) {
        bool has_more = index < PADDED_SIZE_BYTES - 1;
        digits[index] = (uint8_t)((size & 0x7F) | (has_more ? 0x80 : 0));
        size >>= 7;
    }
}

void spl_wasm_indexed(spl_wasm *wasm, spl_wasm_opcode opcode, uint32_t index) {
    spl_wasm_byte(wasm, opcode);
    spl_wasm_unsigned(wasm, index);
}

void spl_wasm_memory(spl_wasm *wasm, spl_wasm_opcode opcode, size_t offset) {
    spl_wasm_byte(wasm, opcode);
    spl_wasm_byte(wasm, 0); /* the alignment is only a hint, which engines ignore */
    spl_wasm_unsigned(wasm, offset);
}

void spl_wasm_i32(spl_wasm *wasm, int32_t value) {
    spl_wasm_byte(wasm, WASM_I32_CONST);
    spl_wasm_signed(wasm, value);
}

void spl_wasm_i64(spl_wasm *wasm, int64_t value) {
    spl_wasm_byte(wasm, WASM_I64_CONST);
    spl_wasm_signed(wasm, value);
}

void spl_wasm_f64(spl_wasm *wasm, double value) {
    spl_wasm_byte(wasm, WASM_F64_CONST);
    spl_wasm_append(wasm, &value, sizeof value);
}

#include "wasm.h"

#include <string.h>

#define PADDED_SIZE_BYTES 5

void spl_wasm_name(spi_bytes *wasm, const char *text) {
    spi_bytes_varint(wasm, strlen(text));
    spi_bytes_append(wasm, text, strlen(text));
}

size_t spl_wasm_begin_sized(spi_bytes *wasm) {
    static const uint8_t placeholder[PADDED_SIZE_BYTES];
    spi_bytes_append(wasm, placeholder, sizeof placeholder);
    return wasm->size;
}

void spl_wasm_end_sized(spi_bytes *wasm, size_t mark) {
    if (wasm->has_failed) {
        return;
    }
    size_t size = wasm->size - mark;
    uint8_t *digits = wasm->data + mark - PADDED_SIZE_BYTES;
    for (int index = 0; index < PADDED_SIZE_BYTES; index++) {
        bool has_more = index < PADDED_SIZE_BYTES - 1;
        digits[index] = (uint8_t)((size & 0x7F) | (has_more ? 0x80 : 0));
        size >>= 7;
    }
}

void spl_wasm_indexed(spi_bytes *wasm, spl_wasm_opcode opcode, uint32_t index) {
    spi_bytes_u8(wasm, opcode);
    spi_bytes_varint(wasm, index);
}

void spl_wasm_memory(spi_bytes *wasm, spl_wasm_opcode opcode, size_t offset) {
    spi_bytes_u8(wasm, opcode);
    spi_bytes_u8(wasm, 0); /* the alignment is only a hint, which engines ignore */
    spi_bytes_varint(wasm, offset);
}

void spl_wasm_i32(spi_bytes *wasm, int32_t value) {
    spi_bytes_u8(wasm, WASM_I32_CONST);
    spi_bytes_signed_varint(wasm, value);
}

void spl_wasm_i64(spi_bytes *wasm, int64_t value) {
    spi_bytes_u8(wasm, WASM_I64_CONST);
    spi_bytes_signed_varint(wasm, value);
}

void spl_wasm_f64(spi_bytes *wasm, double value) {
    spi_bytes_u8(wasm, WASM_F64_CONST);
    spi_bytes_append(wasm, &value, sizeof value);
}

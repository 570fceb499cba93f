/* The WebAssembly binary encoding. It knows nothing of Lua. */
#ifndef SPL_WASM_H
#define SPL_WASM_H

#include "samplepoint/private/bytes.h"

typedef enum spl_wasm_type {
    WASM_VOID = 0x40,
    WASM_FUNCTION = 0x60,
    WASM_F64 = 0x7C,
    WASM_I64 = 0x7E,
    WASM_I32 = 0x7F
} spl_wasm_type;

typedef enum spl_wasm_opcode {
    WASM_UNREACHABLE = 0x00,
    WASM_BLOCK = 0x02,
    WASM_LOOP = 0x03,
    WASM_IF = 0x04,
    WASM_ELSE = 0x05,
    WASM_END = 0x0B,
    WASM_BR = 0x0C,
    WASM_BR_IF = 0x0D,
    WASM_RETURN = 0x0F,
    WASM_CALL = 0x10,
    WASM_DROP = 0x1A,
    WASM_SELECT = 0x1B,
    WASM_LOCAL_GET = 0x20,
    WASM_LOCAL_SET = 0x21,
    WASM_LOCAL_TEE = 0x22,

    WASM_I32_LOAD = 0x28,
    WASM_I64_LOAD = 0x29,
    WASM_F64_LOAD = 0x2B,
    WASM_I32_LOAD8_U = 0x2D,
    WASM_I32_LOAD16_S = 0x2E,
    WASM_I64_LOAD8_U = 0x31,
    WASM_I32_STORE = 0x36,
    WASM_I64_STORE = 0x37,
    WASM_F64_STORE = 0x39,
    WASM_I32_STORE8 = 0x3A,
    WASM_I32_STORE16 = 0x3B,

    WASM_I32_CONST = 0x41,
    WASM_I64_CONST = 0x42,
    WASM_F64_CONST = 0x44,

    WASM_I32_EQZ = 0x45,
    WASM_I32_EQ = 0x46,
    WASM_I32_NE = 0x47,
    WASM_I32_LT_S = 0x48,
    WASM_I32_LE_S = 0x4C,
    WASM_I32_GE_S = 0x4E,
    WASM_I32_GE_U = 0x4F,
    WASM_I64_EQZ = 0x50,
    WASM_I64_EQ = 0x51,
    WASM_I64_NE = 0x52,
    WASM_I64_LT_S = 0x53,
    WASM_I64_GT_S = 0x55,
    WASM_I64_LE_S = 0x57,
    WASM_I64_GE_S = 0x59,
    WASM_I64_GE_U = 0x5A,
    WASM_F64_EQ = 0x61,
    WASM_F64_LT = 0x63,
    WASM_F64_GT = 0x64,
    WASM_F64_LE = 0x65,
    WASM_F64_GE = 0x66,

    WASM_I32_ADD = 0x6A,
    WASM_I32_SUB = 0x6B,
    WASM_I32_MUL = 0x6C,
    WASM_I32_AND = 0x71,
    WASM_I32_OR = 0x72,
    WASM_I32_XOR = 0x73,
    WASM_I32_SHL = 0x74,
    WASM_I64_ADD = 0x7C,
    WASM_I64_SUB = 0x7D,
    WASM_I64_MUL = 0x7E,
    WASM_I64_DIV_S = 0x7F,
    WASM_I64_DIV_U = 0x80,
    WASM_I64_REM_S = 0x81,
    WASM_I64_AND = 0x83,
    WASM_I64_OR = 0x84,
    WASM_I64_XOR = 0x85,
    WASM_I64_SHL = 0x86,
    WASM_I64_SHR_S = 0x87,
    WASM_I64_SHR_U = 0x88,
    WASM_F64_ABS = 0x99,
    WASM_F64_NEG = 0x9A,
    WASM_F64_CEIL = 0x9B,
    WASM_F64_FLOOR = 0x9C,
    WASM_F64_SQRT = 0x9F,
    WASM_F64_ADD = 0xA0,
    WASM_F64_SUB = 0xA1,
    WASM_F64_MUL = 0xA2,
    WASM_F64_DIV = 0xA3,

    WASM_I32_WRAP_I64 = 0xA7,
    WASM_I64_EXTEND_I32_U = 0xAD,
    WASM_I64_TRUNC_F64_S = 0xB0,
    WASM_F64_CONVERT_I64_S = 0xB9,
    WASM_I64_REINTERPRET_F64 = 0xBD
} spl_wasm_opcode;

void spl_wasm_name(spi_bytes *wasm, const char *text);

/* Leaves room for a size, and returns the mark that spl_wasm_end_sized needs to fill it in. */
size_t spl_wasm_begin_sized(spi_bytes *wasm);
void spl_wasm_end_sized(spi_bytes *wasm, size_t mark);

/* An instruction with one index: of a local, a function or a block. */
void spl_wasm_indexed(spi_bytes *wasm, spl_wasm_opcode opcode, uint32_t index);
void spl_wasm_memory(spi_bytes *wasm, spl_wasm_opcode opcode, size_t offset);
void spl_wasm_i32(spi_bytes *wasm, int32_t value);
void spl_wasm_i64(spi_bytes *wasm, int64_t value);
void spl_wasm_f64(spi_bytes *wasm, double value);

#endif

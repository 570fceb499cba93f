/*
 * Wraps function bodies into a module. Each of them takes two i32 and returns one.
 * Imports and exports are named by their index, and the memory is `memory`.
 */
#ifndef SPL_MODULE_H
#define SPL_MODULE_H

#include "wasm.h"

/* Parameters are i32 unless named. */
typedef enum spl_signature {
    SIGNATURE_2_TO_I32,
    SIGNATURE_3_TO_I32,
    SIGNATURE_4_TO_I32,
    SIGNATURE_5_TO_I32,
    SIGNATURE_3_TO_VOID,
    SIGNATURE_F64_TO_F64,
    SIGNATURE_2_F64_TO_F64,
    SIGNATURE_COUNT
} spl_signature;

typedef struct spl_module_imports {
    const uint8_t *signatures; /* of the functions */
    size_t count;
    bool is_memory_shared;
} spl_module_imports;

typedef struct spl_module_function {
    const spi_bytes *body;
    const char *name;   /* for the name section; valid UTF-8 */
    size_t body_offset; /* set to where the body went in the module */
} spl_module_function;

void spl_write_module(spi_bytes *module, const char *name, spl_module_imports imports,
                      spl_module_function *functions, size_t function_count);

#endif

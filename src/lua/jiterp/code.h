/* What became of each function that got hot, kept for as long as the function lives. */
#ifndef SPL_CODE_H
#define SPL_CODE_H

#include "lobject.h"

typedef struct spl_code_module {
    uint32_t id;
    uint32_t live_functions;
} spl_code_module;

typedef struct spl_code {
    struct spl_code *previous;
    struct spl_code *next;
    Proto *proto;
    const char *trigger;     /* why it was compiled */
    const char *given_up;    /* why it was not, or null */
    spl_code_module *module; /* null until it is compiled */
    uint32_t id;
    uint32_t function_index;
    uint32_t body_offset;
    uint32_t body_size;
    uint32_t *wasm_offsets; /* see spl_emit_function */
} spl_code;

/* The newest of them all. */
extern spl_code *spl_codes;

/* Returns null when out of memory. */
spl_code *spl_code_create(Proto *proto);
void spl_code_free(spl_code *code);

size_t spl_live_modules(void);

/* Returns null when out of memory. It is freed with its last function, or by spl_module_abandon. */
spl_code_module *spl_module_create(void);
void spl_module_abandon(spl_code_module *module);

#endif

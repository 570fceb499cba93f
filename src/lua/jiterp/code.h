/* What became of each function that got hot, kept for as long as the function lives. */
#ifndef SPL_CODE_H
#define SPL_CODE_H

#include "lgc.h"

typedef struct spl_code_module {
    uint32_t id;
    uint32_t live_functions;
} spl_code_module;

typedef struct spl_code {
    struct spl_code **link; /* what points to it, in one of the two lists */
    struct spl_code *next;
    Proto *proto;
    const global_State *lua; /* one module may hold several Lua states */
    const char *trigger;     /* why it was compiled */
    const char *given_up;    /* why it was not, or null */
    spl_code_module *module; /* null until it is compiled */
    uint32_t id;
    uint32_t function_index;
    uint32_t body_offset;
    uint32_t body_size;
    uint32_t *wasm_offsets; /* see spl_emit_function */
} spl_code;

/* Newest first: those that wait for a batch, and those that were compiled or given up on. */
extern spl_code *spl_warm_codes;
extern spl_code *spl_settled_codes;

/* It starts out warm. Returns null when out of memory. */
spl_code *spl_code_create(lua_State *L, Proto *proto);
void spl_code_settle(spl_code *code);
void spl_code_free(spl_code *code);

/* A function that waits to be swept may have lost its constants and its source already. */
static inline bool spl_code_is_garbage(const spl_code *code) {
    return isdead(code->lua, code->proto);
}

size_t spl_live_modules(void);

/* Returns null when out of memory. It is freed with its last function, or by spl_module_abandon. */
spl_code_module *spl_module_create(void);
void spl_module_abandon(spl_code_module *module);

#endif

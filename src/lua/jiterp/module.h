/*
 * Wraps function bodies into a module. Every function in it, imported or not, takes two i32 and
 * returns one. Imports and exports are named by their index, and the memory is `memory`.
 */
#ifndef SPL_MODULE_H
#define SPL_MODULE_H

#include "wasm.h"

typedef struct spl_module_function {
    const spl_wasm *body;
    const char *name;   /* for the name section; valid UTF-8 */
    size_t body_offset; /* set to where the body went in the module */
} spl_module_function;

void spl_write_module(spl_wasm *module, const char *name, size_t import_count,
                      spl_module_function *functions, size_t function_count);

#endif

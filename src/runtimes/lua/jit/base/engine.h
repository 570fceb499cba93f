/* The WebAssembly engine, through engine.js. */
#ifndef SPL_ENGINE_H
#define SPL_ENGINE_H

#include "lobject.h"

typedef void (*spl_any_function)(void);

/* A module that imports our memory has to know. */
bool spl_engine_has_shared_memory(void);

/*
 * Instantiates a module from module.h on our memory and `imports`, which never change, and makes
 * a function pointer of each export. Returns false if the engine refuses.
 */
bool spl_engine_install(const uint8_t *bytes, size_t size, const spl_any_function *imports,
                        size_t import_count, spl_compiled_code *exports);

/* Tells the engine's listeners that sessions have all debug info, before the code runs. */
void spl_engine_reported(void);

/* The engine collects a module once all of its functions are removed. */
void spl_engine_remove(spl_compiled_code function);

#endif

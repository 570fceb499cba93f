/* Compiling scripts and modules. Each `source` has a zero byte after its `size` bytes. */
#ifndef SPQ_SOURCE_H
#define SPQ_SOURCE_H

#include "quickjs.h"

/*
 * Compiles a program for JS_EvalFunction. It is a module if its name ends with .mjs or if only a
 * module can have its syntax.
 */
JSValue spq_compile(JSContext *ctx, const char *source, size_t size, const char *name);

/* For a module loader. Returns null after an exception. */
JSModuleDef *spq_compile_import(JSContext *ctx, const char *source, size_t size, const char *name);

/*
 * The one name that a module has however the path to it is spelled, from js_malloc. A `name` that
 * starts with ./ or ../ is relative to the importer.
 */
char *spq_module_name(JSContext *ctx, const char *importer, const char *name);

/* `loader` gets such names. */
void spq_set_loader(JSContext *ctx, JSModuleLoaderFunc *loader);

#endif

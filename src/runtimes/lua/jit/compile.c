#include "lprefix.h"

#include "compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jit/emit/emit.h"
#include "jit/base/engine.h"
#include "jit/emit/module.h"

#define MAX_SYMBOL 160

static const char out_of_memory[] = "out of memory";

typedef struct batch {
    size_t count;
    spl_compilation *compilations[SPL_MAX_BATCH];
    spi_bytes bodies[SPL_MAX_BATCH];
    char symbols[SPL_MAX_BATCH][MAX_SYMBOL];
    spl_module_function functions[SPL_MAX_BATCH];
} batch;

/* Returns why it could not, or null. */
static const char *generate_body(spl_compilation *compilation, size_t index, spi_bytes *body) {
    spl_code *code = compilation->code;
    if (code->proto->sizecode > SPL_MAX_INSTRUCTIONS) {
        return "too large";
    }
    compilation->version = spl_version_create(code, compilation->trigger);
    if (compilation->version == NULL) {
        return out_of_memory;
    }
    compilation->version->function_index = (uint32_t)(IMPORT_COUNT + index);
    spl_plan plan;
    spl_flow_result result =
        spl_plan_build(&plan, code, compilation->may_speculate, compilation->version);
    if (result == SPL_FLOW_OK) {
        spl_emit_function(code->lua, &plan, compilation->version, body);
    }
    spl_plan_free(&plan);
    if (result == SPL_FLOW_MALFORMED) {
        return "malformed bytecode";
    }
    return result != SPL_FLOW_OK || body->has_failed ? out_of_memory : NULL;
}

/* Drops what is not part of a whole UTF-8 sequence, such as the end of a name that was cut. */
static void keep_whole_characters(char *text) {
    char *kept = text;
    while (*text != '\0') {
        size_t length = 1;
        while ((text[length] & 0xC0) == 0x80 && (*text & 0x80) != 0) {
            length++;
        }
        size_t announced = (size_t)__builtin_clz(~((unsigned)(uint8_t)*text << 24));
        if (announced == 0 || (announced == length && length >= 2 && length <= 4)) {
            memmove(kept, text, length);
            kept += length;
        }
        text += length;
    }
    *kept = '\0';
}

static void add_to_batch(batch *pending, spl_compilation *compilation) {
    size_t index = pending->count;
    spi_bytes *body = &pending->bodies[index];
    compilation->failure = generate_body(compilation, index, body);
    if (compilation->failure != NULL) {
        spi_bytes_free(body);
        return;
    }
    const Proto *proto = compilation->code->proto;
    spl_identity identity = spl_identify(proto);
    snprintf(pending->symbols[index], MAX_SYMBOL, "%.60s (%.80s:%d)", identity.name, identity.chunk,
             proto->linedefined);
    keep_whole_characters(pending->symbols[index]);
    pending->functions[index] = (spl_module_function){body, pending->symbols[index]};
    pending->compilations[pending->count++] = compilation;
}

/* Returns why it could not, or null. */
static const char *install(batch *pending, spl_code_module *module) {
    char name[24];
    snprintf(name, sizeof name, "lua-%u", (unsigned)module->id);
    spi_bytes bytes = {0};
    spl_module_imports imports = {spl_import_signatures, IMPORT_COUNT,
                                  spl_engine_has_shared_memory()};
    spl_write_module(&bytes, name, imports, pending->functions, pending->count);

    spl_compiled_code entries[SPL_MAX_BATCH];
    const char *failure = bytes.has_failed ? out_of_memory : NULL;
    if (failure == NULL &&
        !spl_engine_install(bytes.data, bytes.size, spl_import_functions, IMPORT_COUNT, entries)) {
        failure = "refused by the engine";
    }
    spi_bytes_free(&bytes);

    for (size_t index = 0; failure == NULL && index < pending->count; index++) {
        spl_version *version = pending->compilations[index]->version;
        version->module = module;
        version->entry = entries[index];
        version->body_offset = (uint32_t)pending->functions[index].body_offset;
        version->body_size = (uint32_t)pending->bodies[index].size;
        module->live_functions++;
    }
    return failure;
}

static void install_batch(batch *pending) {
    spl_code_module *module = spl_module_create();
    const char *failure = module != NULL ? install(pending, module) : out_of_memory;
    if (failure != NULL && module != NULL) {
        spl_module_abandon(module);
    }
    for (size_t index = 0; index < pending->count; index++) {
        pending->compilations[index]->failure = failure;
        spi_bytes_free(&pending->bodies[index]);
    }
}

void spl_compile(spl_compilation *compilations, size_t count) {
    batch pending = {0};
    for (size_t index = 0; index < count; index++) {
        add_to_batch(&pending, &compilations[index]);
    }
    if (pending.count > 0) {
        install_batch(&pending);
    }
    for (spl_compilation *each = compilations; each < compilations + count; each++) {
        if (each->failure != NULL && each->version != NULL) {
            spl_version_free(each->version);
            each->version = NULL;
        }
    }
}

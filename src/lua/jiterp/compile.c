#include "lprefix.h"

#include "compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emit.h"
#include "engine.h"
#include "module.h"

/*
 * An engine's optimiser takes more than linear time. This also keeps a batch far below the 8 MiB
 * that Chromium compiles synchronously, and a position within the 16 bits of spl_pack_run.
 */
#define MAX_INSTRUCTIONS 1500
#define MAX_SYMBOL 160

#define ADDRESS_OF_HELPER(name) spl_helper_##name,
static const spl_helper_function helpers[] = {SPL_HELPERS(ADDRESS_OF_HELPER)};

static const char out_of_memory[] = "out of memory";

typedef struct batch {
    size_t count;
    spl_code *codes[SPL_MAX_BATCH];
    spl_wasm bodies[SPL_MAX_BATCH];
    char symbols[SPL_MAX_BATCH][MAX_SYMBOL];
    spl_module_function functions[SPL_MAX_BATCH];
} batch;

/* Returns why it could not, or null. */
static const char *generate_body(spl_code *code, spl_wasm *body) {
    const Proto *proto = code->proto;
    if (proto->sizecode > MAX_INSTRUCTIONS) {
        return "too large";
    }
    spl_flow flow;
    spl_flow_result result = spl_flow_build(&flow, proto);
    if (result != SPL_FLOW_OK) {
        return result == SPL_FLOW_MALFORMED ? "malformed bytecode" : out_of_memory;
    }
    code->wasm_offsets = malloc((size_t)proto->sizecode * sizeof code->wasm_offsets[0]);
    if (code->wasm_offsets != NULL) {
        spl_emit_function(code->lua, proto, &flow, body, code->wasm_offsets);
    }
    spl_flow_free(&flow);
    return code->wasm_offsets == NULL || body->is_out_of_memory ? out_of_memory : NULL;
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

static void add_to_batch(batch *pending, spl_code *code) {
    size_t index = pending->count;
    spl_wasm *body = &pending->bodies[index];
    code->given_up = generate_body(code, body);
    if (code->given_up != NULL) {
        spl_wasm_free(body);
        return;
    }
    spl_identity identity = spl_identify(code->proto);
    snprintf(pending->symbols[index], MAX_SYMBOL, "%.60s (%.80s:%d)", identity.name, identity.chunk,
             code->proto->linedefined);
    keep_whole_characters(pending->symbols[index]);
    pending->functions[index] = (spl_module_function){body, pending->symbols[index]};
    pending->codes[pending->count++] = code;
}

/* Returns why it could not, or null. */
static const char *install(batch *pending, spl_code_module *module) {
    char name[24];
    snprintf(name, sizeof name, "lua-%u", (unsigned)module->id);
    spl_wasm bytes = {0};
    spl_write_module(&bytes, name, SPL_HELPER_COUNT, pending->functions, pending->count);

    spl_compiled_code entries[SPL_MAX_BATCH];
    const char *failure = bytes.is_out_of_memory ? out_of_memory : NULL;
    if (failure == NULL &&
        !spl_engine_install(bytes.bytes, bytes.size, helpers, SPL_HELPER_COUNT, entries)) {
        failure = "refused by the engine";
    }
    spl_wasm_free(&bytes);

    for (size_t index = 0; failure == NULL && index < pending->count; index++) {
        spl_code *code = pending->codes[index];
        code->module = module;
        code->function_index = (uint32_t)(SPL_HELPER_COUNT + index);
        code->body_offset = (uint32_t)pending->functions[index].body_offset;
        code->body_size = (uint32_t)pending->bodies[index].size;
        code->proto->compiled = entries[index];
        module->live_functions++;
    }
    return failure;
}

void spl_compile(spl_code *const *codes, size_t count) {
    batch pending = {0};
    for (size_t index = 0; index < count; index++) {
        add_to_batch(&pending, codes[index]);
    }
    if (pending.count == 0) {
        return;
    }
    spl_code_module *module = spl_module_create();
    const char *failure = module != NULL ? install(&pending, module) : out_of_memory;
    if (failure != NULL && module != NULL) {
        spl_module_abandon(module);
    }
    for (size_t index = 0; index < pending.count; index++) {
        pending.codes[index]->given_up = failure;
        spl_wasm_free(&pending.bodies[index]);
    }
}

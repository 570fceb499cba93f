#include "lprefix.h"

#include "code.h"

#include <stdlib.h>

#include "engine.h"

spl_code *spl_codes;

static size_t live_modules;

spl_code *spl_code_create(Proto *proto) {
    static uint32_t last_id;
    spl_code *code = malloc(sizeof *code);
    if (code != NULL) {
        *code = (spl_code){.next = spl_codes, .proto = proto, .id = ++last_id};
        if (spl_codes != NULL) {
            spl_codes->previous = code;
        }
        spl_codes = code;
    }
    return code;
}

void spl_code_free(spl_code *code) {
    if (code->module != NULL) {
        spl_engine_remove(code->proto->compiled);
        if (--code->module->live_functions == 0) {
            spl_module_abandon(code->module);
        }
    }
    *(code->previous != NULL ? &code->previous->next : &spl_codes) = code->next;
    if (code->next != NULL) {
        code->next->previous = code->previous;
    }
    free(code->wasm_offsets);
    free(code);
}

size_t spl_live_modules(void) {
    return live_modules;
}

spl_code_module *spl_module_create(void) {
    static uint32_t last_id;
    spl_code_module *module = malloc(sizeof *module);
    if (module != NULL) {
        *module = (spl_code_module){.id = ++last_id};
        live_modules++;
    }
    return module;
}

void spl_module_abandon(spl_code_module *module) {
    live_modules--;
    free(module);
}

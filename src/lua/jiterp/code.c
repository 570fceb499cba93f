#include "lprefix.h"

#include "code.h"

#include <stdlib.h>

#include "engine.h"

spl_code *spl_warm_codes;
spl_code *spl_settled_codes;

static size_t live_modules;

static void add_to(spl_code **list, spl_code *code) {
    code->next = *list;
    code->link = list;
    if (code->next != NULL) {
        code->next->link = &code->next;
    }
    *list = code;
}

static void take_off_list(spl_code *code) {
    *code->link = code->next;
    if (code->next != NULL) {
        code->next->link = code->link;
    }
}

spl_code *spl_code_create(lua_State *L, Proto *proto) {
    static uint32_t last_id;
    spl_code *code = malloc(sizeof *code);
    if (code != NULL) {
        *code = (spl_code){.proto = proto, .lua = G(L), .id = ++last_id};
        add_to(&spl_warm_codes, code);
    }
    return code;
}

void spl_code_settle(spl_code *code) {
    take_off_list(code);
    add_to(&spl_settled_codes, code);
}

void spl_code_free(spl_code *code) {
    if (code->module != NULL) {
        spl_engine_remove(code->proto->compiled);
        if (--code->module->live_functions == 0) {
            spl_module_abandon(code->module);
        }
    }
    take_off_list(code);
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

#include "lprefix.h"

#include "code.h"

#include <stdlib.h>

#include "engine.h"

spl_code *spl_warm_codes;
spl_code *spl_settled_codes;

static size_t live_modules;
static uint32_t created_modules;
static uint32_t last_code_id;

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

spl_code *spl_code_create(lua_State *L, Proto *proto, bool is_observed) {
    spl_code *code = malloc(sizeof *code);
    if (code == NULL) {
        return NULL;
    }
    *code = (spl_code){.references = 1, .id = ++last_code_id, .proto = proto, .lua = G(L)};
    if (is_observed) {
        code->observations = calloc((size_t)proto->sizecode, sizeof code->observations[0]);
    }
    add_to(&spl_warm_codes, code);
    proto->tiering = code;
    return code;
}

void spl_code_settle(spl_code *code) {
    take_off_list(code);
    add_to(&spl_settled_codes, code);
}

void spl_code_forget_function(spl_code *code) {
    take_off_list(code);
    while (code->version != NULL) {
        spl_version *version = code->version;
        code->version = version->older;
        spl_version_free(version);
    }
    for (int pc = 0; code->observations != NULL && pc < code->proto->sizecode; pc++) {
        spl_forget_callees(&code->observations[pc]);
    }
    free(code->guide);
    code->guide = NULL;
    free(code->observations);
    code->observations = NULL;
    code->proto = NULL;
    spl_code_release(code);
}

spl_code *spl_code_retain(spl_code *code) {
    if (code != NULL) {
        code->references++;
    }
    return code;
}

void spl_code_release(spl_code *code) {
    if (code != NULL && --code->references == 0) {
        free(code);
    }
}

spl_version *spl_version_create(const spl_code *code, const char *trigger) {
    spl_version *version = malloc(sizeof *version);
    if (version != NULL) {
        *version = (spl_version){.trigger = trigger,
                                 .id = code->version == NULL ? code->id : ++last_code_id};
    }
    return version;
}

void spl_version_free(spl_version *version) {
    if (version->module != NULL) {
        spl_engine_remove(version->entry);
        if (--version->module->live_functions == 0) {
            spl_module_abandon(version->module);
        }
    }
    for (size_t index = 0; index < version->node_count; index++) {
        spl_code_release(version->nodes[index]->code);
        free(version->nodes[index]);
    }
    free(version->sites);
    free(version);
}

size_t spl_live_modules(void) {
    return live_modules;
}

uint32_t spl_created_modules(void) {
    return created_modules;
}

spl_code_module *spl_module_create(void) {
    spl_code_module *module = malloc(sizeof *module);
    if (module != NULL) {
        *module = (spl_code_module){.id = ++created_modules};
        live_modules++;
    }
    return module;
}

void spl_module_abandon(spl_code_module *module) {
    live_modules--;
    free(module);
}

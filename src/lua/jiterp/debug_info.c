/* docs/trace-format.md describes these events. */
#include "lprefix.h"

#include <stdio.h>
#include <string.h>

#include "code.h"
#include "emit.h"
#include "ldebug.h"
#include "samplepoint/event.h"

#define PROVIDER "Samplepoint-Jiterpreter"
#define FIELDS(array) .fields = (array), .field_count = sizeof(array) / sizeof((array)[0])

enum {
    KEYWORD_FUNCTIONS = 1,
    KEYWORD_SITES = 2
};
enum {
    SITES_PER_EVENT = 200,
    MAX_SITE_TEXT = 36,
    MAX_CHUNK = 512
};
/* The root of the inline tree, whose sites are numbered by their bytecode offset. */
enum {
    ROOT_NODE = 0,
    ROOT_SITE_BASE = 0
};

static const sp_field compiled_fields[] = {
    {"CodeId", SP_FIELD_U32},      {"Name", SP_FIELD_TEXT},         {"Chunk", SP_FIELD_TEXT},
    {"DefinedLine", SP_FIELD_U32}, {"Instructions", SP_FIELD_U32},  {"Trigger", SP_FIELD_TEXT},
    {"ModuleId", SP_FIELD_U32},    {"FunctionIndex", SP_FIELD_U32}, {"BodyOffset", SP_FIELD_U32},
    {"BodySize", SP_FIELD_U32},
};

static const sp_field given_up_fields[] = {
    {"CodeId", SP_FIELD_U32},      {"Name", SP_FIELD_TEXT},        {"Chunk", SP_FIELD_TEXT},
    {"DefinedLine", SP_FIELD_U32}, {"Instructions", SP_FIELD_U32}, {"Reason", SP_FIELD_TEXT},
};

static const sp_field sites_fields[] = {
    {"CodeId", SP_FIELD_U32},
    {"Node", SP_FIELD_U32},
    {"SiteBase", SP_FIELD_U32},
    {"Sites", SP_FIELD_TEXT},
};

static const sp_event compiled_event = {
    PROVIDER, "FunctionCompiled", 1, 1, KEYWORD_FUNCTIONS, SP_LEVEL_INFO, FIELDS(compiled_fields)};
static const sp_event given_up_event = {
    PROVIDER, "FunctionGivenUp", 2, 1, KEYWORD_FUNCTIONS, SP_LEVEL_INFO, FIELDS(given_up_fields)};
static const sp_event sites_event = {PROVIDER,         "CodeSites",         3, 1, KEYWORD_SITES,
                                     SP_LEVEL_VERBOSE, FIELDS(sites_fields)};

/* Writes one event from `pc` on, and returns where the next must begin. */
static int write_some_sites(const spl_code *code, int pc) {
    char text[SITES_PER_EVENT * MAX_SITE_TEXT] = "";
    int size = 0;
    int previous_offset = 0;
    int previous_pc = 0;
    int previous_line = 0;
    for (int count = 0; count < SITES_PER_EVENT && pc < code->proto->sizecode; count++) {
        int offset = (int)code->wasm_offsets[pc];
        int line = luaG_getfuncline(code->proto, pc);
        line = line > 0 ? line : 0;
        size += snprintf(text + size, MAX_SITE_TEXT, "%s%d,%d,%d", count > 0 ? " " : "",
                         offset - previous_offset, pc - previous_pc, line - previous_line);
        previous_offset = offset;
        previous_pc = pc;
        previous_line = line;
        pc += spl_width_at(code->proto, pc);
    }
    const sp_value values[] = {
        {.u32 = code->id}, {.u32 = ROOT_NODE}, {.u32 = ROOT_SITE_BASE}, {.text = text}};
    sp_event_write(&sites_event, values);
    return pc;
}

static void write_code(const spl_code *code) {
    bool is_compiled = code->module != NULL;
    spl_identity identity = spl_identify(code->proto);
    size_t chunk_size = strlen(identity.chunk);
    const sp_value values[] = {
        {.u32 = code->id},
        {.text = identity.name},
        {.text = identity.chunk + (chunk_size > MAX_CHUNK ? chunk_size - MAX_CHUNK : 0)},
        {.u32 = (uint32_t)code->proto->linedefined},
        {.u32 = (uint32_t)code->proto->sizecode},
        {.text = is_compiled ? code->trigger : code->given_up},
        {.u32 = is_compiled ? code->module->id : 0},
        {.u32 = code->function_index},
        {.u32 = code->body_offset},
        {.u32 = code->body_size},
    };
    sp_event_write(is_compiled ? &compiled_event : &given_up_event, values);

    if (is_compiled && sp_event_enabled(&sites_event)) {
        for (int pc = 0; pc < code->proto->sizecode;) {
            pc = write_some_sites(code, pc);
        }
    }
}

static void write_existing(void) {
    for (const spl_code *code = spl_settled_codes; code != NULL; code = code->next) {
        if (!spl_code_is_garbage(code)) {
            write_code(code);
        }
    }
}

void spl_report_code(const spl_code *code) {
    static sp_event_source source = {.write_existing = write_existing};
    sp_event_source_register(&source);
    write_code(code);
}

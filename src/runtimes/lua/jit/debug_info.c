/* docs/formats.md describes these events. */
#include "lprefix.h"

#include <stdio.h>
#include <string.h>

#include "jit/base/code.h"
#include "jit/base/decode.h"
#include "jit/base/intrinsics.h"
#include "ldebug.h"
#include "jit/pgo/events.h"
#include "jit/base/provider.h"

enum {
    SITES_PER_EVENT = 200,
    MAX_SITE_TEXT = 36
};

#define FUNCTION_FIELDS                                                          \
    {"CodeId", SP_FIELD_U32}, {"Name", SP_FIELD_TEXT}, {"Chunk", SP_FIELD_TEXT}, \
        {"DefinedLine", SP_FIELD_U32}, {                                         \
        "Instructions", SP_FIELD_U32                                             \
    }

/* Last, where older readers ignore it. */
#define COLUMN_FIELD \
    { "DefinedColumn", SP_FIELD_U32 }

enum {
    FUNCTION_FIELD_COUNT = 5,
    MOST_FIELDS = 12
};

static const sp_field compiled_fields[] = {
    FUNCTION_FIELDS,
    {"Trigger", SP_FIELD_TEXT},
    {"ModuleId", SP_FIELD_U32},
    {"FunctionIndex", SP_FIELD_U32},
    {"BodyOffset", SP_FIELD_U32},
    {"BodySize", SP_FIELD_U32},
    {"Schema", SP_FIELD_TEXT},
    COLUMN_FIELD,
};

static const sp_field given_up_fields[] = {
    FUNCTION_FIELDS, {"Reason", SP_FIELD_TEXT}, COLUMN_FIELD};

static const sp_field inlined_fields[] = {
    FUNCTION_FIELDS,
    {"Node", SP_FIELD_U32},
    {"Parent", SP_FIELD_U32},
    {"CallOffset", SP_FIELD_U32},
    {"CallLine", SP_FIELD_U32},
    {"IsTailCall", SP_FIELD_U32},
    {"Schema", SP_FIELD_TEXT},
    COLUMN_FIELD,
};

static const sp_field sites_fields[] = {
    {"CodeId", SP_FIELD_U32},
    {"Node", SP_FIELD_U32},
    {"SiteBase", SP_FIELD_U32},
    {"Sites", SP_FIELD_TEXT},
};

static const sp_field intrinsic_fields[] = {
    {"CodeId", SP_FIELD_U32}, {"WasmOffset", SP_FIELD_U32}, {"Name", SP_FIELD_TEXT}};

static const sp_field guard_fields[] = {
    {"CodeId", SP_FIELD_U32}, {"Node", SP_FIELD_U32},   {"BytecodeOffset", SP_FIELD_U32},
    {"Line", SP_FIELD_U32},   {"Guard", SP_FIELD_TEXT}, {"Count", SP_FIELD_U32},
};

static const sp_event compiled_event =
    SPL_EVENT("FunctionCompiled", 1, 3, KEYWORD_FUNCTIONS, SP_LEVEL_INFO, compiled_fields);
static const sp_event given_up_event =
    SPL_EVENT("FunctionGivenUp", 2, 2, KEYWORD_FUNCTIONS, SP_LEVEL_INFO, given_up_fields);
static const sp_event sites_event =
    SPL_EVENT("CodeSites", 3, 1, KEYWORD_SITES, SP_LEVEL_VERBOSE, sites_fields);
static const sp_event inlined_event =
    SPL_EVENT("FunctionInlined", 4, 3, KEYWORD_FUNCTIONS, SP_LEVEL_INFO, inlined_fields);
static const sp_event guard_event =
    SPL_EVENT("GuardFailed", 5, 1, KEYWORD_FUNCTIONS, SP_LEVEL_INFO, guard_fields);
static const sp_event intrinsic_event =
    SPL_EVENT("IntrinsicSite", 9, 1, KEYWORD_SITES, SP_LEVEL_VERBOSE, intrinsic_fields);

/* ---- Places in the inline tree, whose root is the null node ---- */

typedef struct place {
    uint32_t node;
    int offset;
    int line;
} place;

static uint32_t number_of(const spl_node *node) {
    return node != NULL ? node->number : 0;
}

/* An inlinee may have been collected since, after which its code never runs. */
static bool is_alive(const spl_node *node) {
    return node == NULL || (!spl_code_is_garbage(node->code) && is_alive(node->parent));
}

static place place_of(const spl_code *code, const spl_node *node, const Instruction *position) {
    const Proto *proto = node != NULL ? node->proto : code->proto;
    int offset = pcRel(position, proto);
    int line = luaG_getfuncline(proto, offset);
    return (place){number_of(node), offset, line > 0 ? line : 0};
}

/* ---- Functions ---- */

static void write_function(const sp_event *event, uint32_t id, const Proto *proto,
                           const sp_value *more_values) {
    spl_identity identity = spl_identify(proto);
    sp_value values[MOST_FIELDS] = {
        {.u32 = id},
        {.text = identity.name},
        {.text = spl_end_of_chunk(identity.chunk)},
        {.u32 = (uint32_t)proto->linedefined},
        {.u32 = (uint32_t)proto->sizecode},
    };
    size_t last = event->field_count - 1;
    memcpy(values + FUNCTION_FIELD_COUNT, more_values,
           (last - FUNCTION_FIELD_COUNT) * sizeof(sp_value));
    values[last].u32 = identity.column;
    sp_event_write(event, values);
}

static void write_inlinee(const spl_code *code, const spl_version *version, const spl_node *node) {
    place call = place_of(code, node->parent, node->call);
    spl_schema schema = spl_schema_of(node->proto);
    const sp_value values[] = {
        {.u32 = node->number},        {.u32 = call.node},          {.u32 = (uint32_t)call.offset},
        {.u32 = (uint32_t)call.line}, {.u32 = node->is_tail_call}, {.text = schema.digits},
    };
    spl_write_flow_graph(node->proto, &schema);
    write_function(&inlined_event, version->id, node->proto, values);
}

/* ---- Sites ---- */

static bool begins_instruction_of(const spl_site *site, const spl_node *node) {
    return site->node == node && (site->kind == SITE_INSTRUCTION || site->kind == SITE_UNSEEN);
}

/* Writes one event from `site` on, and returns where the next must begin. */
static const spl_site *write_some_sites(const spl_code *code, const spl_version *version,
                                        const spl_node *node, const spl_site *site) {
    char text[SITES_PER_EVENT * MAX_SITE_TEXT] = "";
    int size = 0;
    int count = 0;
    const int base = spl_site_base(node);
    place previous = {.offset = -base};
    int previous_wasm_offset = 0;
    for (; count < SITES_PER_EVENT && site < version->sites + version->site_count; site++) {
        if (begins_instruction_of(site, node)) {
            place here = place_of(code, node, site->position);
            size += snprintf(text + size, MAX_SITE_TEXT, "%s%d,%d,%d", count++ > 0 ? " " : "",
                             (int)site->wasm_offset - previous_wasm_offset,
                             here.offset - previous.offset, here.line - previous.line);
            previous = here;
            previous_wasm_offset = (int)site->wasm_offset;
        }
    }
    const sp_value values[] = {
        {.u32 = version->id}, {.u32 = number_of(node)}, {.u32 = (uint32_t)base}, {.text = text}};
    if (count > 0) {
        sp_event_write(&sites_event, values);
    }
    return site;
}

static void write_sites(const spl_code *code, const spl_version *version, const spl_node *node) {
    const spl_site *site = version->sites;
    while (sp_event_enabled(&sites_event) && site < version->sites + version->site_count) {
        site = write_some_sites(code, version, node, site);
    }
}

static void write_intrinsics(const spl_version *version) {
    for (const spl_site *site = version->sites; site < version->sites + version->site_count;
         site++) {
        if (site->kind == SITE_INTRINSIC) {
            const char *name = spl_name_of_stock(spl_intrinsic_functions[site->intrinsic]);
            const sp_value values[] = {
                {.u32 = version->id}, {.u32 = site->wasm_offset}, {.text = name}};
            sp_event_write(&intrinsic_event, values);
        }
    }
}

/* ---- Guards ---- */

static const char *guard_at(const spl_site *site) {
    OpCode opcode = GET_OPCODE(site->instruction);
    if (site->kind == SITE_UNSEEN) {
        return "new path";
    }
    if (site->kind == SITE_LOOP_ENTRY) {
        return "loop entry";
    }
    if (spl_is_access(opcode)) {
        return "table access";
    }
    if (opcode == OP_CALL || opcode == OP_TAILCALL || opcode == OP_TFORCALL) {
        return "call";
    }
    return "types";
}

/* One instruction may have several sites, such as an iterator's first call and its later ones. */
static uint32_t misses_like(const spl_version *version, const spl_site *site) {
    uint32_t misses = 0;
    for (size_t index = 0; index < version->site_count; index++) {
        const spl_site *other = &version->sites[index];
        bool is_same_place = other->node == site->node && other->position == site->position;
        if (is_same_place && strcmp(guard_at(other), guard_at(site)) == 0) {
            misses += other->misses;
        }
    }
    return misses;
}

static void write_miss(const spl_version *version, const spl_site *site) {
    const sp_value values[] = {
        {.u32 = version->id},         {.u32 = number_of(site->node)},
        {.u32 = site->missed_offset}, {.u32 = (uint32_t)site->missed_line},
        {.text = guard_at(site)},     {.u32 = misses_like(version, site)},
    };
    sp_event_write(&guard_event, values);
}

/* Only powers of two are written as they are reached. */
static bool is_unwritten(uint32_t count) {
    return (count & (count - 1)) != 0;
}

static bool is_nonzero(uint32_t count) {
    return count != 0;
}

void spl_report_miss(const spl_code *code, spl_site *site) {
    if (site->misses == 1) {
        place here = place_of(code, site->node, site->position);
        site->missed_offset = (uint16_t)here.offset;
        site->missed_line = here.line;
    }
    if (!is_unwritten(site->misses)) {
        write_miss(code->version, site);
    }
}

static void write_misses(const spl_version *version, bool (*is_wanted)(uint32_t count)) {
    for (size_t index = 0; version != NULL && index < version->site_count; index++) {
        if (is_wanted(version->sites[index].misses)) {
            write_miss(version, &version->sites[index]);
        }
    }
}

void spl_report_latest_misses(const spl_code *code) {
    if (sp_event_enabled(&guard_event)) {
        write_misses(code->version, is_unwritten);
    }
}

static void write_latest(void) {
    for (const spl_code *code = spl_settled_codes; code != NULL; code = code->next) {
        spl_report_latest_misses(code);
    }
}

/* ---- Whole functions ---- */

static void write_version(const spl_code *code, const spl_version *version) {
    spl_schema schema = spl_schema_of(code->proto);
    const sp_value values[] = {
        {.text = version->trigger},       {.u32 = version->module->id},
        {.u32 = version->function_index}, {.u32 = version->body_offset},
        {.u32 = version->body_size},      {.text = schema.digits},
    };
    if (version->older == NULL) {
        spl_write_flow_graph(code->proto, &schema);
    }
    write_function(&compiled_event, version->id, code->proto, values);
    write_sites(code, version, NULL);
    write_intrinsics(version);
    for (size_t index = 0; index < version->node_count; index++) {
        if (is_alive(version->nodes[index])) {
            write_inlinee(code, version, version->nodes[index]);
            write_sites(code, version, version->nodes[index]);
        }
    }
}

static void write_given_up(const spl_code *code) {
    write_function(&given_up_event, code->id, code->proto, &(sp_value){.text = code->given_up});
}

static void write_history(const spl_code *code, const spl_version *version) {
    if (version != NULL) {
        write_history(code, version->older);
        write_version(code, version);
        write_misses(version, is_nonzero);
    }
}

static void write_existing(void) {
    for (const spl_code *code = spl_settled_codes; code != NULL; code = code->next) {
        if (!spl_code_is_garbage(code)) {
            write_history(code, code->version);
            if (code->given_up != NULL) {
                write_given_up(code);
            }
        }
    }
}

void spl_report_code(const spl_code *code) {
    if (code->given_up == NULL && code->version_count == 1) {
        sp_compiled(); /* once, however often the function is compiled again */
    }
    static sp_event_source source = {
        .write_existing = write_existing,
        .write_latest = write_latest,
    };
    sp_event_source_register(&source);

    write_misses(code->given_up != NULL ? code->version : code->version->older, is_unwritten);
    if (code->given_up != NULL) {
        write_given_up(code);
    } else {
        write_version(code, code->version);
    }
}

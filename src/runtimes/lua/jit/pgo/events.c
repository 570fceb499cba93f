#include "lprefix.h"

#include "events.h"

#include <stdio.h>

#include "jit/base/provider.h"

#define BLOCKS_PER_EVENT 150
#define MAX_BLOCK_TEXT sizeof " 4294967295,4294967295,1,-2147483648"

static const sp_field graph_fields[] = {
    {"Schema", SP_FIELD_TEXT},
    {"FirstBlock", SP_FIELD_U32},
    {"Blocks", SP_FIELD_TEXT},
};

static const sp_field instrumented_fields[] = {
    {"FunctionId", SP_FIELD_U32},    {"Name", SP_FIELD_TEXT},        {"Chunk", SP_FIELD_TEXT},
    {"DefinedLine", SP_FIELD_U32},   {"Instructions", SP_FIELD_U32}, {"Schema", SP_FIELD_TEXT},
    {"DefinedColumn", SP_FIELD_U32},
};

static const sp_field burst_fields[] = {{"Branches", SP_FIELD_U64}, {"Records", SP_FIELD_TEXT}};

static const sp_event graph_event =
    SPL_EVENT("FlowGraph", 6, 1, KEYWORD_SITES | KEYWORD_BRANCHES, SP_LEVEL_VERBOSE, graph_fields);
static const sp_event instrumented_event =
    SPL_EVENT("FunctionWatched", 7, 2, KEYWORD_BRANCHES, SP_LEVEL_VERBOSE, instrumented_fields);
static const sp_event burst_event =
    SPL_EVENT("BranchBurst", 8, 1, KEYWORD_BRANCHES, SP_LEVEL_VERBOSE, burst_fields);

static void write_blocks(const spl_schema *schema, const spl_blocks *blocks) {
    for (uint32_t first = 0; first < blocks->count; first += BLOCKS_PER_EVENT) {
        char text[BLOCKS_PER_EVENT * MAX_BLOCK_TEXT];
        int size = 0;
        for (uint32_t index = first; index < first + BLOCKS_PER_EVENT && index < blocks->count;
             index++) {
            const spl_block *block = &blocks->all[index];
            uint32_t end = index + 1 < blocks->count ? block[1].offset : blocks->instructions;
            size += snprintf(text + size, MAX_BLOCK_TEXT, "%s%u,%u,%u,%d", size > 0 ? " " : "",
                             end - block->offset, block->jump, block->goes_onward, block->line);
        }
        const sp_value values[] = {{.text = schema->digits}, {.u32 = first}, {.text = text}};
        sp_event_write(&graph_event, values);
    }
}

void spl_write_flow_graph(const Proto *proto, const spl_schema *schema) {
    spl_blocks blocks;
    if (sp_event_enabled(&graph_event) && spl_blocks_build(&blocks, proto)) {
        write_blocks(schema, &blocks);
        spl_blocks_free(&blocks);
    }
}

void spl_write_instrumented(const spl_instrumented *function) {
    if (!sp_event_enabled(&instrumented_event)) {
        return;
    }
    const sp_value values[] = {
        {.u32 = function->id},
        {.text = function->name},
        {.text = spl_end_of_chunk(function->chunk)},
        {.u32 = function->defined_line},
        {.u32 = function->blocks.instructions},
        {.text = function->schema.digits},
        {.u32 = function->defined_column},
    };
    write_blocks(&function->schema, &function->blocks);
    sp_event_write(&instrumented_event, values);
}

void spl_write_branch_burst(uint64_t branches, const char *records) {
    sp_event_write(&burst_event, (const sp_value[]){{.u64 = branches}, {.text = records}});
}

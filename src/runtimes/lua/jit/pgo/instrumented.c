#include "lprefix.h"

#include "instrumented.h"

#include <emscripten.h>
#include <stdlib.h>
#include <string.h>

#include "branch_records.h"
#include "counters.h"
#include "events.h"
#include "samplepoint/private/hash.h"

#define FIELD(type, field) \
    { #type "." #field, offsetof(type, field) }
#define SIZE(type) \
    { #type, sizeof(type) }
#define CONSTANT(name) \
    { #name, name }

/* js/runtimes/lua/pgo/counters.ts reads the counts by this, since the module may have crashed. */
static const spl_layout_entry layout[] = {
    FIELD(spl_instrumented_list, newest),
    FIELD(spl_instrumented_list, left_out_count),
    FIELD(spl_instrumented, older),
    FIELD(spl_instrumented, name),
    FIELD(spl_instrumented, chunk),
    FIELD(spl_instrumented, defined_line),
    FIELD(spl_instrumented, defined_column),
    FIELD(spl_instrumented, blocks.instructions),
    FIELD(spl_instrumented, blocks.count),
    FIELD(spl_instrumented, blocks.all),
    FIELD(spl_instrumented, probe_count),
    FIELD(spl_instrumented, probes),
    FIELD(spl_instrumented, hints),
    FIELD(spl_instrumented, schema),
    SIZE(spl_block),
    FIELD(spl_block, offset),
    FIELD(spl_block, jump),
    FIELD(spl_block, goes_onward),
    FIELD(spl_block, line),
    FIELD(spl_block, arrivals),
    FIELD(spl_block, jumps),
    SIZE(spl_probe),
    FIELD(spl_probe, offset),
    FIELD(spl_probe, role),
    FIELD(spl_probe, counts),
    FIELD(spl_probe, target_names),
    FIELD(spl_probe, targets),
    CONSTANT(PROBE_CALLEE),
    CONSTANT(SPL_MOST_TARGETS),
    {NULL, 0},
};

/* The function's name and chunk follow it. */
typedef struct entry {
    spl_instrumented function;
    uint64_t key;
    UT_hash_handle hh;
} entry;

int spl_instruments;
spl_instrumented_list spl_all_instrumented = {.layout = layout};

static entry *entries;

/* Before any Lua is loaded. `ways` are SPL_INSTRUMENT_ flags. */
EMSCRIPTEN_KEEPALIVE const spl_instrumented_list *spl_pgo_instrument(int ways, size_t most_bytes) {
    if (ways & SPL_INSTRUMENT_BRANCHES) {
        spl_begin_branch_records();
    }
    spl_instruments = ways;
    spl_all_instrumented.bytes_left = most_bytes;
    return &spl_all_instrumented;
}

static uint64_t key_of(const spl_instrumented *function) {
    uint64_t key = sp_frame_id(function->defined_line, &function->schema, sizeof function->schema);
    key = sp_frame_id(key, &function->defined_column, sizeof function->defined_column);
    key = sp_frame_id(key, function->name, strlen(function->name));
    return sp_frame_id(key, function->chunk, strlen(function->chunk));
}

/* The most that a record can take, so that one check does for all its parts. */
static size_t size_of(const Proto *proto, size_t text_size) {
    size_t each = sizeof(spl_block) + sizeof(uint32_t);
    if (spl_instruments & SPL_INSTRUMENT_COUNTS) {
        each += SPL_MOST_COUNTER_BYTES_PER_INSTRUCTION;
    }
    uint64_t size = sizeof(entry) + text_size + ((uint64_t)proto->sizecode * each);
    return size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

static bool add_parts(spl_instrumented *function, const Proto *proto) {
    if (!spl_blocks_build(&function->blocks, proto)) {
        return false;
    }
    if ((spl_instruments & SPL_INSTRUMENT_COUNTS) && !spl_add_probes(function, proto)) {
        spl_blocks_free(&function->blocks);
        return false;
    }
    return true;
}

static bool add_entry(entry *added, const Proto *proto) {
    HASH_ADD(hh, entries, key, sizeof added->key, added);
    if (!SPI_HASH_WAS_ADDED(added)) {
        return false;
    }
    if (!add_parts(&added->function, proto)) {
        HASH_DELETE(hh, entries, added);
        return false;
    }
    return true;
}

static spl_instrumented *create(const spl_instrumented *description, uint64_t key,
                                const Proto *proto) {
    size_t name_size = strlen(description->name) + 1;
    size_t chunk_size = strlen(description->chunk) + 1;
    size_t size = size_of(proto, name_size + chunk_size);
    entry *added = size <= spl_all_instrumented.bytes_left
                       ? malloc(sizeof *added + name_size + chunk_size)
                       : NULL;
    if (added == NULL) {
        return NULL;
    }
    char *texts = (char *)(added + 1);
    *added = (entry){.function = *description, .key = key};
    added->function.name = memcpy(texts, description->name, name_size);
    added->function.chunk = memcpy(texts + name_size, description->chunk, chunk_size);
    if (!add_entry(added, proto)) {
        free(added);
        return NULL;
    }
    spl_all_instrumented.bytes_left -= size;
    return &added->function;
}

static void add_to_list(spl_instrumented *function) {
    function->older = spl_all_instrumented.newest;
    function->id = function->older != NULL ? function->older->id + 1 : 1;
    spl_all_instrumented.newest = function;
}

SPL_OUT_OF_LINE spl_instrumented *spl_begin_instrumenting(Proto *proto) {
    spl_identity identity = spl_identify(proto);
    spl_instrumented description = {
        .name = identity.name,
        .chunk = identity.chunk,
        .defined_line = (uint32_t)proto->linedefined,
        .defined_column = identity.column,
        .schema = spl_schema_of(proto),
    };
    uint64_t key = key_of(&description);
    entry *known = NULL;
    HASH_FIND(hh, entries, &key, sizeof key, known);
    if (known != NULL) {
        proto->instrumented = &known->function;
        return proto->instrumented;
    }

    proto->instrumented = create(&description, key, proto);
    if (proto->instrumented == NULL) {
        proto->is_left_out = true;
        spl_all_instrumented.left_out_count++;
        return NULL;
    }
    add_to_list(proto->instrumented);
    if (spl_instruments & SPL_INSTRUMENT_BRANCHES) {
        spl_write_instrumented(proto->instrumented);
    }
    return proto->instrumented;
}

SPL_OUT_OF_LINE void spl_note_branch(Proto *proto, const Instruction *position, bool has_jumped) {
    const spl_instrumented *function = spl_instruments != 0 ? spl_instrument(proto) : NULL;
    int pc = (int)(position - 1 - proto->code);
    if (function == NULL) {
        return;
    }
    if (spl_instruments & SPL_INSTRUMENT_BRANCHES) {
        spl_record_branch(spl_branch_record(-(int32_t)function->id, pc, has_jumped));
    }
    if (spl_instruments & SPL_INSTRUMENT_COUNTS) {
        spl_block_at(&function->blocks, pc)->jumps += has_jumped;
    } else {
        proto->record_base =
            spl_branch_record(-(int32_t)function->id, 0, false) - spl_place_of(proto->code + 1);
    }
}

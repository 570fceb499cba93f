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
    FIELD(spl_watch_list, newest),
    FIELD(spl_watch_list, left_out_count),
    FIELD(spl_watched, older),
    FIELD(spl_watched, name),
    FIELD(spl_watched, chunk),
    FIELD(spl_watched, defined_line),
    FIELD(spl_watched, defined_column),
    FIELD(spl_watched, blocks.instructions),
    FIELD(spl_watched, blocks.count),
    FIELD(spl_watched, blocks.all),
    FIELD(spl_watched, probe_count),
    FIELD(spl_watched, probes),
    FIELD(spl_watched, hints),
    FIELD(spl_watched, schema),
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
    spl_watched function;
    uint64_t key;
    UT_hash_handle hh;
} entry;

int spl_watching;
spl_watch_list spl_all_watched = {.layout = layout};

static entry *entries;

/* Before any Lua is loaded. `ways` are SPL_WATCH_ flags. */
EMSCRIPTEN_KEEPALIVE const spl_watch_list *spl_pgo_watch(int ways, size_t most_bytes) {
    if (ways & SPL_WATCH_BRANCHES) {
        spl_begin_branch_records();
    }
    spl_watching = ways;
    spl_all_watched.bytes_left = most_bytes;
    return &spl_all_watched;
}

static uint64_t key_of(const spl_watched *function) {
    uint64_t key = sp_frame_id(function->defined_line, &function->schema, sizeof function->schema);
    key = sp_frame_id(key, &function->defined_column, sizeof function->defined_column);
    key = sp_frame_id(key, function->name, strlen(function->name));
    return sp_frame_id(key, function->chunk, strlen(function->chunk));
}

/* The most that a record can take, so that one check does for all its parts. */
static size_t size_of(const Proto *proto, size_t text_size) {
    size_t each = sizeof(spl_block) + sizeof(uint32_t);
    if (spl_watching & SPL_WATCH_COUNTS) {
        each += SPL_MOST_COUNTER_BYTES_PER_INSTRUCTION;
    }
    uint64_t size = sizeof(entry) + text_size + ((uint64_t)proto->sizecode * each);
    return size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

static bool add_parts(spl_watched *function, const Proto *proto) {
    if (!spl_blocks_build(&function->blocks, proto)) {
        return false;
    }
    if ((spl_watching & SPL_WATCH_COUNTS) && !spl_add_probes(function, proto)) {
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

static spl_watched *create(const spl_watched *description, uint64_t key, const Proto *proto) {
    size_t name_size = strlen(description->name) + 1;
    size_t chunk_size = strlen(description->chunk) + 1;
    size_t size = size_of(proto, name_size + chunk_size);
    entry *added =
        size <= spl_all_watched.bytes_left ? malloc(sizeof *added + name_size + chunk_size) : NULL;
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
    spl_all_watched.bytes_left -= size;
    return &added->function;
}

static void add_to_list(spl_watched *function) {
    function->older = spl_all_watched.newest;
    function->id = function->older != NULL ? function->older->id + 1 : 1;
    spl_all_watched.newest = function;
}

SPL_OUT_OF_LINE spl_watched *spl_begin_watching(Proto *proto) {
    spl_identity identity = spl_identify(proto);
    spl_watched description = {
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
        proto->watched = &known->function;
        return proto->watched;
    }

    proto->watched = create(&description, key, proto);
    if (proto->watched == NULL) {
        proto->is_left_out = true;
        spl_all_watched.left_out_count++;
        return NULL;
    }
    add_to_list(proto->watched);
    if (spl_watching & SPL_WATCH_BRANCHES) {
        spl_write_watched(proto->watched);
    }
    return proto->watched;
}

SPL_OUT_OF_LINE void spl_note_branch(Proto *proto, const Instruction *position, bool has_jumped) {
    const spl_watched *function = spl_watching != 0 ? spl_watch(proto) : NULL;
    int pc = (int)(position - 1 - proto->code);
    if (function == NULL) {
        return;
    }
    if (spl_watching & SPL_WATCH_BRANCHES) {
        spl_record_branch(spl_branch_record(-(int32_t)function->id, pc, has_jumped));
    }
    if (spl_watching & SPL_WATCH_COUNTS) {
        spl_block_at(&function->blocks, pc)->jumps += has_jumped;
    } else {
        proto->record_base =
            spl_branch_record(-(int32_t)function->id, 0, false) - spl_place_of(proto->code + 1);
    }
}

#include "lprefix.h"

#include "instrumented.h"

#include <emscripten.h>
#include <stdlib.h>
#include <string.h>

#include "branch_records.h"
#include "counters.h"
#include "events.h"

#define BUCKET_COUNT 4096

int spl_watching;
spl_watch_list spl_all_watched;

static spl_watched **buckets;

/* Before any Lua is loaded. `ways` are SPL_WATCH_ flags. Returns null when out of memory. */
EMSCRIPTEN_KEEPALIVE const spl_watch_list *spl_pgo_watch(int ways, size_t most_bytes) {
    buckets = calloc(BUCKET_COUNT, sizeof(spl_watched *));
    if (buckets == NULL) {
        return NULL;
    }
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

static spl_watched *find(uint64_t key) {
    spl_watched *function = buckets[key % BUCKET_COUNT];
    while (function != NULL && function->key != key) {
        function = function->next_in_bucket;
    }
    return function;
}

/* The most that a record can take, so that one check does for all its parts. */
static size_t size_of(const Proto *proto, size_t text_size) {
    size_t each = sizeof(spl_block) + sizeof(uint32_t);
    if (spl_watching & SPL_WATCH_COUNTS) {
        each += SPL_MOST_COUNTER_BYTES_PER_INSTRUCTION;
    }
    uint64_t size = sizeof(spl_watched) + text_size + ((uint64_t)proto->sizecode * each);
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

static spl_watched *create(const spl_watched *description, const Proto *proto) {
    size_t name_size = strlen(description->name) + 1;
    size_t chunk_size = strlen(description->chunk) + 1;
    size_t size = size_of(proto, name_size + chunk_size);
    spl_watched *function = size <= spl_all_watched.bytes_left
                                ? malloc(sizeof *function + name_size + chunk_size)
                                : NULL;
    if (function == NULL) {
        return NULL;
    }
    char *texts = (char *)(function + 1);
    *function = *description;
    function->name = memcpy(texts, description->name, name_size);
    function->chunk = memcpy(texts + name_size, description->chunk, chunk_size);
    if (!add_parts(function, proto)) {
        free(function);
        return NULL;
    }
    spl_all_watched.bytes_left -= size;
    return function;
}

static void add_to_list(spl_watched *function) {
    function->older = spl_all_watched.newest;
    function->id = function->older != NULL ? function->older->id + 1 : 1;
    function->next_in_bucket = buckets[function->key % BUCKET_COUNT];
    buckets[function->key % BUCKET_COUNT] = function;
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
    description.key = key_of(&description);
    proto->watched = find(description.key);
    if (proto->watched != NULL) {
        return proto->watched;
    }

    proto->watched = create(&description, proto);
    if (proto->watched == NULL) {
        proto->is_unwatchable = true;
        spl_all_watched.unwatched_count++;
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

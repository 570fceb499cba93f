/* 64-bit FNV-1a of a chunk's text. js/trace/model/source-hash.ts computes the same from a file. */
#include "samplepoint/runtime.h"

#define OFFSET_BASIS 0xCBF29CE484222325U
#define PRIME 0x100000001B3U

static const uint8_t bom[] = {0xEF, 0xBB, 0xBF};

/* A stage below these is the number of bytes read, all of which could be the start of a BOM. */
enum {
    AT_FIRST_LINE = sizeof bom,
    IN_COMMENT,
    IN_TEXT
};

/* The basis is kept out of the stored hash, so that a zeroed hasher is ready. */
static void mix(sp_source_hasher *hasher, uint8_t byte) {
    hasher->hash = ((hasher->hash ^ OFFSET_BASIS ^ byte) * PRIME) ^ OFFSET_BASIS;
}

/* What began like a BOM has turned out to be text. */
static void give_up_on_bom(sp_source_hasher *hasher) {
    for (size_t index = 0; index < sizeof bom && index < hasher->stage; index++) {
        mix(hasher, bom[index]);
    }
    hasher->stage = hasher->stage == 0 ? AT_FIRST_LINE : IN_TEXT;
}

/* Moves through the BOM and the comment. Returns whether `byte` is part of them. */
static bool skip_preamble(sp_source_hasher *hasher, uint8_t byte) {
    if (hasher->stage < AT_FIRST_LINE) {
        if (byte == bom[hasher->stage]) {
            hasher->stage++;
            return true;
        }
        give_up_on_bom(hasher);
    }
    bool is_comment = (hasher->stage == AT_FIRST_LINE && byte == '#') ||
                      (hasher->stage == IN_COMMENT && byte != '\n' && byte != '\r');
    hasher->stage = is_comment ? IN_COMMENT : IN_TEXT;
    return is_comment;
}

/* Nearly all of a text goes through here. Returns the next carriage return, or else `end`. */
static const uint8_t *mix_until_return(sp_source_hasher *hasher, const uint8_t *next,
                                       const uint8_t *end) {
    uint64_t hash = hasher->hash ^ OFFSET_BASIS;
    for (; next < end && *next != '\r'; next++) {
        hash = (hash ^ *next) * PRIME;
    }
    hasher->hash = hash ^ OFFSET_BASIS;
    return next;
}

void sp_source_hasher_add(sp_source_hasher *hasher, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    for (const uint8_t *end = next + size; next < end;) {
        uint8_t byte = *next++;
        if (hasher->stage != IN_TEXT && skip_preamble(hasher, byte)) {
            continue;
        }
        if (byte != '\n' || !hasher->follows_return) {
            mix(hasher, byte == '\r' ? '\n' : byte);
        }
        hasher->follows_return = byte == '\r';
        if (!hasher->follows_return) {
            next = mix_until_return(hasher, next, end);
        }
    }
}

uint64_t sp_source_hash(const sp_source_hasher *hasher) {
    sp_source_hasher state = *hasher;
    if (state.stage < AT_FIRST_LINE) {
        give_up_on_bom(&state);
    }
    uint64_t hash = state.hash ^ OFFSET_BASIS;
    return hash != 0 ? hash : 1;
}

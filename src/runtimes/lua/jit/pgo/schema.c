/* Stored PGO profiles depend on every detail of this hash; see docs/formats.md. */
#include "lprefix.h"

#include "schema.h"

#include <string.h>

#include "lstate.h"

#define FNV_OFFSET_BASIS 0xCBF29CE484222325U
#define FNV_PRIME 0x100000001B3U

/* FNV-1a, a word at a time. The shift lets a word's high bits reach the hash's low ones. */
static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * FNV_PRIME;
    return hash ^ (hash >> 32);
}

static uint64_t mix_constant(uint64_t hash, const TValue *constant) {
    hash = mix(hash, ttypetag(constant));
    if (ttisnumber(constant)) {
        uint64_t bits = 0;
        memcpy(&bits, &constant->value_, sizeof bits);
        return mix(hash, bits);
    }
    for (size_t index = 0; ttisstring(constant) && index < tsslen(tsvalue(constant)); index++) {
        hash = mix(hash, (uint8_t)getstr(tsvalue(constant))[index]);
    }
    return hash;
}

spl_schema spl_schema_of(const Proto *proto) {
    uint64_t hash = mix(FNV_OFFSET_BASIS, proto->numparams);
    for (int pc = 0; pc < proto->sizecode; pc++) {
        hash = mix(hash, proto->code[pc]);
    }
    for (int index = 0; index < proto->sizek; index++) {
        hash = mix_constant(hash, &proto->k[index]);
    }

    spl_schema schema = {""};
    for (size_t digit = sizeof schema.digits - 1; digit > 0; digit--, hash >>= 4) {
        schema.digits[digit - 1] = "0123456789abcdef"[hash & 0xF];
    }
    return schema;
}

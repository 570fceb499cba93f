/* Sets of Lua types, as fine as the tags are. A set of one is what code can be specialised on. */
#ifndef SPL_TYPES_H
#define SPL_TYPES_H

#include <stdbool.h>

#include "lobject.h"

typedef uint16_t spl_types;

enum {
    TYPE_NIL = 1 << 0,
    TYPE_FALSE = 1 << 1,
    TYPE_TRUE = 1 << 2,
    TYPE_INTEGER = 1 << 3,
    TYPE_FLOAT = 1 << 4,
    TYPE_SHORT_STRING = 1 << 5,
    TYPE_LONG_STRING = 1 << 6,
    TYPE_TABLE = 1 << 7,
    TYPE_LUA_FUNCTION = 1 << 8,
    TYPE_BUILTIN = 1 << 9, /* a C function with no upvalues */
    TYPE_C_CLOSURE = 1 << 10,
    TYPE_USERDATA = 1 << 11,
    TYPE_THREAD = 1 << 12,
    TYPE_POINTER = 1 << 13,

    TYPES_ANY = (1 << 14) - 1,
    TYPES_FALSY = TYPE_NIL | TYPE_FALSE,
    TYPES_TAG_ONLY = TYPES_FALSY | TYPE_TRUE,
    TYPES_NUMBER = TYPE_INTEGER | TYPE_FLOAT,
    TYPES_STRING = TYPE_SHORT_STRING | TYPE_LONG_STRING,
    TYPES_UNCOLLECTED = TYPES_TAG_ONLY | TYPES_NUMBER | TYPE_BUILTIN | TYPE_POINTER
};

static inline bool spl_is_single(spl_types types) {
    return types != 0 && (types & (types - 1)) == 0;
}

/* Whether there is some type in `types`, and none that is not `allowed`. */
static inline bool spl_is_within(spl_types types, spl_types allowed) {
    return types != 0 && (types & ~allowed) == 0;
}

spl_types spl_type_of(const TValue *value);
int spl_tag_of(spl_types single);

#endif

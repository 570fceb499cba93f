/* Lua's patterns, compiled into a row of items that each know which bytes can come next. */
#ifndef SPL_SPEED_PATTERNS_H
#define SPL_SPEED_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hooks/searching.h"

/* Too few to have "too many captures" or to be "too complex". Lua matches a longer one itself. */
#define SPL_MOST_ITEMS 32
#define SPL_LONGEST_PATTERN 128

typedef struct spl_byte_set {
    uint32_t words[8];
} spl_byte_set;

typedef enum spl_item_kind {
    /* Bytes of a set. A `+` is ITEM_ONE and then ITEM_LONGEST. */
    ITEM_ONE,
    ITEM_OPTIONAL,
    ITEM_LONGEST,
    ITEM_SHORTEST,

    ITEM_OPEN,
    ITEM_CLOSE,
    ITEM_POSITION,
    ITEM_BACK_REFERENCE,

    ITEM_BALANCED,
    ITEM_FRONTIER,
    ITEM_SUBJECT_END,
    ITEM_MATCHED
} spl_item_kind;

typedef struct spl_item {
    uint8_t kind;
    uint8_t capture;
    uint8_t closer;      /* of ITEM_BALANCED */
    bool may_backtrack;  /* if not, taking all that it can is the only way that could match */
    spl_byte_set bytes;  /* that it takes */
    spl_byte_set starts; /* where it and those after it could match. The subject's end is a 0. */
} spl_item;

#define SPL_SEVERAL_BYTES (-1)

typedef struct spl_pattern {
    uint8_t size;
    uint8_t capture_count;
    bool is_compiled; /* if not, it is malformed or has too many items */
    int only_start;   /* the byte that every match begins with, or SPL_SEVERAL_BYTES */
    char text[SPL_LONGEST_PATTERN];
    spl_item items[];
} spl_pattern;

/* `text` has no `^` for an anchor. The result is from malloc, or null when out of memory. */
spl_pattern *spl_compile_pattern(const char *text, size_t size);

static inline bool spl_set_has(const spl_byte_set *set, char byte) {
    return set->words[(uint8_t)byte / 32] >> (uint8_t)byte % 32 & 1;
}

/* ---- The two halves of spl_find_match, in searching.c ---- */

#define SPL_POSITION_CAPTURE (-2) /* as lstrlib.c has it */

/* Null unless it has been compiled, and is still kept. */
const spl_pattern *spl_kept_pattern(const char *text, size_t size);

spl_search_outcome spl_search_with(spl_search *search, const spl_pattern *pattern,
                                   bool is_anchored);

#endif

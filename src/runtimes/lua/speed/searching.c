/*
 * Searches with compiled patterns, which are kept by where their text is.
 *
 * It tries the same ways in the same order as Lua's matcher, and so finds the same match, but it
 * leaves out those that the next byte rules out. Every item knows its capture, and sets it again
 * whenever it is passed, so backtracking has nothing to undo.
 */
#include "lprefix.h"

#include <stdlib.h>

#include "bytes.h"
#include "patterns.h"

#define KEPT_PATTERNS 512
/* So that two patterns that want one place do not keep compiling each other out of it. */
#define MISSES_BEFORE_REPLACING 8

/* ---- Kept patterns ---- */

static struct kept_pattern {
    spl_pattern *pattern;
    int misses_left;
} kept_patterns[KEPT_PATTERNS];

static struct kept_pattern *place_for(const char *text) {
    return &kept_patterns[(spl_stir((uintptr_t)text) >> 32) % KEPT_PATTERNS];
}

SPL_OUT_OF_LINE static const spl_pattern *keep(const char *text, size_t size) {
    struct kept_pattern *place = place_for(text);
    if (size > SPL_LONGEST_PATTERN || place->misses_left-- > 0) {
        return NULL;
    }
    free(place->pattern);
    *place = (struct kept_pattern){spl_compile_pattern(text, size), MISSES_BEFORE_REPLACING};
    SPL_SPEND_ON(size, SPL_COST_PATTERN_BYTE);
    return place->pattern;
}

/* The text is compared, since another string may have taken the address of one that was freed. */
SPL_INLINED const spl_pattern *spl_kept_pattern(const char *text, size_t size) {
    struct kept_pattern *place = place_for(text);
    const spl_pattern *pattern = place->pattern;
    if (pattern == NULL || pattern->size != size || !spl_are_equal(pattern->text, text, size)) {
        return NULL;
    }
    place->misses_left = MISSES_BEFORE_REPLACING;
    return pattern;
}

/* ---- Matching. Each function returns where the whole match ends, or null. ---- */

static const char *match_from(const spl_search *search, const spl_item *item, const char *at);

static void pay_for_scan(const spl_search *search, const char *from, const char *to) {
    SPL_SPEND_OR_STOP(search->L, SPL_COST_MATCH_ITEM + (int32_t)((size_t)(to - from) / 2));
}

static bool takes(const spl_search *search, const spl_item *item, const char *at) {
    return at < search->end && spl_set_has(&item->bytes, *at);
}

static inline SPL_INLINED const char *try_from(const spl_search *search, const spl_item *item,
                                               const char *at) {
    if (!spl_set_has(&item->starts, *at)) {
        return NULL;
    }
    SPL_SPEND_OR_STOP(search->L, SPL_COST_MATCH_STEP);
    return match_from(search, item, at);
}

static const char *match_longest(const spl_search *search, const spl_item *item, const char *first,
                                 const char *last) {
    const char *end = try_from(search, item + 1, last);
    while (end == NULL && last > first) {
        end = try_from(search, item + 1, --last);
    }
    return end;
}

static const char *match_shortest(const spl_search *search, const spl_item *item, const char *at) {
    const char *first = at;
    const char *end = try_from(search, item + 1, at);
    while (end == NULL && takes(search, item, at)) {
        end = try_from(search, item + 1, ++at);
    }
    pay_for_scan(search, first, at);
    return end;
}

/* These return where the item ends, or null. */

static const char *skip_all(const spl_search *search, const spl_item *item, const char *first) {
    const char *at = first;
    while (takes(search, item, at)) {
        at++;
    }
    pay_for_scan(search, first, at);
    return at;
}

static const char *skip_balanced(const spl_search *search, const spl_item *item,
                                 const char *first) {
    if (!takes(search, item, first)) {
        return NULL;
    }
    size_t depth = 1;
    const char *at = first + 1;
    for (; at < search->end && depth > 0; at++) {
        if ((uint8_t)*at == item->closer) {
            depth--;
        } else if (*at == *first) {
            depth++;
        }
    }
    pay_for_scan(search, first, at);
    return depth == 0 ? at : NULL;
}

static const char *skip_copy(const spl_search *search, const spl_capture *copied, const char *at) {
    bool is_copy =
        search->end - at >= copied->len && spl_memcmp(copied->init, at, (size_t)copied->len) == 0;
    return is_copy ? at + copied->len : NULL;
}

static bool is_frontier(const spl_search *search, const spl_item *item, const char *at) {
    char before = at > search->subject ? at[-1] : '\0';
    return spl_set_has(&item->bytes, *at) && !spl_set_has(&item->bytes, before);
}

SPL_OUT_OF_LINE static const char *match_from(const spl_search *search, const spl_item *item,
                                              const char *at) {
    for (; at != NULL; item++) {
        spl_capture *capture = search->captures + item->capture;
        const char *first = at;
        switch (item->kind) {
        case ITEM_ONE:
            at = takes(search, item, at) ? at + 1 : NULL;
            break;
        case ITEM_OPTIONAL:
        case ITEM_LONGEST:
            at = item->kind == ITEM_LONGEST ? skip_all(search, item, at)
                                            : at + takes(search, item, at);
            if (item->may_backtrack && at > first) {
                return match_longest(search, item, first, at);
            }
            break;
        case ITEM_SHORTEST:
            return match_shortest(search, item, at);
        case ITEM_OPEN:
        case ITEM_POSITION:
            *capture = (spl_capture){at, SPL_POSITION_CAPTURE};
            break;
        case ITEM_CLOSE:
            capture->len = at - capture->init;
            break;
        case ITEM_BACK_REFERENCE:
            at = skip_copy(search, capture, at);
            break;
        case ITEM_BALANCED:
            at = skip_balanced(search, item, at);
            break;
        case ITEM_FRONTIER:
            at = is_frontier(search, item, at) ? at : NULL;
            break;
        case ITEM_SUBJECT_END:
            return at == search->end ? at : NULL;
        default:
            return at;
        }
    }
    return NULL;
}

/* ---- Searching ---- */

/* The next place where a match may begin, or else the subject's end. */
static inline SPL_INLINED const char *next_start(const spl_search *search,
                                                 const spl_pattern *pattern, const char *first) {
    if (pattern->only_start != SPL_SEVERAL_BYTES) {
        const char *found = spl_memchr(first, pattern->only_start, (size_t)(search->end - first));
        return found != NULL ? found : search->end;
    }
    const char *at = first;
    while (at < search->end && !spl_set_has(&pattern->items[0].starts, *at)) {
        at++;
    }
    pay_for_scan(search, first, at);
    return at;
}

SPL_INLINED spl_search_outcome spl_search_with(spl_search *search, const spl_pattern *pattern,
                                               bool is_anchored) {
    const char *start = search->match_start;
    const char *end = try_from(search, pattern->items, start);
    while (end == NULL && !is_anchored && start < search->end) {
        start = next_start(search, pattern, start + 1);
        end = try_from(search, pattern->items, start);
    }
    search->match_start = start;
    search->match_end = end;
    search->capture_count = pattern->capture_count;
    return end != NULL ? SPL_FOUND : SPL_NOT_FOUND;
}

SPL_OUT_OF_LINE spl_search_outcome spl_find_match(spl_search *search, const char *text, size_t size,
                                                  bool is_anchored) {
    const spl_pattern *pattern = spl_kept_pattern(text, size);
    if (pattern == NULL) {
        pattern = keep(text, size);
    }
    if (pattern == NULL || !pattern->is_compiled) {
        return SPL_NOT_SEARCHED;
    }
    return spl_search_with(search, pattern, is_anchored);
}

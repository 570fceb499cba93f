/*
 * Lua's find, match, gmatch and gsub try their pattern at one position after another. These hooks
 * take such a loop straight to its next match: see speed/searching.c.
 */
#ifndef SPL_HOOKS_SEARCHING_H
#define SPL_HOOKS_SEARCHING_H

#include <stdbool.h>
#include <stddef.h>

struct lua_State;

/* With the names that Lua has for its fields. */
typedef struct spl_capture {
    const char *init;
    ptrdiff_t len;
} spl_capture;

typedef struct spl_search {
    struct lua_State *L;
    const char *subject;
    const char *end;
    spl_capture *captures;
    const char *match_start; /* at first, where to search from */
    const char *match_end;
    unsigned char capture_count;
} spl_search;

typedef enum spl_search_outcome {
    SPL_FOUND,
    SPL_NOT_FOUND,
    SPL_NOT_SEARCHED /* Lua's own matcher must try this position */
} spl_search_outcome;

spl_search_outcome spl_find_match(spl_search *search, const char *text, size_t size,
                                  bool is_anchored);

/* Moves `position` to the next match, or leaves the loop if there is none. */
#define SPL_SEARCH(match, position, pattern, is_anchored)                                         \
    const char *const spl_searched_from = (position);                                             \
    spl_search spl_found = {(match)->L, (match)->src_init, (match)->src_end, (match)->capture,    \
                            spl_searched_from};                                                   \
    if (spl_find_match(&spl_found, pattern, (size_t)((match)->p_end - (pattern)), is_anchored) == \
        SPL_NOT_FOUND) {                                                                          \
        break;                                                                                    \
    }                                                                                             \
    (position) = spl_found.match_start;                                                           \
    (match)->level = spl_found.capture_count

/* Where that match ends. */
#define SPL_MATCH(state, position, pattern) \
    (spl_found.match_end != NULL            \
         ? spl_found.match_end              \
         : (SPL_MATCH_MOVES(state, position), match(state, position, pattern)))

/* For gsub, which keeps what the search has passed over. */
#define SPL_KEEP_PASSED(buffer) \
    luaL_addlstring(buffer, spl_searched_from, (size_t)(spl_found.match_start - spl_searched_from))

/* The C library's strpbrk takes longer to set up than a short pattern takes to match. */
static inline bool spl_has_special_byte(const char *pattern) {
    for (; *pattern != '\0'; pattern++) {
        switch (*pattern) {
        case '^':
        case '$':
        case '*':
        case '+':
        case '?':
        case '.':
        case '(':
        case '[':
        case '%':
        case '-':
            return true;
        default:
            break;
        }
    }
    return false;
}

#endif

#include "callspec.h"

#include <stdint.h>
#include <string.h>

typedef enum term_kind {
    TERM_INVALID,
    TERM_ALL,
    TERM_NONE,
    TERM_CHUNK,
    TERM_FUNCTION
} term_kind;

typedef struct term {
    term_kind kind;
    bool excludes;
    spi_text glob;
} term;

static bool take_prefix(spi_text *text, const char *prefix) {
    size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->data, prefix, size) != 0) {
        return false;
    }
    text->data += size;
    text->size -= size;
    return true;
}

static spi_text trim(spi_text text) {
    while (take_prefix(&text, " ")) {
    }
    while (text.size > 0 && text.data[text.size - 1] == ' ') {
        text.size--;
    }
    return text;
}

/* Reads the term at `*rest` and moves past it, to null after the last. */
static term next_term(const char **rest) {
    const char *comma = strchr(*rest, ',');
    spi_text text = trim((spi_text){*rest, comma ? (size_t)(comma - *rest) : strlen(*rest)});
    *rest = comma ? comma + 1 : NULL;

    term result = {.excludes = take_prefix(&text, "-")};
    if (take_prefix(&text, "all")) {
        result.kind = text.size == 0 ? TERM_ALL : TERM_INVALID;
    } else if (take_prefix(&text, "none")) {
        result.kind = text.size == 0 ? TERM_NONE : TERM_INVALID;
    } else if (take_prefix(&text, "C:")) {
        result.kind = text.size > 0 ? TERM_CHUNK : TERM_INVALID;
    } else if (take_prefix(&text, "F:")) {
        result.kind = text.size > 0 ? TERM_FUNCTION : TERM_INVALID;
    }
    result.glob = text;
    return result;
}

static size_t after_character(spi_text text, size_t offset) {
    do {
        offset++;
    } while (offset < text.size && ((uint8_t)text.data[offset] & 0xC0) == 0x80);
    return offset;
}

/* On a mismatch only the latest `*` takes more text, so no glob can take exponential time. */
static bool glob_matches(spi_text glob, spi_text text) {
    size_t in_glob = 0;
    size_t in_text = 0;
    size_t after_star = 0;
    size_t star_end = 0;
    while (in_text < text.size) {
        bool has_more = in_glob < glob.size;
        if (has_more && glob.data[in_glob] == '*') {
            after_star = ++in_glob;
            star_end = in_text;
        } else if (has_more && glob.data[in_glob] == '?') {
            in_glob++;
            in_text = after_character(text, in_text);
        } else if (has_more && glob.data[in_glob] == text.data[in_text]) {
            in_glob++;
            in_text++;
        } else if (after_star > 0) {
            in_glob = after_star;
            in_text = star_end = after_character(text, star_end);
        } else {
            return false;
        }
    }
    while (in_glob < glob.size && glob.data[in_glob] == '*') {
        in_glob++;
    }
    return in_glob == glob.size;
}

bool spi_callspec_is_valid(const char *callspec) {
    if (strlen(callspec) > SPI_MAX_CALLSPEC) {
        return false;
    }
    for (const char *rest = callspec; rest != NULL;) {
        if (next_term(&rest).kind == TERM_INVALID) {
            return false;
        }
    }
    return true;
}

bool spi_callspec_is_all(const char *callspec) {
    return strcmp(callspec, "all") == 0;
}

bool spi_callspec_includes(const char *callspec, spi_text name, spi_text chunk) {
    const char *rest = callspec;
    bool is_included = next_term(&rest).excludes;
    for (rest = callspec; rest != NULL;) {
        term current = next_term(&rest);
        if (current.kind == TERM_NONE) {
            is_included = current.excludes;
        } else if (current.kind == TERM_ALL ||
                   glob_matches(current.glob, current.kind == TERM_CHUNK ? chunk : name)) {
            is_included = !current.excludes;
        }
    }
    return is_included;
}

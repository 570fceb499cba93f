/* The jiterpreter's event provider. docs/formats.md describes its events. */
#ifndef SPL_PROVIDER_H
#define SPL_PROVIDER_H

#include <string.h>

#include "samplepoint/event.h"

#define SPL_EVENT(name, id, version, keyword, level, array)                  \
    {                                                                        \
        "Samplepoint-Jiterpreter", name, id, version, keyword, level, array, \
            sizeof(array) / sizeof((array)[0])                               \
    }

enum {
    KEYWORD_FUNCTIONS = 1,
    KEYWORD_SITES = 2,
    KEYWORD_BRANCHES = 4
};

/* Cut as a frame's is. */
static inline const char *spl_end_of_chunk(const char *chunk) {
    const size_t longest = 512;
    size_t size = strlen(chunk);
    return size > longest ? chunk + size - longest : chunk;
}

#endif

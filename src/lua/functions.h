/* What is known about a Lua function's name. It lives outside Lua's heap, and is never dumped. */
#ifndef SPL_FUNCTIONS_H
#define SPL_FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>

struct LexState;
struct Proto;

/* Both strings end with a zero, and `chunk` is valid until the next call. */
typedef struct spl_identity {
    const char *name;
    size_t name_size; /* a name taken from a string key may hold zeros itself */
    const char *chunk;
} spl_identity;

/* A chunk is about to be parsed or undumped. */
void spl_chunk_loads(void);

/* The parser has opened `lexer->fs`. */
void spl_function_opened(struct LexState *lexer);
void spl_function_freed(struct Proto *proto);

spl_identity spl_identify(const struct Proto *proto);

/* A place, 0 at first, to keep the function's id in. Null when out of memory. */
uint64_t *spl_function_id_cache(struct Proto *proto);

#endif

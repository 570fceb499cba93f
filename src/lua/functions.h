/* What the profiler knows about a Lua function. It lives outside Lua's heap, and is never dumped.
 */
#ifndef SPL_FUNCTIONS_H
#define SPL_FUNCTIONS_H

#include "samplepoint/runtime.h"

struct LexState;
struct Proto;

/* A chunk is about to be parsed or undumped. */
void spl_chunk_loads(void);

/* The parser has opened `lexer->fs`. */
void spl_function_opened(struct LexState *lexer);
void spl_function_freed(struct Proto *proto);

uint64_t spl_function_id(struct Proto *proto);

/* The chunk's text is valid until the next call. */
void spl_function_describe(const struct Proto *proto, sp_function_info *info);

#endif

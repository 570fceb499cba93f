/* Names and places of Lua functions, taken from the parser. Both builds have them, for generated
 * code. */
#ifndef SPL_HOOKS_NAMING_H
#define SPL_HOOKS_NAMING_H

#include "adapter/functions.h"
#include "adapter/names.h"

#define SPL_INPUT_FIELDS spl_input spl_input;
#define SPL_INPUT_OPENS(z) ((z)->spl_input = (spl_input){0})
#define SPL_INPUT_READ(z, bytes, size) spl_input_read(&(z)->spl_input, bytes, size)
#define SPL_LINE_BEGINS(z) ((z)->spl_input.line_start = SPL_OFFSET_IN(z))
#define SPL_CHUNK_PARSED(z, proto) spl_chunk_parsed(proto, sp_source_hash(&(z)->spl_input.hasher))

/* Of the lexer's current character, which it has already taken. */
#define SPL_OFFSET_IN(z) ((z)->spl_input.size - (z)->n - 1)

#define SPL_PARSER_FIELDS spl_statement spl_statement;
#define SPL_TOKEN_TAKEN(ls) spl_token_taken(ls)
#define SPL_STATEMENT_BEGINS(ls) spl_statement_begins(&(ls)->fs->spl_statement)
#define SPL_FUNCTION_OPENED(ls) spl_function_opened(ls)

#endif

/* Names of Lua functions, taken from the parser. Both builds have them, for generated code. */
#ifndef SPL_HOOKS_NAMING_H
#define SPL_HOOKS_NAMING_H

#include "../functions.h"
#include "../names.h"

#define SPL_PARSER_FIELDS spl_statement spl_statement;
#define SPL_TOKEN_TAKEN(ls) spl_token_taken(ls)
#define SPL_STATEMENT_BEGINS(ls) spl_statement_begins(&(ls)->fs->spl_statement)
#define SPL_FUNCTION_OPENED(ls) spl_function_opened(ls)

#endif

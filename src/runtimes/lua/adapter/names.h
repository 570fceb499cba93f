/* Finds the name that a function is declared with, from the tokens that came before it. */
#ifndef SPL_NAMES_H
#define SPL_NAMES_H

#include <stddef.h>
#include <stdint.h>

struct LexState;
struct TString;

#define SPL_REMEMBERED_TOKENS 64
#define SPL_MAX_NAME 256

typedef struct spl_token {
    int16_t kind;
    int16_t depth; /* of the brackets around it */
    union {
        const struct TString *text; /* the parser keeps it alive */
        int64_t integer;
    } value;
} spl_token;

/*
 * The latest tokens of the statement being parsed. Each function has its own, so an inner
 * function's body leaves nothing here but the word `function`.
 */
typedef struct spl_statement {
    size_t count;
    int16_t depth;
    uint32_t function_column;                /* of the latest word `function` */
    spl_token tokens[SPL_REMEMBERED_TOKENS]; /* a ring */
} spl_statement;

typedef struct spl_name {
    size_t size;
    char text[SPL_MAX_NAME];
} spl_name;

static inline void spl_statement_begins(spl_statement *statement) {
    statement->count = 0;
    statement->depth = 0;
}

void spl_token_taken(struct LexState *lexer);

/* Names the function whose body follows `statement`. The name is empty if it has none. */
void spl_name_function(const spl_statement *statement, spl_name *name);

#endif

#include "lprefix.h"

#include <stdio.h>
#include <string.h>

#include "llex.h"
#include "lparser.h"

/* The tokens of a statement from `start` up to, but not including, `end`. */
typedef struct token_range {
    size_t start;
    size_t end;
} token_range;

static const token_range no_tokens = {0, 0};

void spl_token_taken(LexState *lexer) {
    spl_statement *statement = &lexer->fs->spl_statement;
    spl_token *token = &statement->tokens[statement->count++ % SPL_REMEMBERED_TOKENS];
    int kind = lexer->t.token;

    if (kind == ')' || kind == ']' || kind == '}') {
        statement->depth--;
    }
    token->kind = (int16_t)kind;
    token->depth = statement->depth;
    if (kind == '(' || kind == '[' || kind == '{') {
        statement->depth++;
    } else if (kind == TK_NAME || kind == TK_STRING) {
        token->value.text = lexer->t.seminfo.ts;
    } else if (kind == TK_INT) {
        token->value.integer = lexer->t.seminfo.i;
    } else if (kind == TK_FUNCTION) {
        /* The lexer is just past the word. */
        size_t start = SPL_OFFSET_IN(lexer->z) - strlen("function");
        statement->function_column = (uint32_t)(start - lexer->z->spl_input.line_start + 1);
    }
}

static const spl_token *token_at(const spl_statement *statement, size_t index) {
    return &statement->tokens[index % SPL_REMEMBERED_TOKENS];
}

static size_t oldest_remembered(const spl_statement *statement) {
    return statement->count > SPL_REMEMBERED_TOKENS ? statement->count - SPL_REMEMBERED_TOKENS : 0;
}

static bool is_outermost(const spl_token *token, int kind) {
    return token->kind == kind && token->depth == 0;
}

/* `function a.b:c` or `local function f` */
static token_range declared_name(const spl_statement *statement) {
    size_t start = statement->count;
    while (start > oldest_remembered(statement) &&
           token_at(statement, start - 1)->kind != TK_FUNCTION) {
        start--;
    }
    return (token_range){start, statement->count};
}

/* `{key = function` or `, [key] = function` */
static token_range field_key(const spl_statement *statement) {
    size_t equals = statement->count - 2;
    if (token_at(statement, equals)->kind != '=') {
        return no_tokens;
    }
    for (size_t start = equals; start > oldest_remembered(statement); start--) {
        const spl_token *before = token_at(statement, start - 1);
        bool is_separator = before->kind == ',' || before->kind == ';';
        if (before->depth < statement->depth ||
            (before->depth == statement->depth && is_separator)) {
            return (token_range){start, equals};
        }
    }
    return no_tokens;
}

static size_t find_outermost(const spl_statement *statement, token_range range, int kind) {
    size_t index = range.start;
    while (index < range.end && !is_outermost(token_at(statement, index), kind)) {
        index++;
    }
    return index;
}

/* `local a <const>, b.c = 1, function`: the target in the same place as the function. */
static token_range assignment_target(const spl_statement *statement) {
    int first = token_at(statement, 0)->kind;
    int before_function = token_at(statement, statement->count - 2)->kind;
    if (oldest_remembered(statement) > 0 ||
        (first != TK_LOCAL && first != TK_NAME && first != '(') ||
        (before_function != '=' && before_function != ',')) {
        return no_tokens;
    }

    token_range target = {first == TK_LOCAL ? 1 : 0, statement->count};
    target.end = find_outermost(statement, target, '=');
    for (size_t index = target.end; index < statement->count; index++) {
        if (is_outermost(token_at(statement, index), ',')) {
            target.start = find_outermost(statement, target, ',') + 1;
        }
    }
    if (target.start >= target.end) {
        return no_tokens;
    }
    target.end = find_outermost(statement, target, ',');
    target.end = find_outermost(statement, target, '<');
    return target;
}

static void append(spl_name *name, const char *text, size_t size) {
    size_t room = sizeof name->text - name->size;
    size = size < room ? size : room;
    memcpy(name->text + name->size, text, size);
    name->size += size;
}

static void append_token(spl_name *name, const spl_token *token) {
    char text[24];
    switch (token->kind) {
    case TK_NAME:
        append(name, getstr(token->value.text), tsslen(token->value.text));
        return;
    case TK_STRING:
        append(name, "\"", 1);
        append(name, getstr(token->value.text), tsslen(token->value.text));
        append(name, "\"", 1);
        return;
    case TK_INT:
        (void)snprintf(text, sizeof text, "%lld", (long long)token->value.integer);
        break;
    case TK_CONCAT:
        strcpy(text, "..");
        break;
    case TK_TRUE:
        strcpy(text, "true");
        break;
    case TK_FALSE:
        strcpy(text, "false");
        break;
    default:
        text[0] = (char)(token->kind < FIRST_RESERVED ? token->kind : '?');
        text[1] = '\0';
    }
    append(name, text, strlen(text));
}

static token_range name_tokens(const spl_statement *statement) {
    if (statement->count < 2) {
        return no_tokens;
    }
    if (token_at(statement, statement->count - 1)->kind == TK_NAME) {
        return declared_name(statement);
    }
    return statement->depth > 0 ? field_key(statement) : assignment_target(statement);
}

void spl_name_function(const spl_statement *statement, spl_name *name) {
    token_range range = name_tokens(statement);
    name->size = 0;
    for (size_t index = range.start; index < range.end; index++) {
        append_token(name, token_at(statement, index));
    }
}

/* Turns source text into words. */
#include "tiny.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order of their opcodes. */
static const char *const operators[] = {"+", "*",     "mod",   "dup", "drop",
                                        "i", "print", "times", "end", ";"};

typedef struct parser {
    FILE *source;
    const char *path;
    uint32_t line;
    char token[MAX_NAME];
} parser;

static void require(const parser *parser, bool condition, const char *message) {
    if (!condition) {
        tiny_fail(parser->path, parser->line, message);
    }
}

static bool next_token(parser *parser) {
    int character = getc(parser->source);
    for (; isspace(character); character = getc(parser->source)) {
        parser->line += character == '\n';
    }
    size_t size = 0;
    for (; character != EOF && !isspace(character); character = getc(parser->source)) {
        require(parser, size < MAX_NAME - 1, "a name is too long");
        parser->token[size++] = (char)character;
    }
    ungetc(character, parser->source);
    parser->token[size] = '\0';
    return size > 0;
}

const word *tiny_find_word(const program *program, const char *name) {
    for (uint32_t index = 0; index < program->word_count; index++) {
        if (strcmp(program->words[index].name, name) == 0) {
            return &program->words[index];
        }
    }
    return NULL;
}

static instruction translate_token(const parser *parser, const program *program) {
    for (size_t index = 0; index < sizeof operators / sizeof operators[0]; index++) {
        if (strcmp(operators[index], parser->token) == 0) {
            return (instruction){(opcode)index, 0, parser->line};
        }
    }
    const word *callee = tiny_find_word(program, parser->token);
    if (callee != NULL) {
        return (instruction){OP_CALL, (uint32_t)(callee - program->words), parser->line};
    }
    char *end = NULL;
    uint32_t number = (uint32_t)strtoul(parser->token, &end, 10);
    require(parser, *end == '\0', "a word is not defined");
    return (instruction){OP_NUMBER, number, parser->line};
}

/* Compiles up to and including the instruction `last`. */
static void compile_block(parser *parser, const program *program, word *word, opcode last) {
    for (;;) {
        require(parser, next_token(parser), "a definition has no ;");
        require(parser, word->size < MAX_CODE, "a definition is too long");
        instruction *added = &word->code[word->size++];
        *added = translate_token(parser, program);

        if (added->opcode == OP_END || added->opcode == OP_RETURN) {
            require(parser, added->opcode == last, "times and end do not match");
            return;
        }
        if (added->opcode == OP_TIMES) {
            compile_block(parser, program, word, OP_END);
            instruction *end = &word->code[word->size - 1];
            added->operand = end->operand = (uint32_t)(end - added);
        }
    }
}

static void compile_word(parser *parser, program *program) {
    require(parser, strcmp(parser->token, ":") == 0 && next_token(parser), "expected : NAME");
    require(parser, program->word_count < MAX_WORDS, "there are too many words");

    word *word = &program->words[program->word_count];
    memcpy(word->name, parser->token, MAX_NAME);
    word->file = parser->path;
    word->first_line = parser->line;
    compile_block(parser, program, word, OP_RETURN);
    word->last_line = parser->line;
    word->id = tiny_word_id(word);
    program->word_count++;
}

void tiny_compile(program *program, const char *path) {
    parser parser = {.source = fopen(path, "r"), .path = path, .line = 1};
    require(&parser, parser.source != NULL, "cannot open the file");

    sp_lmf compiling;
    sp_lmf_push_timed(&compiling, SP_LABEL_COMPILE);
    while (next_token(&parser)) {
        compile_word(&parser, program);
    }
    sp_lmf_pop(&compiling);
    fclose(parser.source);
}

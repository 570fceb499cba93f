#include "lprefix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "llex.h"
#include "lparser.h"
#include "lstring.h"

/* A shorter chunk name is taken for the source only if it is all of it. */
#define SHORTEST_EXCERPT 24

typedef struct spl_function {
    uint64_t id;        /* 0 until the function is first sampled */
    bool is_name_given; /* the chunk's name is known not to be its source */
    size_t name_size;
    char name[];
} spl_function;

/* The functions of a chunk share one source, which may be long: it is hashed once. */
static struct {
    const TString *source;
    char name[sizeof "[string 0123abcd]"];
} last_hashed;

/* Only a new chunk can bring a new source at the address of a collected one. */
void spl_chunk_loads(void) {
    last_hashed.source = NULL;
}

static bool has_name_prefix(const TString *source) {
    return getstr(source)[0] == '@' || getstr(source)[0] == '=';
}

static bool contains(const char *text, size_t text_size, const char *part, size_t part_size) {
    for (size_t offset = 0; offset + part_size <= text_size; offset++) {
        if (text[offset] == part[0] && memcmp(text + offset, part, part_size) == 0) {
            return true;
        }
    }
    return false;
}

/* `load(text)` names a chunk by its text, and `load("return " .. text, text)` by part of it. */
static bool is_named_by_its_text(const LexState *lexer) {
    if (lexer->current == EOZ) {
        return true;
    }
    /* The lexer has taken one character of the first piece, which for a string is all of it. */
    const char *text = lexer->z->p - 1;
    size_t text_size = lexer->z->n + 1;
    const char *name = getstr(lexer->source);
    size_t name_size = tsslen(lexer->source);

    if (name_size >= text_size) {
        return memcmp(name, text, text_size) == 0;
    }
    return name_size >= SHORTEST_EXCERPT && contains(text, text_size, name, name_size);
}

/* Without memory a function goes unnamed, and the program goes on. */
static spl_function *create_function(const char *name, size_t name_size, bool is_name_given) {
    spl_function *function = malloc(sizeof *function + name_size + 1);
    if (function != NULL) {
        *function = (spl_function){.is_name_given = is_name_given, .name_size = name_size};
        memcpy(function->name, name, name_size);
        function->name[name_size] = '\0';
    }
    return function;
}

void spl_function_opened(LexState *lexer) {
    FuncState *opened = lexer->fs;
    const FuncState *outer = opened->prev;
    spl_statement_begins(&opened->spl_statement);

    if (outer == NULL) {
        bool is_name_given = has_name_prefix(lexer->source) || !is_named_by_its_text(lexer);
        opened->f->function = create_function("", 0, is_name_given);
        return;
    }
    spl_name name;
    spl_name_function(&outer->spl_statement, &name);
    bool is_name_given = outer->f->function != NULL && outer->f->function->is_name_given;
    opened->f->function = create_function(name.text, name.size, is_name_given);
}

void spl_function_freed(Proto *proto) {
    free(proto->function);
}

static const char *hashed_name(const TString *source) {
    if (last_hashed.source != source) {
        unsigned hash = luaS_hash(getstr(source), tsslen(source), 0);
        snprintf(last_hashed.name, sizeof last_hashed.name, "[string %08x]", hash);
        last_hashed.source = source;
    }
    return last_hashed.name;
}

/* Nothing is known about the name of a precompiled chunk, so a bare one is taken for its source. */
static const char *chunk_name(const Proto *proto) {
    if (proto->source == NULL) {
        return "?";
    }
    if (has_name_prefix(proto->source)) {
        return getstr(proto->source) + 1;
    }
    bool is_name_given = proto->function != NULL && proto->function->is_name_given;
    return is_name_given ? getstr(proto->source) : hashed_name(proto->source);
}

spl_identity spl_identify(const Proto *proto) {
    const spl_function *function = proto->function;
    if (function != NULL && function->name_size > 0) {
        return (spl_identity){function->name, function->name_size, chunk_name(proto)};
    }
    const char *name = proto->linedefined == 0 ? "<main>" : "<anonymous>";
    return (spl_identity){name, strlen(name), chunk_name(proto)};
}

uint64_t *spl_function_id_cache(Proto *proto) {
    if (proto->function == NULL) {
        proto->function = create_function("", 0, false);
    }
    return proto->function != NULL ? &proto->function->id : NULL;
}

/* Which text a function is from: a file's by its hash, and an evaluated one by its `sourceURL`. */
#ifndef SPQ_ADAPTER_SOURCES_H
#define SPQ_ADAPTER_SOURCES_H

#include "names_impl.h"

static const char spq_url_comment[] = "//# sourceURL=";

/* As in browsers, the last such comment counts, unless it has quotes or more than one word. */
static char *spq_find_source_url(JSRuntime *rt, const char *text) {
    const char *last = NULL;
    size_t last_size = 0;
    for (const char *url = text; (url = strstr(url, spq_url_comment)) != NULL;) {
        url += strlen(spq_url_comment);
        size_t size = strcspn(url, " \t\r\n\"'`");
        const char *rest = url + size + strspn(url + size, " \t");
        if (size > 0 && (*rest == '\0' || *rest == '\r' || *rest == '\n')) {
            last = url;
            last_size = size;
        }
        url = rest;
    }
    size_t kept = last_size < SPQ_TEXT_CHARACTERS ? last_size : SPQ_TEXT_CHARACTERS;
    return last != NULL ? spq_copy_text(rt, last + last_size - kept, kept) : NULL;
}

/* What `eval` runs is in no file, and a hash would make new frames of each text. */
void spq_source_begins(JSFunctionDef *top_level, const char *text, size_t size) {
    if (top_level->eval_type == JS_EVAL_TYPE_GLOBAL ||
        top_level->eval_type == JS_EVAL_TYPE_MODULE) {
        sp_source_hasher hasher = {0};
        sp_source_hasher_add(&hasher, text, size);
        top_level->spq_source_hash = sp_source_hash(&hasher);
    } else {
        top_level->spq_source_url = spq_find_source_url(top_level->ctx->rt, text);
    }
}

void spq_inherit_source(JSFunctionDef *function, const JSFunctionDef *parent) {
    const char *url = parent->spq_source_url;
    function->spq_source_hash = parent->spq_source_hash;
    function->spq_source_url =
        url != NULL ? spq_copy_text(parent->ctx->rt, url, strlen(url)) : NULL;
}

void spq_take_source(JSFunctionBytecode *code, JSFunctionDef *function) {
    code->spq_source_hash = function->spq_source_hash;
    code->spq_source_url = function->spq_source_url;
    function->spq_source_url = NULL;
}

#endif

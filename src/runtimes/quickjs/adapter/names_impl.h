/* The names of functions. */
#ifndef SPQ_ADAPTER_NAMES_H
#define SPQ_ADAPTER_NAMES_H

#include "builtins_impl.h"

/* ---- UTF-8 from QuickJS's strings, made without allocating ---- */

/* The sampler keeps at most 512 bytes of any text. */
#define SPQ_TEXT_CHARACTERS 512

typedef struct spq_text {
    size_t size;
    char bytes[SPQ_TEXT_CHARACTERS * UTF8_CHAR_LEN_MAX];
} spq_text;

static void spq_append(spq_text *text, const char *utf8) {
    while (*utf8 != '\0' && text->size < sizeof text->bytes) {
        text->bytes[text->size++] = *utf8++;
    }
}

/* From the character at `start`, as many as fit. */
static void spq_set_to_string(spq_text *text, JSString *string, int start) {
    int end = min_int(string->len, start + SPQ_TEXT_CHARACTERS);
    text->size = 0;
    for (int index = start; index < end;) {
        unsigned character = string_getc(string, &index);
        text->size += utf8_encode((uint8_t *)text->bytes + text->size, character);
    }
}

/* Of a long path, the end matters. */
static void spq_set_to_path(spq_text *text, const JSRuntime *rt, JSAtom path) {
    if (__JS_AtomIsTaggedInt(path)) {
        text->size = u32toa(text->bytes, __JS_AtomToUInt32(path));
    } else {
        JSString *string = rt->atom_array[path];
        spq_set_to_string(text, string, max_int(0, (int)string->len - SPQ_TEXT_CHARACTERS));
    }
}

/* ---- Names ---- */

static bool spq_is_path_character(uint8_t byte) {
    return isalnum(byte) || byte >= 0x80 || byte == '_' || byte == '$' || byte == '#' ||
           byte == '.';
}

/* Null if there is no room, which must not throw. */
static char *spq_copy_text(JSRuntime *rt, const char *text, size_t size) {
    char *copy = js_mallocz_rt(rt, size + 1);
    return copy != NULL ? memcpy(copy, text, size) : NULL;
}

static void spq_set_target(JSFunctionDef *function, const char *name, size_t size) {
    if (size > 0 && function->spq_target == NULL) {
        function->spq_target = spq_copy_text(function->ctx->rt, name, size);
    }
}

/* JavaScript leaves the function in `a.b = function () {}` unnamed; we call it `a.b`. */
void spq_assigned(JSParseState *parser, const uint8_t *start, const uint8_t *end) {
    JSFunctionDef *outer = parser->cur_func;
    bool is_new_function =
        get_prev_opcode(outer) == OP_set_name &&
        get_u32(outer->byte_code.buf + outer->last_opcode_pos + 1) == JS_ATOM_NULL;
    if (!is_new_function || list_empty(&outer->child_list)) {
        return;
    }
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) {
        end--;
    }
    /* Of `find().b` only `b` is a name, and of `a[b]` nothing is. */
    const uint8_t *name = end;
    while (name > start && spq_is_path_character(name[-1])) {
        name--;
    }
    name += name < end && *name == '.';

    JSFunctionDef *function = list_entry(outer->child_list.prev, JSFunctionDef, link);
    spq_set_target(function, (const char *)name, end - name);
}

void spq_name_private_accessor(JSFunctionDef *function, bool is_setter, JSAtom property) {
    char buffer[SPQ_TEXT_CHARACTERS];
    spq_text name = {0};
    spq_append(&name, is_setter ? "set " : "get ");
    spq_append(&name, JS_AtomGetStr(function->ctx, buffer, sizeof buffer, property));
    spq_set_target(function, name.bytes, name.size);
}

/* QuickJS makes functions of these parts of a class. A written method allows `arguments`. */
static const char *spq_class_part_name(const JSFunctionDef *function) {
    if (function->func_type == JS_PARSE_FUNC_CLASS_STATIC_INIT) {
        return "<static block>";
    }
    bool sets_fields = function->func_type == JS_PARSE_FUNC_METHOD && !function->arguments_allowed;
    return sets_fields ? "<class fields>" : "";
}

char *spq_take_target(JSFunctionDef *function) {
    const char *part = spq_class_part_name(function);
    spq_set_target(function, part, strlen(part));
    char *target = function->spq_target;
    function->spq_target = NULL;
    return target;
}

/* Null unless the property is a plain string, since a getter must not run. */
static JSString *spq_name_property(JSObject *function) {
    if (function->shape == NULL) { /* it describes a job's origin, and has only a name */
        JSValueConst name = function->prop->u.value;
        return JS_IsUndefined(name) ? NULL : JS_VALUE_GET_STRING(name);
    }
    JSProperty *property = NULL;
    const JSShapeProperty *found = find_own_property(&property, function, JS_ATOM_name);
    bool is_plain = found != NULL && (found->flags & JS_PROP_TMASK) == JS_PROP_NORMAL &&
                    JS_VALUE_GET_TAG(property->u.value) == JS_TAG_STRING;
    return is_plain ? JS_VALUE_GET_STRING(property->u.value) : NULL;
}

static void spq_read_name_property(spq_text *name, JSObject *function) {
    JSString *property = spq_name_property(function);
    if (property != NULL) {
        spq_set_to_string(name, property, 0);
    }
}

static bool spq_is_in_library(const JSObject *function) {
    return function->class_id == JS_CLASS_C_FUNCTION && function->u.cfunc.spq_builtin.library != 0;
}

static const JSCFunctionListEntry *spq_entry_of(spq_builtin builtin) {
    return &spq_libraries[builtin.library].entries[builtin.entry];
}

static bool spq_is_builtin_getter(const JSObject *function) {
    const JSCFunctionListEntry *entry = spq_entry_of(function->u.cfunc.spq_builtin);
    return entry->def_type != JS_DEF_CFUNC &&
           entry->u.getset.get.generic == function->u.cfunc.c_function.generic;
}

static void spq_name_builtin(spq_text *name, const JSObject *function) {
    spq_builtin builtin = function->u.cfunc.spq_builtin;
    const spq_library *library = &spq_libraries[builtin.library];
    const JSCFunctionListEntry *entry = spq_entry_of(builtin);
    if (entry->def_type != JS_DEF_CFUNC) {
        spq_append(name, spq_is_builtin_getter(function) ? "get " : "set ");
    }
    spq_append(name, library->owner);
    spq_append(name, library->owner[0] == '\0' || entry->name[0] == '[' ? "" : ".");
    spq_append(name, entry->name);
}

static bool spq_is_top_level(const JSFunctionBytecode *code) {
    return code->func_name == JS_ATOM__eval_;
}

/* Other functions get their names as they are created, and closures of one may differ. */
static bool spq_is_named_in_source(const JSFunctionBytecode *code) {
    bool is_declared = code->func_name != JS_ATOM_NULL && !__JS_AtomIsTaggedInt(code->func_name);
    return is_declared || code->spq_target != NULL;
}

static void spq_name_script_function(spq_text *name, JSObject *function) {
    const JSFunctionBytecode *code = function->u.func.function_bytecode;
    if (!spq_is_named_in_source(code)) {
        spq_read_name_property(name, function);
    } else if (spq_is_top_level(code)) {
        spq_append(name, "<main>");
    } else if (code->spq_target != NULL) {
        spq_append(name, code->spq_target);
    } else {
        spq_set_to_string(name, code->realm->rt->atom_array[code->func_name], 0);
    }
}

/* The result lasts until the next call. */
static const spq_text *spq_name_of(JSObject *function) {
    static spq_text name;
    name.size = 0;
    bool is_script = js_class_has_bytecode(function->class_id);
    if (is_script) {
        spq_name_script_function(&name, function);
    } else if (spq_is_in_library(function)) {
        spq_name_builtin(&name, function);
    } else {
        spq_read_name_property(&name, function);
    }
    if (name.size == 0) {
        spq_append(&name, is_script ? "<anonymous>" : "<C function>");
    }
    return &name;
}

#endif

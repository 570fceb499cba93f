/* UTF-8 from QuickJS's strings, made without allocating. */
#ifndef SPQ_ADAPTER_TEXT_H
#define SPQ_ADAPTER_TEXT_H

/* The sampler keeps at most 512 bytes of any text. */
#define SPQ_TEXT_CHARACTERS 512

typedef struct spq_text {
    size_t size;
    char bytes[SPQ_TEXT_CHARACTERS * UTF8_CHAR_LEN_MAX];
} spq_text;

static void spq_append(spq_text *text, const char *ascii) {
    while (*ascii != '\0' && text->size < sizeof text->bytes) {
        text->bytes[text->size++] = *ascii++;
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

#endif

#include "methods.h"

#include <string.h>

/* Bounds the addresses that one method can use up. Later lines count as its first. */
#define MAX_LINES (1U << 20)

uint64_t sp_frame_id(uint64_t id, const void *bytes, size_t size) {
    /* FNV-1a. Mixing in the size keeps ("ab", "c") apart from ("a", "bc"). */
    const uint64_t offset_basis = 0xCBF29CE484222325U;
    const uint64_t prime = 0x100000001B3U;
    id = (id ^ offset_basis ^ size) * prime;
    for (size_t index = 0; index < size; index++) {
        id = (id ^ ((const uint8_t *)bytes)[index]) * prime;
    }
    return id;
}

static void describe_named(const void *name, sp_function_info *info) {
    info->name = name;
    info->name_size = strlen(name);
}

const sp_runtime spi_bracketed_runtime = {.name = "samplepoint", .describe = describe_named};
const sp_runtime spi_scope_runtime = {.name = "app", .describe = describe_named};

sp_frame spi_named_frame(const char *name) {
    return (sp_frame){.id = sp_frame_id(0, name, strlen(name)), .function = name};
}

static spi_method_kind kind_of(const sp_runtime *runtime, const sp_function_info *info) {
    if (runtime == &spi_bracketed_runtime) {
        return SPI_METHOD_BRACKETED;
    }
    if (runtime == &spi_scope_runtime) {
        return SPI_METHOD_SCOPE;
    }
    return info->chunk == NULL ? SPI_METHOD_NATIVE : SPI_METHOD_SCRIPT;
}

static spi_text chunk_of(spi_method_kind kind, const sp_function_info *info) {
    static const char *const stand_ins[] = {
        [SPI_METHOD_NATIVE] = "[C]", [SPI_METHOD_BRACKETED] = "", [SPI_METHOD_SCOPE] = "[scope]"};
    if (kind == SPI_METHOD_SCRIPT) {
        return spi_text_keep_end((spi_text){info->chunk, info->chunk_size}, SPI_MAX_CHUNK);
    }
    return (spi_text){stand_ins[kind], strlen(stand_ins[kind])};
}

static uint32_t line_count_of(const sp_function_info *info) {
    uint32_t span = info->last_line > info->first_line ? info->last_line - info->first_line : 0;
    return span < MAX_LINES ? span + 1 : MAX_LINES;
}

static spi_method *create_method(const sp_runtime *runtime, const void *function,
                                 const char *callspec) {
    sp_function_info info = {0};
    runtime->describe(function, &info);
    spi_method_kind kind = kind_of(runtime, &info);
    spi_text name = info.name ? (spi_text){info.name, info.name_size} : (spi_text){"?", 1};
    name = spi_text_keep_start(name, SPI_MAX_NAME);
    spi_text chunk = chunk_of(kind, &info);

    spi_method *method = calloc(1, sizeof *method + name.size + chunk.size);
    if (method == NULL) {
        return NULL;
    }
    method->runtime = runtime;
    method->kind = kind;
    method->tier = info.tier;
    method->first_line = info.first_line;
    method->line_count = line_count_of(&info);
    method->first_column = info.first_column;
    method->source_hash = info.source_hash;
    method->name = (spi_text){memcpy(method->text, name.data, name.size), name.size};
    method->chunk =
        (spi_text){memcpy(method->text + name.size, chunk.data, chunk.size), chunk.size};
    method->is_included =
        kind == SPI_METHOD_BRACKETED || spi_callspec_includes(callspec, name, chunk);
    return method;
}

/* Returns whether a function that differs only in its column has been met before. */
static bool meet_twin(spi_methods *methods, spi_method *method) {
    uint64_t id = sp_frame_id(method->first_line, method->name.data, method->name.size);
    method->line_id = sp_frame_id(id, method->chunk.data, method->chunk.size);

    const spi_method *first = NULL;
    HASH_FIND(line_handle, methods->by_line_id, &method->line_id, sizeof id, first);
    if (first == NULL) {
        HASH_ADD(line_handle, methods->by_line_id, line_id, sizeof id, method);
    }
    return first != NULL && first->first_column != method->first_column;
}

static unsigned hash_of(uint64_t id) {
    return (unsigned)(id ^ (id >> 32));
}

static spi_method *find_or_add(spi_methods *methods, uint64_t id, const sp_runtime *runtime,
                               const void *function) {
    unsigned hash = hash_of(id);
    spi_method *method = NULL;
    HASH_FIND_BYHASHVALUE(hh, methods->by_id, &id, sizeof id, hash, method);
    if (method != NULL) {
        return method;
    }
    method = create_method(runtime, function, methods->callspec);
    if (method == NULL) {
        return NULL;
    }
    method->id = id;
    HASH_ADD_BYHASHVALUE(hh, methods->by_id, id, sizeof id, hash, method);
    if (!SPI_HASH_WAS_ADDED(method)) {
        free(method);
        return NULL;
    }
    method->has_twin = method->first_column != 0 && meet_twin(methods, method);
    return method;
}

spi_method *spi_methods_find(spi_methods *methods, const sp_runtime *runtime,
                             const sp_frame *frame) {
    /* Two runtimes may well number their functions alike. */
    uint64_t id = frame->id ^ ((uint64_t)(uintptr_t)runtime << 32);
    spi_method **recent = &methods->recent[hash_of(id) % SPI_RECENT_METHODS];
    if (*recent == NULL || (*recent)->id != id) {
        *recent = find_or_add(methods, id, runtime, frame->function);
    }
    return *recent;
}

size_t spi_methods_count(const spi_methods *methods) {
    return HASH_COUNT(methods->by_id);
}

void spi_methods_clear(spi_methods *methods) {
    memset(methods->recent, 0, sizeof methods->recent);
    HASH_CLEAR(line_handle, methods->by_line_id);
    spi_method *method = methods->by_id;
    HASH_CLEAR(hh, methods->by_id);
    while (method != NULL) {
        spi_method *next = method->hh.next;
        method->is_retired = true;
        spi_method_release(spi_method_hold(method));
        method = next;
    }
}

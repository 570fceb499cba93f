#include "module.h"

#include <stdio.h>

enum {
    SECTION_CUSTOM,
    SECTION_TYPE,
    SECTION_IMPORT,
    SECTION_FUNCTION
};
enum {
    SECTION_EXPORT = 7,
    SECTION_CODE = 10
};
enum {
    NAMES_OF_MODULE,
    NAMES_OF_FUNCTIONS
};
enum {
    KIND_FUNCTION = 0,
    KIND_MEMORY = 2
};

#define IMPORT_MODULE "lua"
#define NO_MAXIMUM 0
#define SHARED_WITH_MAXIMUM 3
#define MOST_PAGES 65536

static size_t begin_section(spi_bytes *module, uint8_t id) {
    spi_bytes_u8(module, id);
    return spl_wasm_begin_sized(module);
}

static size_t begin_list_section(spi_bytes *module, uint8_t id, size_t count) {
    size_t section = begin_section(module, id);
    spi_bytes_varint(module, count);
    return section;
}

static void write_index_as_name(spi_bytes *module, size_t index) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", index);
    spl_wasm_name(module, digits);
}

static void write_type_list(spi_bytes *module, size_t count, spl_wasm_type type) {
    spi_bytes_varint(module, count);
    for (size_t index = 0; index < count; index++) {
        spi_bytes_u8(module, type);
    }
}

static void write_types(spi_bytes *module) {
    static const struct {
        uint8_t parameters;
        uint8_t results;
        uint8_t type;
    } signatures[SIGNATURE_COUNT] = {
        [SIGNATURE_2_TO_I32] = {2, 1, WASM_I32},     [SIGNATURE_3_TO_I32] = {3, 1, WASM_I32},
        [SIGNATURE_5_TO_I32] = {5, 1, WASM_I32},     [SIGNATURE_4_TO_I32] = {4, 1, WASM_I32},
        [SIGNATURE_3_TO_VOID] = {3, 0, WASM_I32},    [SIGNATURE_F64_TO_F64] = {1, 1, WASM_F64},
        [SIGNATURE_2_F64_TO_F64] = {2, 1, WASM_F64},
    };
    size_t section = begin_list_section(module, SECTION_TYPE, SIGNATURE_COUNT);
    for (size_t index = 0; index < SIGNATURE_COUNT; index++) {
        spi_bytes_u8(module, WASM_FUNCTION);
        write_type_list(module, signatures[index].parameters, signatures[index].type);
        write_type_list(module, signatures[index].results, signatures[index].type);
    }
    spl_wasm_end_sized(module, section);
}

/* No table is imported: Node 20 would copy all of it into every instance. */
static void write_imports(spi_bytes *module, spl_module_imports imports) {
    size_t section = begin_list_section(module, SECTION_IMPORT, imports.count + 1);
    for (size_t index = 0; index < imports.count; index++) {
        spl_wasm_name(module, IMPORT_MODULE);
        write_index_as_name(module, index);
        spi_bytes_u8(module, KIND_FUNCTION);
        spi_bytes_u8(module, imports.signatures[index]);
    }
    spl_wasm_name(module, IMPORT_MODULE);
    spl_wasm_name(module, "memory");
    spi_bytes_u8(module, KIND_MEMORY);
    spi_bytes_u8(module, imports.is_memory_shared ? SHARED_WITH_MAXIMUM : NO_MAXIMUM);
    spi_bytes_varint(module, 1); /* pages, at least */
    if (imports.is_memory_shared) {
        spi_bytes_varint(module, MOST_PAGES);
    }
    spl_wasm_end_sized(module, section);
}

static void write_declarations(spi_bytes *module, size_t first_index, size_t count) {
    size_t section = begin_list_section(module, SECTION_FUNCTION, count);
    for (size_t index = 0; index < count; index++) {
        spi_bytes_u8(module, SIGNATURE_2_TO_I32);
    }
    spl_wasm_end_sized(module, section);

    section = begin_list_section(module, SECTION_EXPORT, count);
    for (size_t index = 0; index < count; index++) {
        write_index_as_name(module, index);
        spi_bytes_u8(module, KIND_FUNCTION);
        spi_bytes_varint(module, first_index + index);
    }
    spl_wasm_end_sized(module, section);
}

static void write_code(spi_bytes *module, spl_module_function *functions, size_t count) {
    size_t section = begin_list_section(module, SECTION_CODE, count);
    for (size_t index = 0; index < count; index++) {
        const spi_bytes *body = functions[index].body;
        spi_bytes_varint(module, body->size);
        functions[index].body_offset = module->size;
        spi_bytes_append(module, body->data, body->size);
    }
    spl_wasm_end_sized(module, section);
}

static void write_names(spi_bytes *module, const char *name, size_t first_index,
                        const spl_module_function *functions, size_t count) {
    size_t section = begin_section(module, SECTION_CUSTOM);
    spl_wasm_name(module, "name");

    size_t subsection = begin_section(module, NAMES_OF_MODULE);
    spl_wasm_name(module, name);
    spl_wasm_end_sized(module, subsection);

    subsection = begin_list_section(module, NAMES_OF_FUNCTIONS, count);
    for (size_t index = 0; index < count; index++) {
        spi_bytes_varint(module, first_index + index);
        spl_wasm_name(module, functions[index].name);
    }
    spl_wasm_end_sized(module, subsection);
    spl_wasm_end_sized(module, section);
}

void spl_write_module(spi_bytes *module, const char *name, spl_module_imports imports,
                      spl_module_function *functions, size_t function_count) {
    static const uint8_t magic_and_version[] = {0, 'a', 's', 'm', 1, 0, 0, 0};
    spi_bytes_append(module, magic_and_version, sizeof magic_and_version);
    write_types(module);
    write_imports(module, imports);
    write_declarations(module, imports.count, function_count);
    write_code(module, functions, function_count);
    write_names(module, name, imports.count, functions, function_count);
}

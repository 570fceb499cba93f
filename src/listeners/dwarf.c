#include "dwarf.h"

#define VERSION 4

enum {
    TAG_COMPILE_UNIT = 0x11,
    TAG_INLINED_SUBROUTINE = 0x1D,
    TAG_SUBPROGRAM = 0x2E
};
enum {
    AT_NAME = 0x03,
    AT_STMT_LIST = 0x10,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_CALL_FILE = 0x58,
    AT_CALL_LINE = 0x59
};
enum {
    FORM_ADDR = 0x01,
    FORM_STRING = 0x08,
    FORM_UDATA = 0x0F,
    FORM_SEC_OFFSET = 0x17
};
enum {
    LNS_EXTENDED,
    LNS_COPY,
    LNS_ADVANCE_PC,
    LNS_ADVANCE_LINE,
    LNS_SET_FILE,
    OPCODE_BASE
};
enum {
    LNE_END_SEQUENCE = 1,
    LNE_SET_ADDRESS
};
enum {
    END_OF_LIST,
    ABBREV_UNIT,
    ABBREV_FUNCTION,
    ABBREV_INLINED
};

/* Each frame has an entry of its own in the table of files, which counts from 1. */
static uint32_t file_of(uint32_t frame) {
    return frame + 1;
}

/* ---- Scopes ---- */

static void put_attribute(spi_bytes *buffer, uint8_t attribute, uint8_t form) {
    spi_bytes_u8(buffer, attribute);
    spi_bytes_u8(buffer, form);
}

static void begin_abbreviation(spi_bytes *buffer, uint8_t number, uint8_t tag) {
    spi_bytes_u8(buffer, number);
    spi_bytes_u8(buffer, tag);
    spi_bytes_u8(buffer, true); /* it may have children */
    put_attribute(buffer, AT_NAME, FORM_STRING);
    put_attribute(buffer, AT_LOW_PC, FORM_ADDR);
    put_attribute(buffer, AT_HIGH_PC, FORM_UDATA);
}

void spn_put_debug_abbrev(spi_bytes *buffer) {
    begin_abbreviation(buffer, ABBREV_UNIT, TAG_COMPILE_UNIT);
    put_attribute(buffer, AT_STMT_LIST, FORM_SEC_OFFSET);
    put_attribute(buffer, END_OF_LIST, END_OF_LIST);

    begin_abbreviation(buffer, ABBREV_FUNCTION, TAG_SUBPROGRAM);
    put_attribute(buffer, END_OF_LIST, END_OF_LIST);

    begin_abbreviation(buffer, ABBREV_INLINED, TAG_INLINED_SUBROUTINE);
    put_attribute(buffer, AT_CALL_FILE, FORM_UDATA);
    put_attribute(buffer, AT_CALL_LINE, FORM_UDATA);
    put_attribute(buffer, END_OF_LIST, END_OF_LIST);

    spi_bytes_u8(buffer, END_OF_LIST);
}

/* A scope over the lines from `first` up to `end`. */
static void begin_scope(spi_bytes *buffer, uint8_t abbreviation, const char *name,
                        const spn_code *code, size_t first, size_t end) {
    uint32_t offset = code->lines[first].offset;
    spi_bytes_u8(buffer, abbreviation);
    spi_bytes_c_string(buffer, name);
    spi_bytes_u64(buffer, (uintptr_t)code->start + offset);
    spi_bytes_varint(buffer, spn_line_end(code, end - 1) - offset);
}

/* What `caller` is calling at a line of its own or of its inlinees: itself, if nothing. */
static uint32_t callee_at(const spn_code *code, size_t line_index, uint32_t caller) {
    uint32_t frame = code->lines[line_index].frame;
    while (frame != caller && code->frames[frame].parent != caller) {
        frame = code->frames[frame].parent;
    }
    return frame;
}

/* The engine scatters an inlinee's code, so each stretch of it is a call of its own. */
static void put_inlined_calls(spi_bytes *buffer, const spn_code *code, uint32_t caller,
                              size_t first, size_t end) {
    while (first < end) {
        uint32_t callee = callee_at(code, first, caller);
        size_t next = first + 1;
        while (next < end && callee_at(code, next, caller) == callee) {
            next++;
        }
        if (callee != caller) {
            begin_scope(buffer, ABBREV_INLINED, code->frames[callee].name, code, first, next);
            spi_bytes_varint(buffer, file_of(caller));
            spi_bytes_varint(buffer, code->frames[callee].call_line);
            put_inlined_calls(buffer, code, callee, first, next);
        }
        first = next;
    }
    spi_bytes_u8(buffer, END_OF_LIST);
}

void spn_put_debug_info(spi_bytes *buffer, const spn_code *code) {
    size_t unit = spi_bytes_begin_sized(buffer);
    spi_bytes_u16(buffer, VERSION);
    spi_bytes_u32(buffer, 0); /* where its abbreviations are */
    spi_bytes_u8(buffer, sizeof(uint64_t));

    begin_scope(buffer, ABBREV_UNIT, code->frames[0].file, code, 0, code->line_count);
    spi_bytes_u32(buffer, 0); /* where its lines are */
    begin_scope(buffer, ABBREV_FUNCTION, code->frames[0].name, code, 0, code->line_count);
    put_inlined_calls(buffer, code, 0, 0, code->line_count);
    spi_bytes_u8(buffer, END_OF_LIST);
    spi_bytes_end_sized(buffer, unit);
}

/* ---- Lines ---- */

static void put_line_header(spi_bytes *buffer, const spn_code *code) {
    static const uint8_t operand_counts[OPCODE_BASE - 1] = {0, 1, 1, 1};
    static const uint8_t no_folder_time_or_size[3];
    size_t header = spi_bytes_begin_sized(buffer);
    spi_bytes_u8(buffer, 1);    /* bytes in the shortest instruction */
    spi_bytes_u8(buffer, 1);    /* operations in an instruction */
    spi_bytes_u8(buffer, true); /* every row is a statement */
    spi_bytes_u8(buffer, 0);    /* the line base and range of special opcodes, which are not used */
    spi_bytes_u8(buffer, 1);
    spi_bytes_u8(buffer, OPCODE_BASE);
    spi_bytes_append(buffer, operand_counts, sizeof operand_counts);
    spi_bytes_u8(buffer, END_OF_LIST); /* of folders */
    for (size_t index = 0; index < code->frame_count; index++) {
        spi_bytes_c_string(buffer, code->frames[index].file);
        spi_bytes_append(buffer, no_folder_time_or_size, sizeof no_folder_time_or_size);
    }
    spi_bytes_u8(buffer, END_OF_LIST);
    spi_bytes_end_sized(buffer, header);
}

static void put_extended_opcode(spi_bytes *buffer, uint8_t opcode, size_t operand_size) {
    spi_bytes_u8(buffer, LNS_EXTENDED);
    spi_bytes_varint(buffer, 1 + operand_size);
    spi_bytes_u8(buffer, opcode);
}

static void put_row(spi_bytes *buffer, spn_line *previous, spn_line row) {
    spi_bytes_u8(buffer, LNS_ADVANCE_PC);
    spi_bytes_varint(buffer, row.offset - previous->offset);
    spi_bytes_u8(buffer, LNS_SET_FILE);
    spi_bytes_varint(buffer, file_of(row.frame));
    spi_bytes_u8(buffer, LNS_ADVANCE_LINE);
    spi_bytes_signed_varint(buffer, (int64_t)row.line - previous->line);
    spi_bytes_u8(buffer, LNS_COPY);
    *previous = row;
}

void spn_put_debug_line(spi_bytes *buffer, const spn_code *code) {
    size_t unit = spi_bytes_begin_sized(buffer);
    spi_bytes_u16(buffer, VERSION);
    put_line_header(buffer, code);
    put_extended_opcode(buffer, LNE_SET_ADDRESS, sizeof(uint64_t));
    spi_bytes_u64(buffer, (uintptr_t)code->start);

    spn_line previous = {.line = 1};
    put_row(buffer, &previous, code->lines[0]);
    /* A breakpoint on the function goes to its second row, so every call has to pass that. */
    uint32_t body = (uint32_t)code->unwind.prologue_size;
    if (body > 0 && body < spn_line_end(code, 0)) {
        put_row(buffer, &previous, (spn_line){body, previous.frame, previous.line});
    }
    for (size_t index = 1; index < code->line_count; index++) {
        put_row(buffer, &previous, code->lines[index]);
    }

    spi_bytes_u8(buffer, LNS_ADVANCE_PC);
    spi_bytes_varint(buffer, code->size - previous.offset);
    put_extended_opcode(buffer, LNE_END_SEQUENCE, 0);
    spi_bytes_end_sized(buffer, unit);
}

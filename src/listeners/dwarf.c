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

static void put_attribute(spn_buffer *buffer, uint8_t attribute, uint8_t form) {
    spn_put_u8(buffer, attribute);
    spn_put_u8(buffer, form);
}

static void begin_abbreviation(spn_buffer *buffer, uint8_t number, uint8_t tag) {
    spn_put_u8(buffer, number);
    spn_put_u8(buffer, tag);
    spn_put_u8(buffer, true); /* it may have children */
    put_attribute(buffer, AT_NAME, FORM_STRING);
    put_attribute(buffer, AT_LOW_PC, FORM_ADDR);
    put_attribute(buffer, AT_HIGH_PC, FORM_UDATA);
}

void spn_put_debug_abbrev(spn_buffer *buffer) {
    begin_abbreviation(buffer, ABBREV_UNIT, TAG_COMPILE_UNIT);
    put_attribute(buffer, AT_STMT_LIST, FORM_SEC_OFFSET);
    put_attribute(buffer, END_OF_LIST, END_OF_LIST);

    begin_abbreviation(buffer, ABBREV_FUNCTION, TAG_SUBPROGRAM);
    put_attribute(buffer, END_OF_LIST, END_OF_LIST);

    begin_abbreviation(buffer, ABBREV_INLINED, TAG_INLINED_SUBROUTINE);
    put_attribute(buffer, AT_CALL_FILE, FORM_UDATA);
    put_attribute(buffer, AT_CALL_LINE, FORM_UDATA);
    put_attribute(buffer, END_OF_LIST, END_OF_LIST);

    spn_put_u8(buffer, END_OF_LIST);
}

/* A scope over the lines from `first` up to `end`. */
static void begin_scope(spn_buffer *buffer, uint8_t abbreviation, const char *name,
                        const spn_code *code, size_t first, size_t end) {
    uint32_t offset = code->lines[first].offset;
    spn_put_u8(buffer, abbreviation);
    spn_put_text(buffer, name);
    spn_put_u64(buffer, (uintptr_t)code->start + offset);
    spn_put_uleb(buffer, spn_line_end(code, end - 1) - offset);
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
static void put_inlined_calls(spn_buffer *buffer, const spn_code *code, uint32_t caller,
                              size_t first, size_t end) {
    while (first < end) {
        uint32_t callee = callee_at(code, first, caller);
        size_t next = first + 1;
        while (next < end && callee_at(code, next, caller) == callee) {
            next++;
        }
        if (callee != caller) {
            begin_scope(buffer, ABBREV_INLINED, code->frames[callee].name, code, first, next);
            spn_put_uleb(buffer, file_of(caller));
            spn_put_uleb(buffer, code->frames[callee].call_line);
            put_inlined_calls(buffer, code, callee, first, next);
        }
        first = next;
    }
    spn_put_u8(buffer, END_OF_LIST);
}

void spn_put_debug_info(spn_buffer *buffer, const spn_code *code) {
    size_t unit = spn_begin_sized(buffer);
    spn_put_u16(buffer, VERSION);
    spn_put_u32(buffer, 0); /* where its abbreviations are */
    spn_put_u8(buffer, sizeof(uint64_t));

    begin_scope(buffer, ABBREV_UNIT, code->frames[0].file, code, 0, code->line_count);
    spn_put_u32(buffer, 0); /* where its lines are */
    begin_scope(buffer, ABBREV_FUNCTION, code->frames[0].name, code, 0, code->line_count);
    put_inlined_calls(buffer, code, 0, 0, code->line_count);
    spn_put_u8(buffer, END_OF_LIST);
    spn_end_sized(buffer, unit);
}

/* ---- Lines ---- */

static void put_line_header(spn_buffer *buffer, const spn_code *code) {
    static const uint8_t operand_counts[OPCODE_BASE - 1] = {0, 1, 1, 1};
    static const uint8_t no_folder_time_or_size[3];
    size_t header = spn_begin_sized(buffer);
    spn_put_u8(buffer, 1);    /* bytes in the shortest instruction */
    spn_put_u8(buffer, 1);    /* operations in an instruction */
    spn_put_u8(buffer, true); /* every row is a statement */
    spn_put_u8(buffer, 0);    /* the line base and range of special opcodes, which are not used */
    spn_put_u8(buffer, 1);
    spn_put_u8(buffer, OPCODE_BASE);
    spn_put(buffer, operand_counts, sizeof operand_counts);
    spn_put_u8(buffer, END_OF_LIST); /* of folders */
    for (size_t index = 0; index < code->frame_count; index++) {
        spn_put_text(buffer, code->frames[index].file);
        spn_put(buffer, no_folder_time_or_size, sizeof no_folder_time_or_size);
    }
    spn_put_u8(buffer, END_OF_LIST);
    spn_end_sized(buffer, header);
}

static void put_extended_opcode(spn_buffer *buffer, uint8_t opcode, size_t operand_size) {
    spn_put_u8(buffer, LNS_EXTENDED);
    spn_put_uleb(buffer, 1 + operand_size);
    spn_put_u8(buffer, opcode);
}

static void put_row(spn_buffer *buffer, spn_line *previous, spn_line row) {
    spn_put_u8(buffer, LNS_ADVANCE_PC);
    spn_put_uleb(buffer, row.offset - previous->offset);
    spn_put_u8(buffer, LNS_SET_FILE);
    spn_put_uleb(buffer, file_of(row.frame));
    spn_put_u8(buffer, LNS_ADVANCE_LINE);
    spn_put_sleb(buffer, (int64_t)row.line - previous->line);
    spn_put_u8(buffer, LNS_COPY);
    *previous = row;
}

void spn_put_debug_line(spn_buffer *buffer, const spn_code *code) {
    size_t unit = spn_begin_sized(buffer);
    spn_put_u16(buffer, VERSION);
    put_line_header(buffer, code);
    put_extended_opcode(buffer, LNE_SET_ADDRESS, sizeof(uint64_t));
    spn_put_u64(buffer, (uintptr_t)code->start);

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

    spn_put_u8(buffer, LNS_ADVANCE_PC);
    spn_put_uleb(buffer, code->size - previous.offset);
    put_extended_opcode(buffer, LNE_END_SEQUENCE, 0);
    spn_end_sized(buffer, unit);
}

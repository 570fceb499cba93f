/* Places in the source, from QuickJS's own table. */
#ifndef SPQ_ADAPTER_LINES_H
#define SPQ_ADAPTER_LINES_H

/* The table is read from its start, so the answers are kept: most frames are at a few calls. */
typedef struct spq_place {
    uint64_t code_id; /* other code may come to lie at the same address */
    const uint8_t *position;
    uint32_t line;
    uint32_t column;
} spq_place;

/* A frame's position is just past a byte of the instruction, as in QuickJS's frames. */
static const spq_place *spq_place_of(const sp_frame *frame) {
    static spq_place known_places[2039];
    JSFunctionBytecode *code = ((const JSObject *)frame->function)->u.func.function_bytecode;
    const uint8_t *position = frame->position;
    spq_place *known = &known_places[(uintptr_t)position % countof(known_places)];
    if (known->position != position || known->code_id != code->spq_id) {
        int column = code->col_num;
        int line = code->line_num;
        if (position > code->byte_code_buf && code->pc2line_buf != NULL) {
            uint32_t fuel = spq_fuel; /* its loop pays, but this is not the script's work */
            line = find_line_num(code->realm, code, position - code->byte_code_buf - 1, &column);
            spq_fuel = fuel;
        }
        *known = (spq_place){code->spq_id, position, line, max_int(column, 0)};
    }
    return known;
}

/* The sampler asks for a column only right after its line. */
static const spq_place *spq_latest_place;

static uint32_t spq_line_of(const sp_frame *frame) {
    spq_latest_place = spq_place_of(frame);
    return spq_latest_place->line;
}

static uint32_t spq_column_of(const sp_frame *frame) {
    (void)frame;
    return spq_latest_place->column;
}

/* Takes the next number from the table. Signed ones have the sign in their lowest bit. */
static uint32_t spq_take_number(const uint8_t **cursor, const uint8_t *end) {
    uint32_t number = 0;
    int size = get_leb128(&number, *cursor, end);
    *cursor = size < 0 ? end : *cursor + size;
    return number;
}

/* The highest line that has code, which in a loop need not be that of the last instruction. */
static uint32_t spq_last_line(const JSFunctionBytecode *code) {
    if (code->pc2line_buf == NULL) {
        return code->line_num;
    }
    const uint8_t *cursor = code->pc2line_buf;
    const uint8_t *end = cursor + code->pc2line_len;
    int line = code->line_num;
    int last_line = line;

    while (cursor < end) {
        int packed = *cursor++;
        if (packed >= PC2LINE_OP_FIRST) {
            line += (packed - PC2LINE_OP_FIRST) % PC2LINE_RANGE + PC2LINE_BASE;
        } else {
            spq_take_number(&cursor, end); /* the step in the code */
            uint32_t step = spq_take_number(&cursor, end);
            line += (int)((step >> 1) ^ -(step & 1));
        }
        spq_take_number(&cursor, end); /* the step in columns */
        last_line = max_int(last_line, line);
    }
    return last_line;
}

#endif

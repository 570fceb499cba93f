#include "lprefix.h"

#include "liveness.h"

#include <stdlib.h>

#include "decode.h"
#include "flow.h"

static int higher(int left, int right) {
    return left > right ? left : right;
}

/* A count of 0 in the instruction means up to the stack's top. */
static int end_of_counted(int first, int count_plus_one) {
    return count_plus_one == 0 ? SPL_ALL_ABOVE : first + count_plus_one - 1;
}

spl_range spl_written_by(Instruction instruction) {
    int a = GETARG_A(instruction);
    switch (GET_OPCODE(instruction)) {
    case OP_LOADNIL:
        return (spl_range){a, a + GETARG_B(instruction) + 1};
    case OP_SELF:
        return (spl_range){a, a + 2};
    case OP_FORPREP:
    case OP_FORLOOP:
        return (spl_range){a, a + FOR_VARIABLE + 1};
    case OP_VARARG:
        return (spl_range){a, end_of_counted(a, GETARG_C(instruction))};
    /* These run Lua or the collector with the stack's top just above A. */
    case OP_NEWTABLE:
    case OP_CLOSURE:
    case OP_CLOSE:
    case OP_CONCAT:
    case OP_CALL:
    case OP_TAILCALL:
        return (spl_range){a, SPL_ALL_ABOVE};
    case OP_TFORPREP:
    case OP_TFORCALL:
        return (spl_range){a + ITERATOR_FIRST_RESULT, SPL_ALL_ABOVE};
    case OP_VARARGPREP:
        return (spl_range){0, 0};
    default:
        return (spl_range){a, testAMode(GET_OPCODE(instruction)) ? a + 1 : a};
    }
}

static int height_of_operands(const spl_operand *first, const spl_operand *second) {
    return higher(0, higher(first->index, second->index) + 1);
}

static int height_of_access(const Proto *proto, Instruction instruction) {
    spl_access access = spl_decode_access(proto, instruction);
    spl_operand value = access.is_write ? spl_operand_c(proto, instruction) : access.key;
    return higher(height_of_operands(&access.key, &value),
                  access.is_upvalue ? 0 : access.object.index + 1);
}

/* The height of what the instruction itself reads. Closing reads up to `closed_height`. */
static int height_read(const Proto *proto, Instruction instruction, int closed_height) {
    OpCode opcode = GET_OPCODE(instruction);
    if (spl_is_arithmetic(opcode) || spl_is_comparison(opcode)) {
        spl_binary binary = spl_is_arithmetic(opcode) ? spl_decode_arithmetic(proto, instruction)
                                                      : spl_decode_comparison(proto, instruction);
        return height_of_operands(&binary.left, &binary.right);
    }
    if (spl_is_access(opcode)) {
        return height_of_access(proto, instruction);
    }
    int a = GETARG_A(instruction);
    int b = GETARG_B(instruction);
    int closed = TESTARG_k(instruction) ? closed_height : 0;
    switch (opcode) {
    case OP_MOVE:
    case OP_UNM:
    case OP_BNOT:
    case OP_NOT:
    case OP_LEN:
    case OP_TESTSET:
        return b + 1;
    case OP_SETUPVAL:
    case OP_TBC:
    case OP_TEST:
    case OP_RETURN1:
        return a + 1;
    case OP_NEWTABLE:
    case OP_CLOSURE:
    case OP_VARARGPREP:
        return a;
    case OP_CONCAT:
        return a + b;
    case OP_CLOSE:
        return closed_height;
    case OP_CALL:
    case OP_TAILCALL:
        return higher(end_of_counted(a + 1, b), closed);
    case OP_RETURN:
        return higher(end_of_counted(a, b), closed);
    case OP_SETLIST:
        return b == 0 ? SPL_ALL_ABOVE : a + b + 1;
    case OP_FORPREP:
    case OP_FORLOOP:
        return a + FOR_VARIABLE;
    case OP_TFORPREP:
    case OP_TFORCALL:
        return a + ITERATOR_FIRST_RESULT;
    default:
        return 0;
    }
}

/* Returns the height of the registers that are captured or to be closed. */
static int find_captured(spl_liveness *liveness, const Proto *proto) {
    int height = 0;
    for (int index = 0; index < proto->sizep; index++) {
        const Proto *inner = proto->p[index];
        for (const Upvaldesc *upvalue = inner->upvalues;
             upvalue < inner->upvalues + inner->sizeupvalues; upvalue++) {
            if (upvalue->instack) {
                liveness->is_captured[upvalue->idx] = true;
                height = higher(height, upvalue->idx + 1);
            }
        }
    }
    for (int pc = 0; pc < proto->sizecode; pc++) {
        if (GET_OPCODE(proto->code[pc]) == OP_TBC) {
            height = higher(height, GETARG_A(proto->code[pc]) + 1);
        }
    }
    return height;
}

/* Stripped code does not say where its locals are in scope. */
static void start_from_locals(uint16_t *heights, const Proto *proto, int closed_height) {
    for (int index = 0; index < proto->sizelocvars; index++) {
        const LocVar *local = &proto->locvars[index];
        for (int pc = higher(local->startpc, 0); pc < local->endpc && pc < proto->sizecode; pc++) {
            heights[pc]++;
        }
    }
    for (int pc = 0; pc < proto->sizecode; pc += spl_width_at(proto, pc)) {
        int locals = proto->sizelocvars > 0 ? heights[pc] : closed_height;
        heights[pc] = (uint16_t)higher(locals, height_read(proto, proto->code[pc], closed_height));
    }
}

static int height_before(spl_range written, int height_after) {
    bool writes_top = written.first < written.end && written.end >= height_after;
    return writes_top && written.first < height_after ? written.first : height_after;
}

static int height_for_successors(const uint16_t *heights, const Proto *proto, int pc) {
    Instruction instruction = proto->code[pc];
    spl_range written = spl_written_by(instruction);
    int target = spl_jump_at(proto, pc);
    int height = target == SPL_NO_JUMP ? 0 : height_before(written, heights[target]);

    int next = pc + spl_width_at(proto, pc);
    if (spl_falls_through(instruction) && next < proto->sizecode) {
        bool only_writes_to_jump = GET_OPCODE(instruction) == OP_TESTSET;
        height = higher(height, only_writes_to_jump ? heights[next]
                                                    : height_before(written, heights[next]));
    }
    return height;
}

bool spl_liveness_build(spl_liveness *liveness, const Proto *proto) {
    *liveness = (spl_liveness){.heights = calloc((size_t)proto->sizecode, sizeof(uint16_t))};
    uint16_t *heights = liveness->heights;
    int *starts = malloc((size_t)proto->sizecode * sizeof *starts);
    bool has_memory = heights != NULL && starts != NULL;
    int count = 0;
    if (has_memory) {
        start_from_locals(heights, proto, find_captured(liveness, proto));
        for (int pc = 0; pc < proto->sizecode; pc += spl_width_at(proto, pc)) {
            starts[count++] = pc;
        }
    }
    for (bool has_risen = true; has_risen;) {
        has_risen = false;
        for (int index = count - 1; index >= 0; index--) {
            int height = height_for_successors(heights, proto, starts[index]);
            if (height > heights[starts[index]]) {
                heights[starts[index]] = (uint16_t)height;
                has_risen = true;
            }
        }
    }
    free(starts);
    return has_memory;
}

void spl_liveness_free(spl_liveness *liveness) {
    free(liveness->heights);
}

#include "lprefix.h"

#include "flow.h"

#include <stdlib.h>

#include "decode.h"

int spl_width_at(const Proto *proto, int pc) {
    Instruction instruction = proto->code[pc];
    OpCode opcode = GET_OPCODE(instruction);
    bool has_extra_argument = opcode == OP_LOADKX || opcode == OP_NEWTABLE ||
                              (opcode == OP_SETLIST && TESTARG_k(instruction));
    bool has_jump = testTMode(opcode) || opcode == OP_TFORCALL;
    return spl_is_arithmetic(opcode) || has_extra_argument || has_jump ? 2 : 1;
}

int spl_jump_at(const Proto *proto, int pc) {
    Instruction instruction = proto->code[pc];
    switch (GET_OPCODE(instruction)) {
    case OP_JMP:
        return pc + 1 + GETARG_sJ(instruction);
    case OP_LFALSESKIP:
        return pc + 2;
    case OP_FORLOOP:
        return pc + 1 - GETARG_Bx(instruction);
    case OP_TFORCALL:
        return pc + 2 - GETARG_Bx(proto->code[pc + 1]);
    case OP_FORPREP:
        return pc + 2 + GETARG_Bx(instruction);
    case OP_TFORPREP: /* It makes the first call itself, and skips the loop if that gives nil. */
        return pc + 3 + GETARG_Bx(instruction);
    default:
        return testTMode(GET_OPCODE(instruction)) ? pc + 2 + GETARG_sJ(proto->code[pc + 1])
                                                  : SPL_NO_JUMP;
    }
}

bool spl_falls_through(Instruction instruction) {
    OpCode opcode = GET_OPCODE(instruction);
    return opcode != OP_JMP && opcode != OP_LFALSESKIP &&
           (opcode < OP_TAILCALL || opcode > OP_RETURN1);
}

/* The engine checks the rest: a jump with nowhere to land makes a module that it refuses. */
bool spl_is_well_formed(const Proto *proto) {
    for (int pc = 0; pc < proto->sizecode; pc += spl_width_at(proto, pc)) {
        if (GET_OPCODE(proto->code[pc]) >= NUM_OPCODES ||
            pc + spl_width_at(proto, pc) > proto->sizecode) {
            return false;
        }
        int target = spl_jump_at(proto, pc);
        if (target < SPL_NO_JUMP || target >= proto->sizecode) {
            return false;
        }
    }
    return proto->sizecode > 0;
}

static void find_loops(spl_flow *flow, const Proto *proto) {
    for (int pc = 0; pc < flow->size; pc += spl_width_at(proto, pc)) {
        int target = spl_jump_at(proto, pc);
        if (target != SPL_NO_JUMP && target <= pc) {
            flow->has_loops = true;
            flow->points[target].loop_end = pc + spl_width_at(proto, pc) - 1;
        }
    }
}

/* Loops made with `goto` can overlap. Then the one that begins first grows to hold the other. */
static void nest_loops(spl_flow *flow) {
    spl_flow_point *points = flow->points;
    int loop = SPL_OUTSIDE;
    for (int pc = 0; pc < flow->size; pc++) {
        while (loop != SPL_OUTSIDE && points[loop].loop_end < pc) {
            loop = points[loop].loop;
        }
        points[pc].loop = loop;
        if (!spl_flow_is_loop(flow, pc)) {
            continue;
        }
        for (int outer = loop; outer != SPL_OUTSIDE; outer = points[outer].loop) {
            if (points[outer].loop_end < points[pc].loop_end) {
                points[outer].loop_end = points[pc].loop_end;
            }
        }
        loop = pc;
    }
}

static void add_targets(spl_flow *flow, const Proto *proto) {
    for (int pc = 0; pc < flow->size; pc += spl_width_at(proto, pc)) {
        int target = spl_jump_at(proto, pc);
        if (target > pc && !spl_flow_enters_loop(flow, pc, target)) {
            flow->points[target].is_landing = true;
        }
    }
}

spl_flow_result spl_flow_build(spl_flow *flow, const Proto *proto) {
    *flow = (spl_flow){.size = proto->sizecode};
    if (!spl_is_well_formed(proto)) {
        return SPL_FLOW_MALFORMED;
    }
    flow->points = calloc((size_t)flow->size, sizeof flow->points[0]);
    if (flow->points == NULL) {
        return SPL_FLOW_NO_MEMORY;
    }
    for (int pc = 0; pc < flow->size; pc++) {
        flow->points[pc] = (spl_flow_point){.loop = SPL_OUTSIDE, .loop_end = SPL_OUTSIDE};
    }
    find_loops(flow, proto);
    nest_loops(flow);
    add_targets(flow, proto);
    return SPL_FLOW_OK;
}

void spl_flow_free(spl_flow *flow) {
    free(flow->points);
}

#include "lprefix.h"

#include "flow.h"

#include <stdlib.h>

#include "lopcodes.h"

int spl_width_at(const Proto *proto, int pc) {
    Instruction instruction = proto->code[pc];
    OpCode opcode = GET_OPCODE(instruction);
    bool is_arithmetic = opcode >= OP_ADDI && opcode <= OP_SHR;
    bool has_extra_argument = opcode == OP_LOADKX || opcode == OP_NEWTABLE ||
                              (opcode == OP_SETLIST && TESTARG_k(instruction));
    return is_arithmetic || has_extra_argument || testTMode(opcode) ? 2 : 1;
}

int spl_jump_at(const Proto *proto, int pc) {
    Instruction instruction = proto->code[pc];
    switch (GET_OPCODE(instruction)) {
    case OP_JMP:
        return pc + 1 + GETARG_sJ(instruction);
    case OP_LFALSESKIP:
        return pc + 2;
    case OP_FORLOOP:
    case OP_TFORLOOP:
        return pc + 1 - GETARG_Bx(instruction);
    case OP_FORPREP:
        return pc + 2 + GETARG_Bx(instruction);
    case OP_TFORPREP: /* It makes the first call itself, and skips the loop if that gives nil. */
        return pc + 3 + GETARG_Bx(instruction);
    default:
        return testTMode(GET_OPCODE(instruction)) ? pc + 2 + GETARG_sJ(proto->code[pc + 1])
                                                  : SPL_NO_JUMP;
    }
}

int spl_flow_first_hop(const spl_flow *flow, int source, int target) {
    while (flow->points[target].loop > source) {
        target = flow->points[target].loop;
    }
    return target;
}

/* The engine checks the rest: a jump with nowhere to land makes a module that it refuses. */
static bool is_well_formed(const Proto *proto) {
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
    return true;
}

static void find_loops(spl_flow *flow, const Proto *proto) {
    for (int pc = 0; pc < flow->size; pc += spl_width_at(proto, pc)) {
        int target = spl_jump_at(proto, pc);
        if (target != SPL_NO_JUMP && target <= pc) {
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

static void add_forward_jump(spl_flow *flow, int source, int target) {
    spl_flow_point *points = flow->points;
    points[target].has_label = true;
    for (int hop = target; points[hop].loop > source; hop = points[hop].loop) {
        points[points[hop].loop].has_label = true;
        points[target].is_entered = true;
    }
}

static void add_labels(spl_flow *flow, const Proto *proto) {
    for (int pc = 0; pc < flow->size; pc += spl_width_at(proto, pc)) {
        int target = spl_jump_at(proto, pc);
        if (target > pc) {
            add_forward_jump(flow, pc, target);
        }
        if (pc > 0 && spl_flow_is_loop(flow, pc)) {
            add_forward_jump(flow, SPL_OUTSIDE, pc);
            flow->points[pc].is_entered = true;
        }
    }
}

spl_flow_result spl_flow_build(spl_flow *flow, const Proto *proto) {
    *flow = (spl_flow){.size = proto->sizecode};
    if (proto->sizecode == 0 || !is_well_formed(proto)) {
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
    add_labels(flow, proto);
    return SPL_FLOW_OK;
}

void spl_flow_free(spl_flow *flow) {
    free(flow->points);
}

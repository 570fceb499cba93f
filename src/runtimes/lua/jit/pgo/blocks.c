#include "lprefix.h"

#include "blocks.h"

#include <stdlib.h>

#include "jit/base/flow.h"
#include "ldebug.h"
#include "lopcodes.h"

/* As the interpreter goes: a generic `for` begins with a jump to the call at its end. */
static int jump_at(const Proto *proto, int pc) {
    Instruction instruction = proto->code[pc];
    return GET_OPCODE(instruction) == OP_TFORPREP ? pc + 1 + GETARG_Bx(instruction)
                                                  : spl_jump_at(proto, pc);
}

/* A tail call shares its block with the return after it, which runs if the callee has yielded. */
static bool goes_onward(Instruction instruction) {
    OpCode opcode = GET_OPCODE(instruction);
    return opcode == OP_TAILCALL || (opcode != OP_TFORPREP && spl_falls_through(instruction));
}

/* Marks the first instruction of each block but the first, and then sums the marks. */
static void number_blocks(uint32_t *index_at, const Proto *proto) {
    for (int pc = 0; pc < proto->sizecode; pc += spl_width_at(proto, pc)) {
        int target = jump_at(proto, pc);
        if (target != SPL_NO_JUMP) {
            index_at[target] = 1;
        }
        if (target != SPL_NO_JUMP || !goes_onward(proto->code[pc])) {
            index_at[pc + spl_width_at(proto, pc)] = 1;
        }
    }
    index_at[0] = 0;
    for (int pc = 1; pc < proto->sizecode; pc++) {
        index_at[pc] += index_at[pc - 1];
    }
}

static void describe_blocks(const spl_blocks *blocks, const Proto *proto) {
    for (int pc = proto->sizecode - 1; pc >= 0; pc--) {
        spl_block_at(blocks, pc)->offset = (uint32_t)pc;
    }
    for (int pc = 0; pc < proto->sizecode; pc += spl_width_at(proto, pc)) {
        spl_block *block = spl_block_at(blocks, pc);
        int target = jump_at(proto, pc);
        block->jump = target != SPL_NO_JUMP ? blocks->index_at[target] + 1 : 0;
        block->goes_onward =
            goes_onward(proto->code[pc]) && blocks->index_at[pc] + 1 < blocks->count;
        if (block->offset == (uint32_t)pc && proto->lineinfo != NULL) {
            block->line = luaG_getfuncline(proto, pc) - proto->linedefined;
        }
    }
}

bool spl_blocks_build(spl_blocks *blocks, const Proto *proto) {
    *blocks = (spl_blocks){.instructions = (uint32_t)proto->sizecode};
    if (!spl_is_well_formed(proto)) {
        return false;
    }
    blocks->index_at = calloc(blocks->instructions + 1, sizeof blocks->index_at[0]);
    if (blocks->index_at == NULL) {
        return false;
    }
    number_blocks(blocks->index_at, proto);
    blocks->count = blocks->index_at[proto->sizecode - 1] + 1;
    blocks->all = calloc(blocks->count, sizeof blocks->all[0]);
    if (blocks->all == NULL) {
        free(blocks->index_at);
        return false;
    }
    describe_blocks(blocks, proto);
    return true;
}

void spl_blocks_free(spl_blocks *blocks) {
    free(blocks->all);
    free(blocks->index_at);
}

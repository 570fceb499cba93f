/* Blocks and jumps. */
#include "lprefix.h"

#include "emit.h"

#include <stdlib.h>

static int height_at(const spl_emitter *emitter, int pc) {
    return emitter->at.unit->base + emitter->at.unit->liveness.heights[pc];
}

void emit_bare_jump(spl_emitter *emitter) {
    const spl_cursor *at = &emitter->at;
    int target = spl_jump_at(at->unit->proto, at->pc);
    if (!emitter->state.is_reachable) {
        return;
    }
    if (target <= at->pc) {
        emit_jump_back(emitter, target);
    } else if (spl_flow_enters_loop(&at->unit->flow, at->pc, target)) {
        emit_pay(emitter);
        emit_leave_at(emitter, target, SPL_INTERPRET);
    } else {
        emit_goto(emitter, at->targets[target]);
    }
}

void emit_jump(spl_emitter *emitter) {
    EMIT_BRANCH(emitter, true);
    emit_bare_jump(emitter);
}

void emit_jump_if(spl_emitter *emitter) {
    spl_state before;
    emit_when(emitter, &before);
    emit_jump(emitter);
    emit_when_ends(emitter, &before);
}

/* Opens the blocks that end directly in the loop, the last to end first. */
static void emit_blocks_of(spl_emitter *emitter, int loop) {
    const spl_flow *flow = &emitter->at.unit->flow;
    int last = loop == SPL_OUTSIDE ? flow->size - 1 : flow->points[loop].loop_end;
    for (int pc = last; pc > loop; pc--) {
        if (flow->points[pc].loop != loop) {
            continue;
        }
        if (spl_flow_is_loop(flow, pc)) {
            emitter->loops[pc]->entry = emit_block(emitter);
        }
        if (flow->points[pc].is_landing) {
            emitter->at.targets[pc] = emit_open_merge(emitter, height_at(emitter, pc));
        }
    }
}

static void emit_targets_before(spl_emitter *emitter) {
    const spl_flow *flow = &emitter->at.unit->flow;
    int pc = emitter->at.pc;
    if (flow->points[pc].is_landing) {
        emit_close_merge(emitter, emitter->at.targets[pc]);
    }
    if (spl_flow_is_loop(flow, pc)) {
        emit_loop_head(emitter);
        emit_blocks_of(emitter, pc);
        emit_passing_inwards(emitter);
    }
}

static void emit_loop_ends_before(spl_emitter *emitter, int next_pc) {
    const spl_flow *flow = &emitter->at.unit->flow;
    int pc = emitter->at.pc;
    int loop = spl_flow_is_loop(flow, pc) ? pc : flow->points[pc].loop;
    while (loop != SPL_OUTSIDE && flow->points[loop].loop_end < next_pc) {
        emit_close(emitter);
        loop = flow->points[loop].loop;
    }
}

static void emit_instructions(spl_emitter *emitter) {
    const Proto *proto = emitter->at.unit->proto;
    for (int pc = 0; pc < proto->sizecode && !emitter->wasm->has_failed;
         pc += spl_width_at(proto, pc)) {
        spl_move_cursor(emitter, pc);
        emit_targets_before(emitter);
        if (emitter->state.is_reachable) {
            emit_instruction(emitter);
        }
        emit_loop_ends_before(emitter, pc + spl_width_at(proto, pc));
    }
}

void emit_unit(spl_emitter *emitter, const spl_unit *unit, spl_merge *returned) {
    spl_cursor caller = emitter->at;
    spl_merge **targets = calloc((size_t)unit->proto->sizecode, sizeof(spl_merge *));
    if (targets == NULL) {
        emitter->wasm->has_failed = true;
        return;
    }
    emitter->at = (spl_cursor){.unit = unit, .targets = targets, .returned = returned};
    emit_blocks_of(emitter, SPL_OUTSIDE);
    if (unit->flow.has_loops) {
        emit_entries(emitter);
    }
    emit_instructions(emitter);
    free(targets);
    emitter->at = caller;
}

/* Blocks, loops and jumps, and the fuel that is paid along them. */
#include "lprefix.h"

#include "emit.h"

void emit_load_base(spl_emitter *emitter) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, func));
    emit_with_i32(emitter, WASM_I32_ADD, sizeof(StackValue));
    emit_set(emitter, LOCAL_BASE);
}

/* ---- Fuel ---- */

static int cost_of_run(const spl_emitter *emitter, int end) {
    int cost = 0;
    for (int pc = emitter->run_start; pc < end; pc += spl_width_at(emitter->proto, pc)) {
        cost += SPL_COST_COMPILED_INSTRUCTION;
    }
    return cost;
}

/* Leaves an `if` open, inside which the fuel has run out and the tick has been called. */
static void emit_pay(spl_emitter *emitter, int end, int extra_cost) {
    size_t fuel = (uintptr_t)&SPL_FUEL;
    emit_i32(emitter, 0);
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_LOAD, fuel);
    emit_with_i32(emitter, WASM_I32_SUB, cost_of_run(emitter, end) + extra_cost);
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_access(emitter, WASM_I32_STORE, fuel);

    emit_get(emitter, LOCAL_SCRATCH);
    emit_with_i32(emitter, WASM_I32_LT_S, 0);
    emit_if(emitter);
    emit_get(emitter, LOCAL_STATE);
    emit_i32(emitter, spl_pack_run(emitter->run_start, end));
    spl_wasm_indexed(emitter->wasm, WASM_CALL, SPL_HELPER_tick);
    emit(emitter, WASM_DROP);
}

void emit_end_of_run(spl_emitter *emitter, int extra_cost) {
    emit_pay(emitter, emitter->pc + 1, extra_cost);
    emit_close(emitter);
    emitter->run_start = emitter->pc + 1;
}

/* ---- Jumps ---- */

static void emit_jump_forward(spl_emitter *emitter, int source, int target) {
    int hop = spl_flow_first_hop(emitter->flow, source, target);
    if (hop != target) {
        emit_address(emitter, emitter->proto->code + target);
        emit_set(emitter, LOCAL_PASSED_JUMP);
    }
    emit_br(emitter, emitter->labels[hop].block);
}

static void emit_leave_at(spl_emitter *emitter, int pc, spl_outcome outcome) {
    emit_get(emitter, LOCAL_FRAME);
    emit_address(emitter, emitter->proto->code + pc);
    emit_access(emitter, WASM_I32_STORE, offsetof(CallInfo, u.l.savedpc));
    emit_i32(emitter, outcome);
    emit(emitter, WASM_RETURN);
}

void emit_hand_back(spl_emitter *emitter) {
    emit_leave_at(emitter, emitter->pc, SPL_INTERPRET);
}

static void emit_taken_jump(spl_emitter *emitter) {
    int target = spl_jump_at(emitter->proto, emitter->pc);
    emit_pay(emitter, emitter->pc + 1, 0);
    if (target <= emitter->pc) {
        /* A running wasm function is never optimised, so a loop is left and entered again. */
        emit_leave_at(emitter, target, SPL_RUN_COMPILED);
        emit_close(emitter);
        emit_br(emitter, emitter->labels[target].loop);
    } else {
        emit_close(emitter);
        emit_jump_forward(emitter, emitter->pc, target);
    }
}

/* Inside an `if` of the caller's, the run goes on for the path that does not jump. */
void emit_jump(spl_emitter *emitter) {
    emit_taken_jump(emitter);
    OpCode opcode = GET_OPCODE(emitter->instruction);
    if (opcode == OP_JMP || opcode == OP_LFALSESKIP) {
        emitter->run_start = emitter->pc + 1;
    }
}

void emit_jump_if(spl_emitter *emitter) {
    emit_if(emitter);
    emit_jump(emitter);
    emit_close(emitter);
}

/* ---- Structure ---- */

static int last_in(const spl_emitter *emitter, int loop) {
    return loop == SPL_OUTSIDE ? emitter->flow->size - 1 : emitter->flow->points[loop].loop_end;
}

/* Opens a block for each label directly in the loop. They end in the order of their labels. */
void emit_blocks_of(spl_emitter *emitter, int loop) {
    for (int pc = last_in(emitter, loop); pc > loop; pc--) {
        const spl_flow_point *point = &emitter->flow->points[pc];
        if (point->has_label && point->loop == loop) {
            emitter->labels[pc].block = emit_block(emitter);
        }
    }
}

static void emit_passing_on(spl_emitter *emitter, int loop) {
    for (int target = loop + 1; target <= last_in(emitter, loop); target++) {
        if (!emitter->flow->points[target].is_entered) {
            continue;
        }
        int hop = spl_flow_first_hop(emitter->flow, loop, target);
        emit_get(emitter, LOCAL_PASSED_JUMP);
        emit_address(emitter, emitter->proto->code + target);
        emit(emitter, WASM_I32_EQ);
        emit_if(emitter);
        if (hop == target) {
            emit_i32(emitter, 0);
            emit_set(emitter, LOCAL_PASSED_JUMP);
        }
        emit_br(emitter, emitter->labels[hop].block);
        emit_close(emitter);
    }
}

static bool is_entered_inside(const spl_emitter *emitter, int loop) {
    for (int pc = loop + 1; pc <= last_in(emitter, loop); pc++) {
        if (emitter->flow->points[pc].is_entered) {
            return true;
        }
    }
    return false;
}

/* The frame's saved position is the function's start or the head of a loop. */
void emit_entries(spl_emitter *emitter) {
    if (!is_entered_inside(emitter, SPL_OUTSIDE)) {
        return;
    }
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, u.l.savedpc));
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_address(emitter, emitter->proto->code);
    emit(emitter, WASM_I32_NE);
    emit_if(emitter);
    emit_get(emitter, LOCAL_SCRATCH);
    emit_set(emitter, LOCAL_PASSED_JUMP);
    emit_passing_on(emitter, SPL_OUTSIDE);
    emit_br(emitter, emitter->to_interpreter);
    emit_close(emitter);
}

static void emit_loop_head(spl_emitter *emitter) {
    int head = emitter->pc;
    emitter->labels[head].loop = emit_open(emitter, WASM_LOOP, WASM_VOID);
    emit_blocks_of(emitter, head);
    if (is_entered_inside(emitter, head)) {
        emit_get(emitter, LOCAL_PASSED_JUMP);
        emit_if(emitter);
        emit_passing_on(emitter, head);
        emit_close(emitter);
    }
}

/* A run is known when compiling, so falling into a label ends one too. */
void emit_labels_before(spl_emitter *emitter) {
    int pc = emitter->pc;
    bool has_label = emitter->flow->points[pc].has_label;
    bool is_loop = spl_flow_is_loop(emitter->flow, pc);
    if ((has_label || is_loop) && emitter->run_start < pc) {
        emit_pay(emitter, pc, 0);
        emit_close(emitter);
        emitter->run_start = pc;
    }
    if (has_label) {
        emit_close(emitter);
    }
    if (is_loop) {
        emit_loop_head(emitter);
    }
}

void emit_loop_ends_before(spl_emitter *emitter, int next_pc) {
    const spl_flow_point *points = emitter->flow->points;
    int loop =
        spl_flow_is_loop(emitter->flow, emitter->pc) ? emitter->pc : points[emitter->pc].loop;
    for (; loop != SPL_OUTSIDE && points[loop].loop_end < next_pc; loop = points[loop].loop) {
        emit_close(emitter);
    }
}

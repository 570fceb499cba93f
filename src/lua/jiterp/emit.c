#include "lprefix.h"

#include "emit.h"

#include <stdlib.h>

static void emit_load_constant(spl_emitter *emitter, spl_operand constant) {
    emit_store_operand(emitter, spl_slot_a(emitter, 0), &constant);
}

static void emit_load_float(spl_emitter *emitter) {
    spl_operand number = {.index = SPL_CONSTANT};
    setfltvalue(&number.constant, GETARG_sBx(emitter->instruction));
    emit_load_constant(emitter, number);
}

static void emit_load_nils(spl_emitter *emitter) {
    for (int above = 0; above <= GETARG_B(emitter->instruction); above++) {
        emit_store_tag(emitter, spl_slot_a(emitter, above), LUA_VNIL);
    }
}

/* Returns false for an instruction that does more than load a register. */
static bool emit_loading(spl_emitter *emitter) {
    const Proto *proto = emitter->proto;
    Instruction instruction = emitter->instruction;
    spl_slot a = spl_slot_a(emitter, 0);

    switch (GET_OPCODE(instruction)) {
    case OP_MOVE:
        emit_copy(emitter, a, spl_slot_b(emitter));
        return true;
    case OP_LOADI:
        emit_load_constant(emitter, spl_integer_operand(GETARG_sBx(instruction)));
        return true;
    case OP_LOADF:
        emit_load_float(emitter);
        return true;
    case OP_LOADK:
        emit_load_constant(emitter, spl_constant_operand(proto, GETARG_Bx(instruction)));
        return true;
    case OP_LOADFALSE:
        emit_store_tag(emitter, a, LUA_VFALSE);
        return true;
    case OP_LFALSESKIP:
        emit_store_tag(emitter, a, LUA_VFALSE);
        emit_jump(emitter);
        return true;
    case OP_LOADTRUE:
        emit_store_tag(emitter, a, LUA_VTRUE);
        return true;
    case OP_LOADNIL:
        emit_load_nils(emitter);
        return true;
    case OP_GETUPVAL:
        emit_find_upvalue(emitter, GETARG_B(instruction));
        emit_copy(emitter, a, SPL_POINTED_SLOT);
        return true;
    default:
        return false;
    }
}

static void emit_varargs_prepare(spl_emitter *emitter) {
    emit_helper(emitter, SPL_HELPER_varargs);
    emit_load_base(emitter);
}

typedef void (*emit_function)(spl_emitter *emitter);

static const emit_function emit_by_opcode[NUM_OPCODES] = {
    [OP_SETUPVAL] = emit_set_upvalue,
    [OP_GETTABUP] = emit_get_field,
    [OP_GETFIELD] = emit_get_field,
    [OP_GETTABLE] = emit_get_indexed,
    [OP_GETI] = emit_get_indexed,
    [OP_SELF] = emit_get_method,
    [OP_SETTABUP] = emit_set_field,
    [OP_SETFIELD] = emit_set_field,
    [OP_SETTABLE] = emit_set_indexed,
    [OP_SETI] = emit_set_indexed,
    [OP_UNM] = emit_negation,
    [OP_BNOT] = emit_negation,
    [OP_NOT] = emit_not,
    [OP_JMP] = emit_jump,
    [OP_TEST] = emit_truth_test,
    [OP_TESTSET] = emit_truth_test,
    [OP_CALL] = emit_call,
    [OP_TAILCALL] = emit_tail_call,
    [OP_RETURN] = emit_return,
    [OP_RETURN0] = emit_return,
    [OP_RETURN1] = emit_return,
    [OP_FORPREP] = emit_for_prepare,
    [OP_FORLOOP] = emit_for_loop,
    [OP_TFORPREP] = emit_iterator_prepare,
    [OP_TFORLOOP] = emit_iterator_loop,
    [OP_VARARGPREP] = emit_varargs_prepare,
};

/* The first helper does no instruction, so it can stand for the gaps in this table. */
#define NO_HELPER SPL_HELPER_tick

/* The instructions that have no inline path. */
static const spl_helper helper_by_opcode[NUM_OPCODES] = {
    [OP_NEWTABLE] = SPL_HELPER_new_table,
    [OP_SETLIST] = SPL_HELPER_set_list,
    [OP_LEN] = SPL_HELPER_unary,
    [OP_CONCAT] = SPL_HELPER_concat,
    [OP_CLOSE] = SPL_HELPER_close,
    [OP_TBC] = SPL_HELPER_mark_to_close,
    [OP_TFORCALL] = SPL_HELPER_call_iterator,
    [OP_CLOSURE] = SPL_HELPER_closure,
    [OP_VARARG] = SPL_HELPER_varargs,
};

static void emit_instruction(spl_emitter *emitter) {
    OpCode opcode = GET_OPCODE(emitter->instruction);
    if (opcode >= OP_ADDI && opcode <= OP_SHR) {
        emit_arithmetic(emitter);
    } else if (opcode >= OP_EQ && opcode <= OP_GEI) {
        emit_comparison(emitter);
    } else if (emit_by_opcode[opcode] != NULL) {
        emit_by_opcode[opcode](emitter);
    } else if (helper_by_opcode[opcode] != NO_HELPER) {
        emit_helper(emitter, helper_by_opcode[opcode]);
    } else if (!emit_loading(emitter)) {
        emit_hand_back(emitter); /* LOADKX, which only a far larger function would need */
    }
}

static void emit_prologue(spl_emitter *emitter) {
    static const uint8_t locals[] = {
        3, LOCAL_INTEGER - LOCAL_BASE, WASM_I32, 1, WASM_I64, 1, WASM_F64,
    };
    spl_wasm_append(emitter->wasm, locals, sizeof locals);

    emit_load_base(emitter);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, func));
    emit_access(emitter, WASM_I32_LOAD, 0);
    emit_set(emitter, LOCAL_CLOSURE);

    /* No hook is set and the base is fresh, so whatever the flag holds is stale. */
    emit_get(emitter, LOCAL_FRAME);
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_STORE, offsetof(CallInfo, u.l.trap));
}

static void emit_instructions(spl_emitter *emitter, uint32_t *wasm_offsets) {
    const Proto *proto = emitter->proto;
    for (int pc = 0; pc < proto->sizecode;) {
        int next_pc = pc + spl_width_at(proto, pc);
        emitter->pc = pc;
        emitter->instruction = proto->code[pc];
        emit_labels_before(emitter);
        wasm_offsets[next_pc - 1] = SPL_NO_CODE;
        wasm_offsets[pc] = (uint32_t)emitter->wasm->size;
        emit_instruction(emitter);
        emit_loop_ends_before(emitter, next_pc);
        pc = next_pc;
    }
}

void spl_emit_function(const global_State *lua, const Proto *proto, const spl_flow *flow,
                       spl_wasm *body, uint32_t *wasm_offsets) {
    spl_emitter emitter = {
        .wasm = body,
        .proto = proto,
        .flow = flow,
        .index_event = lua->tmname[TM_INDEX],
        .labels = calloc((size_t)proto->sizecode, sizeof(spl_point_labels)),
    };
    if (emitter.labels == NULL) {
        body->is_out_of_memory = true;
        return;
    }
    emit_prologue(&emitter);
    emitter.to_interpreter = emit_block(&emitter);
    emit_blocks_of(&emitter, SPL_OUTSIDE);
    emit_entries(&emitter);
    emit_instructions(&emitter, wasm_offsets);
    emit_close(&emitter);
    emit_i32(&emitter, SPL_INTERPRET);
    emit(&emitter, WASM_END);
    free(emitter.labels);
}

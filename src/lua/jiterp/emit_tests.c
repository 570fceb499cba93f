/* The instructions that test something, each together with the jump that follows it. */
#include "lprefix.h"

#include "emit.h"

/* Each path branches on its own result, which the engine turns into one compare and jump. */
typedef struct outcomes {
    spl_label when_true;
    spl_label when_false;
} outcomes;

/* By LUA_OPEQ, LUA_OPLT and LUA_OPLE. */
static const spl_wasm_opcode on_integers[] = {WASM_I64_EQ, WASM_I64_LT_S, WASM_I64_LE_S};
static const spl_wasm_opcode on_floats[] = {WASM_F64_EQ, WASM_F64_LT, WASM_F64_LE};

static void emit_decide(spl_emitter *emitter, outcomes to) {
    emit_br_if(emitter, to.when_true);
    emit_br(emitter, to.when_false);
}

/* Falls through unless both operands have the tag. */
static void emit_number_path(spl_emitter *emitter, const spl_binary *test, int tag, outcomes to) {
    void (*emit_number)(spl_emitter *, const spl_operand *) =
        tag == LUA_VNUMINT ? emit_integer : emit_float;

    spl_label other = emit_block(emitter);
    emit_unless_operand_tag(emitter, &test->left, tag, other);
    emit_unless_operand_tag(emitter, &test->right, tag, other);
    emit_number(emitter, &test->left);
    emit_number(emitter, &test->right);
    emit(emitter, (tag == LUA_VNUMINT ? on_integers : on_floats)[test->operation]);
    emit_decide(emitter, to);
    emit_close(emitter);
}

static void emit_slow_path(spl_emitter *emitter, outcomes to) {
    emit_helper_at(emitter, SPL_HELPER_compare, emitter->pc);
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_with_i32(emitter, WASM_I32_EQ, SPL_COMPARE_TRAPPED);
    emit_br_if(emitter, emitter->to_interpreter);
    emit_get(emitter, LOCAL_SCRATCH);
    emit_decide(emitter, to);
}

/* With an immediate, which is small enough to be exact as a float, or a register. */
static void emit_numeric(spl_emitter *emitter, const spl_binary *test, outcomes to) {
    emit_number_path(emitter, test, LUA_VNUMINT, to);
    emit_number_path(emitter, test, LUA_VNUMFLT, to);
    if (GET_OPCODE(emitter->instruction) == OP_EQI) {
        emit_br(emitter, to.when_false);
    } else {
        emit_slow_path(emitter, to);
    }
}

static void emit_equals_constant(spl_emitter *emitter, const spl_binary *test, outcomes to) {
    spl_slot a = spl_slot_a(emitter, 0);
    const TValue *constant = &test->right.constant;
    if (ttisnil(constant)) {
        emit_type(emitter, a);
        emit_decide(emitter, (outcomes){to.when_false, to.when_true});
    } else if (ttisboolean(constant)) {
        emit_has_tag(emitter, a, rawtt(constant));
        emit_decide(emitter, to);
    } else if (ttisshrstring(constant)) {
        emit_unless_tag(emitter, a, rawtt(constant), to.when_false);
        emit_value(emitter, WASM_I32_LOAD, a);
        emit_address(emitter, tsvalue(constant));
        emit(emitter, WASM_I32_EQ);
        emit_decide(emitter, to);
    } else {
        if (ttisnumber(constant)) {
            emit_number_path(emitter, test, rawtt(constant), to);
        }
        emit_slow_path(emitter, to);
    }
}

static void emit_equals_register(spl_emitter *emitter, const spl_binary *test, outcomes to) {
    spl_slot a = spl_slot_a(emitter, 0);
    spl_slot b = spl_slot_b(emitter);
    emit_number_path(emitter, test, LUA_VNUMINT, to);

    emit_type(emitter, a);
    emit_type(emitter, b);
    emit(emitter, WASM_I32_NE);
    emit_br_if(emitter, to.when_false);

    spl_label other = emit_block(emitter);
    emit_unless_tag(emitter, a, ctb(LUA_VSHRSTR), other);
    emit_value(emitter, WASM_I32_LOAD, a);
    emit_value(emitter, WASM_I32_LOAD, b);
    emit(emitter, WASM_I32_EQ);
    emit_decide(emitter, to);
    emit_close(emitter);
    emit_slow_path(emitter, to);
}

void emit_comparison(spl_emitter *emitter) {
    spl_binary test = spl_decode_comparison(emitter->proto, emitter->instruction);
    spl_label onwards = emit_block(emitter);
    spl_label jump = emit_block(emitter);
    outcomes to =
        GETARG_k(emitter->instruction) ? (outcomes){jump, onwards} : (outcomes){onwards, jump};

    if (GET_OPCODE(emitter->instruction) == OP_EQ) {
        emit_equals_register(emitter, &test, to);
    } else if (GET_OPCODE(emitter->instruction) == OP_EQK) {
        emit_equals_constant(emitter, &test, to);
    } else {
        emit_numeric(emitter, &test, to);
    }
    emit_close(emitter);
    emit_jump(emitter);
    emit_close(emitter);
}

void emit_truth_test(spl_emitter *emitter) {
    bool also_copies = GET_OPCODE(emitter->instruction) == OP_TESTSET;
    spl_slot tested = also_copies ? spl_slot_b(emitter) : spl_slot_a(emitter, 0);
    emit_is_false(emitter, tested);
    if (GETARG_k(emitter->instruction)) {
        emit(emitter, WASM_I32_EQZ);
    }
    emit_if(emitter);
    if (also_copies) {
        emit_copy(emitter, spl_slot_a(emitter, 0), tested);
    }
    emit_jump(emitter);
    emit_close(emitter);
}

/* The instructions that test something, each together with the jump that follows it. */
#include "lprefix.h"

#include "emit.h"

/* Two values of one of these are equal only if they are the same, and never equal to another. */
#define TYPES_BY_IDENTITY (TYPES_TAG_ONLY | TYPE_SHORT_STRING | TYPE_LUA_FUNCTION | TYPE_BUILTIN)
#define LARGEST_EXACT_INTEGER (INT64_C(1) << 53)

/* By LUA_OPEQ, LUA_OPLT and LUA_OPLE. */
static const spl_wasm_opcode on_integers[] = {WASM_I64_EQ, WASM_I64_LT_S, WASM_I64_LE_S};
static const spl_wasm_opcode on_floats[] = {WASM_F64_EQ, WASM_F64_LT, WASM_F64_LE};

/* ---- Each of these leaves the condition in LOCAL_CONDITION, or fails ---- */

static void emit_on_integers(spl_emitter *emitter, const spl_binary *test) {
    emit_payload(emitter, test->left, TYPE_INTEGER);
    emit_payload(emitter, test->right, TYPE_INTEGER);
    emit(emitter, on_integers[test->operation]);
    emit_set(emitter, LOCAL_CONDITION);
}

/* Lua compares an integer with a float exactly, which converting it would not always be. */
static void emit_check_exactness(spl_emitter *emitter, spl_operand operand, spl_types types) {
    if (!(types & TYPE_INTEGER)) {
        return;
    }
    emit_has_type(emitter, operand, TYPE_INTEGER);
    emit_payload(emitter, operand, TYPE_INTEGER);
    emit_with_i64(emitter, WASM_I64_ADD, LARGEST_EXACT_INTEGER);
    emit_with_i64(emitter, WASM_I64_GE_U, 2 * LARGEST_EXACT_INTEGER);
    emit(emitter, WASM_I32_AND);
    emit_fail_if(emitter);
}

void emit_compare_numbers(spl_emitter *emitter, const spl_binary *test, spl_types left,
                          spl_types right) {
    if (!((left | right) & TYPE_FLOAT)) {
        emit_expect(emitter, test->left, TYPE_INTEGER);
        emit_expect(emitter, test->right, TYPE_INTEGER);
        emit_on_integers(emitter, test);
        return;
    }
    spl_merge *compared = emit_open_merge(emitter, SPL_ALL_ABOVE);
    if (left & right & TYPE_INTEGER) {
        spl_state before;
        emit_has_type(emitter, test->left, TYPE_INTEGER);
        emit_has_type(emitter, test->right, TYPE_INTEGER);
        emit(emitter, WASM_I32_AND);
        emit_when(emitter, &before);
        emit_on_integers(emitter, test);
        emit_goto(emitter, compared);
        emit_when_ends(emitter, &before);
    }
    bool has_immediate = spl_opcode(emitter) >= OP_EQI && spl_opcode(emitter) <= OP_GEI;
    emit_check_exactness(emitter, test->left, has_immediate ? 0 : left);
    emit_check_exactness(emitter, test->right, has_immediate ? 0 : right);
    emit_as_float(emitter, test->left, left);
    emit_as_float(emitter, test->right, right);
    emit(emitter, on_floats[test->operation]);
    emit_set(emitter, LOCAL_CONDITION);
    emit_close_merge(emitter, compared);
}

/* `known` has the type, and `other` is equal to it only if it has the same. */
static void emit_is_same(spl_emitter *emitter, spl_operand known, spl_operand other,
                         spl_types type) {
    emit_expect(emitter, known, type);
    emit_has_type(emitter, other, type);
    if (!(type & TYPES_TAG_ONLY)) {
        emit_payload(emitter, known, type);
        emit_payload(emitter, other, type);
        emit(emitter, type == TYPE_INTEGER ? WASM_I64_EQ : WASM_I32_EQ);
        emit(emitter, WASM_I32_AND);
    }
    emit_set(emitter, LOCAL_CONDITION);
}

static void emit_any_equality(spl_emitter *emitter, const spl_binary *test) {
    emit_get(emitter, LOCAL_STATE);
    emit_address_of(emitter, test->left, 0);
    emit_address_of(emitter, test->right, 1);
    emit_call_import(emitter, IMPORT_equal);
    emit_tee(emitter, LOCAL_CONDITION);
    emit_with_i32(emitter, WASM_I32_LT_S, 0);
    emit_fail_if(emitter);
}

static void emit_order_of_strings(spl_emitter *emitter, const spl_binary *test) {
    emit_expect_string(emitter, test->left);
    emit_expect_string(emitter, test->right);
    emit_address_of(emitter, test->left, 0);
    emit_address_of(emitter, test->right, 1);
    emit_i32(emitter, test->operation == LUA_OPLE);
    emit_call_import(emitter, IMPORT_sorts_before);
    emit_tee(emitter, LOCAL_CONDITION);
    emit_with_i32(emitter, WASM_I32_LT_S, 0);
    emit_fail_if(emitter);
}

static bool is_by_identity(spl_types types) {
    return spl_is_single(types) && (types & TYPES_BY_IDENTITY);
}

static void emit_equality(spl_emitter *emitter, const spl_binary *test, spl_types left,
                          spl_types right) {
    if (is_by_identity(right)) {
        emit_is_same(emitter, test->right, test->left, right);
    } else if (is_by_identity(left) && spl_opcode(emitter) == OP_EQ) {
        emit_is_same(emitter, test->left, test->right, left);
    } else if (spl_is_within(left | right, TYPES_NUMBER)) {
        emit_compare_numbers(emitter, test, left, right);
    } else if (right == TYPE_INTEGER && !(left & TYPE_FLOAT)) {
        emit_has_type(emitter, test->left, TYPE_FLOAT);
        emit_fail_if(emitter);
        emit_is_same(emitter, test->right, test->left, right);
    } else {
        emit_any_equality(emitter, test);
    }
}

static void emit_by_helper(spl_emitter *emitter) {
    emit_call_out_for_result(emitter, IMPORT_compare);
    emit_tee(emitter, LOCAL_CONDITION);
    emit_with_i32(emitter, WASM_I32_EQ, SPL_COMPARE_TRAPPED);
    emit_br_if(emitter, emitter->to_interpreter);
}

/* ---- The instructions ---- */

void emit_comparison(spl_emitter *emitter) {
    spl_binary test = spl_decode_comparison(emitter->at.unit->proto, emitter->at.instruction);
    spl_types left = spl_likely_types(emitter, test.left, emitter->at.seen->left);
    spl_types right = spl_likely_types(emitter, test.right, emitter->at.seen->right);

    spl_attempt attempt;
    emit_try(emitter, &attempt);
    if (test.operation == LUA_OPEQ) {
        emit_equality(emitter, &test, left, right);
    } else if ((left & TYPES_NUMBER) && (right & TYPES_NUMBER)) {
        emit_compare_numbers(emitter, &test, left, right);
    } else if (spl_is_within(left | right, TYPES_STRING)) {
        emit_order_of_strings(emitter, &test);
    } else {
        emit_fail(emitter);
    }
    if (emit_else(emitter, &attempt)) {
        (emitter->at.may_exit ? emit_exit : emit_by_helper)(emitter);
    }
    emit_end_try(emitter, &attempt);
    if (emitter->at.site->is_set_apart) {
        spl_add_site(emitter, SITE_REJOINED, 0); /* its toll serves both ways */
    }

    emit_get(emitter, LOCAL_CONDITION);
    if (!GETARG_k(emitter->at.instruction)) {
        emit(emitter, WASM_I32_EQZ);
    }
    emit_jump_if(emitter);
}

static void emit_taken_test(spl_emitter *emitter, spl_operand tested) {
    if (spl_opcode(emitter) == OP_TESTSET) {
        emit_move(emitter, spl_above_a(emitter, 0), tested);
    }
    emit_jump(emitter);
}

void emit_truth_test(spl_emitter *emitter) {
    bool also_copies = spl_opcode(emitter) == OP_TESTSET;
    bool jumps_if_true = GETARG_k(emitter->at.instruction);
    spl_operand tested = also_copies ? spl_operand_b(emitter) : spl_above_a(emitter, 0);
    spl_types known = spl_known_type(emitter, tested);
    if (known != TYPES_ANY) {
        if (jumps_if_true == !(known & TYPES_FALSY)) {
            emit_taken_test(emitter, tested);
        }
        return;
    }
    spl_state before;
    emit_is_falsy(emitter, tested);
    if (jumps_if_true) {
        emit(emitter, WASM_I32_EQZ);
    }
    emit_when(emitter, &before);
    emit_taken_test(emitter, tested);
    emit_when_ends(emitter, &before);
}

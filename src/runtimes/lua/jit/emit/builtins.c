/* The builtins that need no call. Each makes all of its checks before it writes a result. */
#include "lprefix.h"

#include "emit.h"

#include "jit/base/intrinsics.h"

#define MAX_ASSERT_ARGUMENTS 3
#define TWO_TO_THE_63 9223372036854775808.0

static spl_operand argument(const spl_emitter *emitter, int number) {
    return spl_above_a(emitter, number);
}

static spl_types types_of_argument(const spl_emitter *emitter, int number) {
    const spl_observation *seen = emitter->at.seen;
    return spl_likely_types(emitter, argument(emitter, number),
                            number == 1 ? seen->left : seen->right);
}

static int emit_result(spl_emitter *emitter, spl_types type) {
    emit_define_computed(emitter, type);
    return 1;
}

static int emit_arguments_as_results(spl_emitter *emitter, int count) {
    for (int index = 0; index < count; index++) {
        emit_move(emitter, spl_above_a(emitter, index), argument(emitter, index + 1));
    }
    return count;
}

/* ---- The basic library ---- */

static int emit_assert(spl_emitter *emitter) {
    emit_is_falsy(emitter, argument(emitter, 1));
    emit_fail_if(emitter);
    return emit_arguments_as_results(emitter, emitter->at.seen->arguments);
}

static int emit_type(spl_emitter *emitter) {
    spl_types known = spl_known_type(emitter, argument(emitter, 1));
    TString *const *names = emitter->lua->spl_names;
    if (known != TYPES_ANY) {
        emit_address(emitter, names[novariant(spl_tag_of(known))]);
    } else {
        emit_basic_type_at(emitter,
                           spl_address_of_slot(spl_slot_of(emitter, argument(emitter, 1))));
        emit_with_i32(emitter, WASM_I32_MUL, sizeof(TString *));
        emit_access(emitter, WASM_I32_LOAD, (uintptr_t)names);
    }
    return emit_result(emitter, TYPE_SHORT_STRING);
}

static int emit_set_metatable(spl_emitter *emitter) {
    emit_take_table(emitter, argument(emitter, 1));
    emit_expect(emitter, argument(emitter, 2), TYPE_TABLE);
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_payload(emitter, argument(emitter, 2), TYPE_TABLE);
    emit_call_import(emitter, IMPORT_set_metatable);
    emit_fail_unless(emitter);
    return emit_arguments_as_results(emitter, 1);
}

static int emit_pointed_result(spl_emitter *emitter) {
    emit_define_from(emitter, spl_above_a(emitter, 0), SPL_POINTED_VALUE, TYPES_ANY);
    return 1;
}

static int emit_get_metatable(spl_emitter *emitter) {
    emit_get(emitter, LOCAL_STATE);
    emit_address_of(emitter, argument(emitter, 1), 0);
    emit_call_import(emitter, IMPORT_metatable);
    emit_set(emitter, LOCAL_POINTER);
    return emit_pointed_result(emitter);
}

static int emit_raw_get(spl_emitter *emitter) {
    emitter->at.may_exit = false; /* a long string is as usual a key */
    emit_take_table(emitter, argument(emitter, 1));
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_address_of(emitter, argument(emitter, 2), 0);
    emit_call_import(emitter, IMPORT_raw_get);
    emit_tee(emitter, LOCAL_POINTER);
    emit_fail_unless(emitter);
    return emit_pointed_result(emitter);
}

/* The table is already where the iterator's state goes. */
static int emit_iterator(spl_emitter *emitter, spl_intrinsic step, spl_operand start) {
    emit_i32(emitter, (int32_t)(uintptr_t)spl_intrinsic_functions[step]);
    emit_result(emitter, TYPE_BUILTIN);
    emit_move(emitter, spl_above_a(emitter, ITERATOR_CONTROL), start);
    return 3;
}

static int emit_pairs(spl_emitter *emitter) {
    emit_take_table(emitter, argument(emitter, 1));
    emit_load(emitter, WASM_I32_LOAD, LOCAL_TABLE, offsetof(Table, metatable));
    emit_if(emitter);
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_call_import(emitter, IMPORT_has_own_pairs);
    emit_fail_if(emitter);
    emit_close(emitter);
    return emit_iterator(emitter, INTRINSIC_NEXT, spl_tag_operand(LUA_VNIL));
}

static int emit_ipairs(spl_emitter *emitter) {
    return emit_iterator(emitter, INTRINSIC_IPAIRS_STEP, spl_integer_operand(0));
}

/* ---- math ---- */

static void emit_float_argument(spl_emitter *emitter) {
    emit_as_float(emitter, argument(emitter, 1), emitter->at.seen->left);
}

/* The one type of number that the first argument is checked to have. */
static spl_types emit_expect_number(spl_emitter *emitter) {
    spl_types type = types_of_argument(emitter, 1) & TYPE_FLOAT ? TYPE_FLOAT : TYPE_INTEGER;
    emit_expect(emitter, argument(emitter, 1), type);
    return type;
}

static void emit_rounded_float(spl_emitter *emitter) {
    emit_payload(emitter, argument(emitter, 1), TYPE_FLOAT);
    emit(emitter, emitter->at.seen->intrinsic == INTRINSIC_FLOOR ? WASM_F64_FLOOR : WASM_F64_CEIL);
    emit_tee(emitter, LOCAL_FLOAT);
    emit(emitter, WASM_F64_ABS);
    spl_wasm_f64(emitter->wasm, TWO_TO_THE_63);
    emit(emitter, WASM_F64_LT);
    emit_fail_unless(emitter);
    emit_get(emitter, LOCAL_FLOAT);
    emit(emitter, WASM_I64_TRUNC_F64_S);
}

static int emit_rounding(spl_emitter *emitter) {
    spl_operand value = argument(emitter, 1);
    if (types_of_argument(emitter, 1) == TYPES_NUMBER) {
        emit_has_type(emitter, value, TYPE_FLOAT);
        emit_open(emitter, WASM_IF, WASM_I64);
        emit_rounded_float(emitter);
        emit(emitter, WASM_ELSE);
        emit_has_type(emitter, value, TYPE_INTEGER);
        emit_fail_unless(emitter);
        emit_payload(emitter, value, TYPE_INTEGER);
        emit_close(emitter);
    } else if (emit_expect_number(emitter) == TYPE_FLOAT) {
        emit_rounded_float(emitter);
    } else {
        emit_payload(emitter, value, TYPE_INTEGER);
    }
    return emit_result(emitter, TYPE_INTEGER);
}

static int emit_absolute(spl_emitter *emitter) {
    spl_types type = emit_expect_number(emitter);
    spl_operand value = argument(emitter, 1);
    if (type == TYPE_FLOAT) {
        emit_payload(emitter, value, type);
        emit(emitter, WASM_F64_ABS);
    } else {
        emit_i64(emitter, 0);
        emit_payload(emitter, value, type);
        emit(emitter, WASM_I64_SUB);
        emit_payload(emitter, value, type);
        emit_payload(emitter, value, type);
        emit_with_i64(emitter, WASM_I64_LT_S, 0);
        emit(emitter, WASM_SELECT);
    }
    return emit_result(emitter, type);
}

/* The first argument wins a tie, and wins against NaN. The winner keeps its type. */
static int emit_extreme(spl_emitter *emitter) {
    int lower = emitter->at.seen->intrinsic == INTRINSIC_MAX ? 1 : 2;
    int higher = 3 - lower;
    const spl_binary second_wins = {LUA_OPLT, argument(emitter, lower), argument(emitter, higher)};
    emit_compare_numbers(emitter, &second_wins, types_of_argument(emitter, lower),
                         types_of_argument(emitter, higher));

    spl_types type = spl_known_type(emitter, argument(emitter, 1));
    if (type != TYPES_ANY && type == spl_known_type(emitter, argument(emitter, 2))) {
        emit_payload(emitter, argument(emitter, 2), type);
        emit_payload(emitter, argument(emitter, 1), type);
        emit_get(emitter, LOCAL_CONDITION);
        emit(emitter, WASM_SELECT);
        return emit_result(emitter, type);
    }
    spl_state before;
    spl_merge *chosen = emit_open_merge(emitter, spl_slot_of(emitter, argument(emitter, 1)));
    emit_get(emitter, LOCAL_CONDITION);
    emit_when(emitter, &before);
    emit_move(emitter, spl_above_a(emitter, 0), argument(emitter, 2));
    emit_goto(emitter, chosen);
    emit_when_ends(emitter, &before);
    emit_arguments_as_results(emitter, 1);
    emit_close_merge(emitter, chosen);
    return 1;
}

static int emit_square_root(spl_emitter *emitter) {
    emit_float_argument(emitter);
    emit(emitter, WASM_F64_SQRT);
    return emit_result(emitter, TYPE_FLOAT);
}

static int emit_transcendental(spl_emitter *emitter) {
    _Static_assert(INTRINSIC_LOG - INTRINSIC_SIN == IMPORT_log - IMPORT_sin, "in the same order");
    emit_float_argument(emitter);
    emit_call_import(emitter, IMPORT_sin + (emitter->at.seen->intrinsic - INTRINSIC_SIN));
    return emit_result(emitter, TYPE_FLOAT);
}

/* ---- string and table ---- */

/* Pushes the byte at the second argument, or at 1. A third must name the same one. */
static void emit_single_byte(spl_emitter *emitter) {
    int arguments = emitter->at.seen->arguments;
    spl_operand position = arguments >= 2 ? argument(emitter, 2) : spl_integer_operand(1);
    emit_expect_string(emitter, argument(emitter, 1));
    emit_expect(emitter, position, TYPE_INTEGER);
    if (arguments == 3) {
        emit_expect(emitter, argument(emitter, 3), TYPE_INTEGER);
        emit_payload(emitter, position, TYPE_INTEGER);
        emit_payload(emitter, argument(emitter, 3), TYPE_INTEGER);
        emit(emitter, WASM_I64_NE);
        emit_fail_if(emitter);
    }
    emit_payload(emitter, position, TYPE_INTEGER);
    emit_with_i64(emitter, WASM_I64_SUB, 1);
    emit_tee(emitter, LOCAL_INTEGER);
    emit_string_length(emitter, argument(emitter, 1));
    emit(emitter, WASM_I64_GE_U);
    emit_fail_if(emitter);

    emit_get(emitter, LOCAL_KEY);
    emit_get(emitter, LOCAL_INTEGER);
    emit(emitter, WASM_I32_WRAP_I64);
    emit(emitter, WASM_I32_ADD);
    emit_access(emitter, WASM_I64_LOAD8_U, offsetof(TString, contents));
}

static int emit_byte(spl_emitter *emitter) {
    emit_single_byte(emitter);
    return emit_result(emitter, TYPE_INTEGER);
}

/* The string of the byte on top. The builtin itself has to make it the first time. */
static int emit_character(spl_emitter *emitter) {
    emit(emitter, WASM_I32_WRAP_I64);
    emit_with_i32(emitter, WASM_I32_MUL, sizeof(TString *));
    emit_access(emitter, WASM_I32_LOAD, (uintptr_t)emitter->lua->spl_characters);
    emit_tee(emitter, LOCAL_KEY);
    emit_fail_unless(emitter);
    emit_get(emitter, LOCAL_KEY);
    return emit_result(emitter, TYPE_SHORT_STRING);
}

static int emit_sub(spl_emitter *emitter) {
    emitter->at.may_exit = false; /* a longer part is as usual */
    emit_single_byte(emitter);
    return emit_character(emitter);
}

static int emit_char(spl_emitter *emitter) {
    emit_expect(emitter, argument(emitter, 1), TYPE_INTEGER);
    emit_payload(emitter, argument(emitter, 1), TYPE_INTEGER);
    emit_with_i64(emitter, WASM_I64_GE_U, UCHAR_MAX + 1);
    emit_fail_if(emitter);
    emit_payload(emitter, argument(emitter, 1), TYPE_INTEGER);
    return emit_character(emitter);
}

static int emit_len(spl_emitter *emitter) {
    emit_expect_string(emitter, argument(emitter, 1));
    emit_string_length(emitter, argument(emitter, 1));
    return emit_result(emitter, TYPE_INTEGER);
}

static int emit_insert(spl_emitter *emitter) {
    emitter->at.may_exit = false; /* the table will have to grow */
    emit_take_table(emitter, argument(emitter, 1));
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_address_of(emitter, argument(emitter, 2), 0);
    emit_call_import(emitter, IMPORT_append);
    emit_fail_unless(emitter);
    return 0;
}

static int emit_remove(spl_emitter *emitter) {
    emitter->at.may_exit = false; /* the table may be empty */
    emit_take_table(emitter, argument(emitter, 1));
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_TABLE);
    emit_call_import(emitter, IMPORT_pop);
    emit_tee(emitter, LOCAL_POINTER);
    emit_fail_unless(emitter);
    return emit_pointed_result(emitter);
}

/* ---- Choosing ---- */

static const struct {
    int (*emit)(spl_emitter *emitter);
    uint8_t fewest_arguments;
    uint8_t most_arguments;
    uint8_t cost;
} rules[INTRINSIC_COUNT] = {
    [INTRINSIC_ASSERT] = {emit_assert, 1, MAX_ASSERT_ARGUMENTS, SPL_COST_COMPILED_STEP},
    [INTRINSIC_TYPE] = {emit_type, 1, 1, 2},
    [INTRINSIC_SETMETATABLE] = {emit_set_metatable, 2, 2, 7},
    [INTRINSIC_GETMETATABLE] = {emit_get_metatable, 1, 1, 8},
    [INTRINSIC_RAWGET] = {emit_raw_get, 2, 2, 22},
    [INTRINSIC_PAIRS] = {emit_pairs, 1, 1, 3},
    [INTRINSIC_IPAIRS] = {emit_ipairs, 1, 1, SPL_COST_COMPILED_STEP},
    [INTRINSIC_IPAIRS_STEP] = {.cost = 10},
    [INTRINSIC_NEXT] = {.cost = 18},
    [INTRINSIC_ABS] = {emit_absolute, 1, 1, SPL_COST_COMPILED_STEP},
    [INTRINSIC_CEIL] = {emit_rounding, 1, 1, SPL_COST_COMPILED_ACCESS},
    [INTRINSIC_FLOOR] = {emit_rounding, 1, 1, 1},
    [INTRINSIC_MAX] = {emit_extreme, 2, 2, SPL_COST_COMPILED_STEP},
    [INTRINSIC_MIN] = {emit_extreme, 2, 2, SPL_COST_COMPILED_STEP},
    [INTRINSIC_SQRT] = {emit_square_root, 1, 1, 6},
    [INTRINSIC_SIN] = {emit_transcendental, 1, 1, SPL_COST_POWER},
    [INTRINSIC_COS] = {emit_transcendental, 1, 1, SPL_COST_POWER},
    [INTRINSIC_EXP] = {emit_transcendental, 1, 1, SPL_COST_POWER},
    [INTRINSIC_LOG] = {emit_transcendental, 1, 1, SPL_COST_POWER},
    [INTRINSIC_BYTE] = {emit_byte, 1, 3, 1},
    [INTRINSIC_LEN] = {emit_len, 1, 1, SPL_COST_COMPILED_STEP},
    [INTRINSIC_CHAR] = {emit_char, 1, 1, SPL_COST_COMPILED_ACCESS},
    [INTRINSIC_SUB] = {emit_sub, 3, 3, 4},
    [INTRINSIC_REMOVE] = {emit_remove, 1, 1, 16},
    [INTRINSIC_INSERT] = {emit_insert, 2, 2, 19},
};

bool spl_can_emit_intrinsic(const spl_emitter *emitter) {
    const spl_observation *seen = emitter->at.seen;
    int end = spl_slot_of(emitter, argument(emitter, seen->arguments + 1));
    return !(seen->seen & SEEN_MANY_CALLS) && rules[seen->intrinsic].emit != NULL &&
           seen->arguments >= rules[seen->intrinsic].fewest_arguments &&
           seen->arguments <= rules[seen->intrinsic].most_arguments &&
           end <= emitter->plan->slot_count;
}

void emit_expect_intrinsic(spl_emitter *emitter) {
    spl_intrinsic intrinsic = emitter->at.seen->intrinsic;
    emit_expect(emitter, spl_above_a(emitter, 0), TYPE_BUILTIN);
    emit_payload(emitter, spl_above_a(emitter, 0), TYPE_BUILTIN);
    emit_with_i32(emitter, WASM_I32_NE, (int32_t)(uintptr_t)spl_intrinsic_functions[intrinsic]);
    emit_fail_if(emitter);
    emitter->at.site = spl_add_site(emitter, SITE_INTRINSIC, rules[intrinsic].cost);
    emitter->at.site->intrinsic = intrinsic;
}

int emit_intrinsic(spl_emitter *emitter) {
    return rules[emitter->at.seen->intrinsic].emit(emitter);
}

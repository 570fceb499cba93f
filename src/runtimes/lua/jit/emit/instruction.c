/* One instruction: its site, and which code it gets. */
#include "lprefix.h"

#include "emit.h"

/* Stands in where nothing was observed. */
static const spl_observation anything = {
    .seen = UINT8_MAX,
    .left = TYPES_ANY,
    .right = TYPES_ANY,
    .result = TYPES_ANY,
};

void spl_move_cursor(spl_emitter *emitter, int pc) {
    spl_cursor *at = &emitter->at;
    const spl_observation *observations = at->unit->observations;
    bool has_run = observations != NULL && (observations[pc].seen & SEEN_RUNNING);
    at->pc = pc;
    at->instruction = at->unit->proto->code[pc];
    at->seen = has_run ? &observations[pc] : &anything;
    at->may_exit =
        emitter->plan->may_speculate && spl_is_trusted(at->seen) && !(at->seen->seen & SEEN_SLOW);
}

static void emit_load_constant(spl_emitter *emitter) {
    Instruction instruction = emitter->at.instruction;
    spl_operand constant = spl_tag_operand(LUA_VFALSE);
    switch (spl_opcode(emitter)) {
    case OP_LOADI:
        constant = spl_integer_operand(GETARG_sBx(instruction));
        break;
    case OP_LOADF:
        setfltvalue(&constant.constant, GETARG_sBx(instruction));
        break;
    case OP_LOADK:
        constant = spl_constant_operand(emitter->at.unit->proto, GETARG_Bx(instruction));
        break;
    case OP_LOADTRUE:
        constant = spl_tag_operand(LUA_VTRUE);
        break;
    default:
        break;
    }
    emit_move(emitter, spl_above_a(emitter, 0), constant);
    if (spl_opcode(emitter) == OP_LFALSESKIP) {
        emit_jump(emitter);
    }
}

static void emit_load_nils(spl_emitter *emitter) {
    for (int above = 0; above <= GETARG_B(emitter->at.instruction); above++) {
        emit_define(emitter, spl_above_a(emitter, above), TYPE_NIL);
    }
}

static void emit_copy_register(spl_emitter *emitter) {
    emit_move(emitter, spl_above_a(emitter, 0), spl_operand_b(emitter));
}

static void emit_varargs_prepare(spl_emitter *emitter) {
    emit_call_out(emitter, IMPORT_keep_varargs);
    emit_load_base(emitter);
    emit_check_room(emitter);
}

typedef struct opcode_rule {
    void (*emit)(spl_emitter *emitter);
    int cost;
    spl_import helper; /* which does it all, if there is nothing to emit */
    bool searches;
} opcode_rule;

/* A load costs nothing, since it seldom becomes an instruction of the processor. */
static const opcode_rule rules[NUM_OPCODES] = {
    [OP_MOVE] = {emit_copy_register},
    [OP_LOADI] = {emit_load_constant},
    [OP_LOADF] = {emit_load_constant},
    [OP_LOADK] = {emit_load_constant},
    [OP_LOADFALSE] = {emit_load_constant},
    [OP_LFALSESKIP] = {emit_load_constant},
    [OP_LOADTRUE] = {emit_load_constant},
    [OP_LOADNIL] = {emit_load_nils},
    [OP_GETUPVAL] = {emit_get_upvalue, SPL_COST_COMPILED_STEP},
    [OP_SETUPVAL] = {emit_set_upvalue, SPL_COST_COMPILED_STEP},
    [OP_NEWTABLE] = {emit_new_table, SPL_COST_COMPILED_STEP},
    [OP_SETLIST] = {emit_set_list, SPL_COST_COMPILED_ACCESS},
    [OP_UNM] = {emit_negation, SPL_COST_COMPILED_STEP},
    [OP_BNOT] = {emit_negation, SPL_COST_COMPILED_STEP},
    [OP_NOT] = {emit_not, SPL_COST_COMPILED_STEP},
    [OP_LEN] = {emit_length, SPL_COST_COMPILED_ACCESS},
    [OP_JMP] = {emit_jump, SPL_COST_COMPILED_STEP},
    [OP_TEST] = {emit_truth_test, SPL_COST_COMPILED_TEST},
    [OP_TESTSET] = {emit_truth_test, SPL_COST_COMPILED_TEST},
    [OP_CALL] = {emit_call, SPL_COST_COMPILED_CALL},
    [OP_TAILCALL] = {emit_call, SPL_COST_COMPILED_CALL},
    [OP_RETURN] = {emit_return},
    [OP_RETURN0] = {emit_return},
    [OP_RETURN1] = {emit_return},
    [OP_FORPREP] = {emit_for_prepare, SPL_COST_COMPILED_STEP},
    [OP_FORLOOP] = {emit_for_loop, SPL_COST_COMPILED_STEP},
    [OP_TFORPREP] = {emit_iterator_prepare, SPL_COST_COMPILED_STEP},
    [OP_TFORCALL] = {emit_iterator_call, SPL_COST_COMPILED_STEP},
    [OP_VARARGPREP] = {emit_varargs_prepare, SPL_COST_COMPILED_STEP},
    [OP_CONCAT] = {NULL, SPL_COST_COMPILED_STEP, IMPORT_concat},
    [OP_CLOSE] = {emit_close_variables, SPL_COST_COMPILED_STEP},
    [OP_TBC] = {NULL, SPL_COST_COMPILED_STEP, IMPORT_mark_to_close},
    [OP_CLOSURE] = {NULL, SPL_COST_COMPILED_STEP, IMPORT_closure},
    [OP_VARARG] = {NULL, SPL_COST_COMPILED_STEP, IMPORT_varargs},
};

/* Where nothing was observed, the usual operands are integers, and not all that they might be. */
static bool has_had(const spl_cursor *at, spl_types types) {
    return at->seen != &anything && ((at->seen->left | at->seen->right) & types) != 0;
}

static int cost_of_arithmetic(const spl_cursor *at) {
    spl_binary arithmetic = spl_decode_arithmetic(at->unit->proto, at->instruction);
    int operation = arithmetic.operation;
    bool is_real_power = operation == LUA_OPPOW && !spl_is_square(&arithmetic);
    if (is_real_power || (operation == LUA_OPMOD && has_had(at, TYPE_FLOAT))) {
        return SPL_COST_COMPILED_POWER;
    }
    if (operation != LUA_OPMOD && operation != LUA_OPDIV && operation != LUA_OPIDIV) {
        return SPL_COST_COMPILED_STEP;
    }
    /* The engine multiplies in place of a division by a constant integer. */
    bool multiplies =
        operation != LUA_OPDIV && !has_had(at, TYPE_FLOAT) && spl_is_constant(&arithmetic.right);
    return multiplies ? SPL_COST_COMPILED_DIVISION / 2 : SPL_COST_COMPILED_DIVISION;
}

static int cost_of_access(const spl_observation *seen, bool is_write) {
    if (seen == &anything) {
        return SPL_COST_COMPILED_SEARCH;
    }
    if (spl_follows_chains(seen)) {
        return SPL_COST_SHORTCUT + seen->chain_cost;
    }
    if (!(seen->seen & SEEN_ELSEWHERE)) {
        bool misses_table = seen->seen & (SEEN_INHERITED | SEEN_ABSENT);
        return misses_table ? SPL_COST_COMPILED_SEARCH : SPL_COST_COMPILED_ACCESS;
    }
    if (!(seen->right & (TYPE_INTEGER | TYPES_STRING))) {
        return SPL_COST_HASHING;
    }
    /* A list is read beyond its end only now and then. */
    bool reads_list = !is_write && (seen->seen & SEEN_PLACES) == (SEEN_IN_ARRAY | SEEN_ELSEWHERE);
    return reads_list ? SPL_COST_COMPILED_SEARCH : SPL_COST_SHORTCUT;
}

static opcode_rule rule_for_access(const spl_cursor *at) {
    OpCode opcode = GET_OPCODE(at->instruction);
    bool is_write = spl_decode_access(at->unit->proto, at->instruction).is_write;
    bool has_variable_key = opcode == OP_GETTABLE || opcode == OP_SETTABLE;
    bool has_left_array = at->seen != &anything && (at->seen->seen & SEEN_PLACES) != SEEN_IN_ARRAY;
    return (opcode_rule){is_write ? emit_write : emit_read, cost_of_access(at->seen, is_write),
                         .searches = has_variable_key && has_left_array};
}

static opcode_rule rule_for(const spl_emitter *emitter) {
    const spl_cursor *at = &emitter->at;
    OpCode opcode = spl_opcode(emitter);
    if (spl_is_arithmetic(opcode)) {
        return (opcode_rule){emit_arithmetic, cost_of_arithmetic(at)};
    }
    if (spl_is_comparison(opcode)) {
        bool orders_strings = (opcode == OP_LT || opcode == OP_LE) && has_had(at, TYPES_STRING);
        return (opcode_rule){emit_comparison,
                             orders_strings ? SPL_COST_SHORTCUT : SPL_COST_COMPILED_TEST,
                             .searches = orders_strings};
    }
    if (spl_is_access(opcode)) {
        return rule_for_access(at);
    }
    opcode_rule rule = rules[opcode];
    if (rule.emit == emit_call && (at->unit->inlinees[at->pc] || spl_can_emit_intrinsic(emitter))) {
        rule.cost = SPL_COST_COMPILED_STEP;
    } else if (rule.emit == emit_return && at->unit->node == NULL) {
        rule.cost = SPL_COST_COMPILED_RETURN;
    } else if (opcode == OP_LEN) {
        rule.searches = has_had(at, TYPE_TABLE);
    }
    return rule;
}

static bool has_two_ways(OpCode opcode) {
    return testTMode(opcode) || opcode == OP_FORPREP || opcode == OP_FORLOOP ||
           opcode == OP_TFORCALL;
}

void emit_instruction(spl_emitter *emitter) {
    spl_cursor *at = &emitter->at;
    spl_forget(emitter, at->unit->base + at->unit->liveness.heights[at->pc], SPL_ALL_ABOVE);
    opcode_rule rule = rule_for(emitter);
    /* A function that got hot in its first loop has not been seen to return, but will. */
    bool ends_function = rule.emit == emit_return && at->unit->node == NULL;
    if (at->seen == &anything && emitter->plan->omits_unseen && !ends_function) {
        at->site = spl_add_site(emitter, SITE_UNSEEN, 0);
        emit_exit(emitter);
        return;
    }
    at->searches = rule.searches;
    at->site = spl_add_site(emitter, SITE_INSTRUCTION, rule.cost);
    EMIT_STEP(emitter);
    if (rule.emit != NULL) {
        rule.emit(emitter);
    } else if (rule.cost > 0) {
        emit_call_out(emitter, rule.helper);
    } else {
        emit_exit(emitter); /* LOADKX, which only a far larger function would need */
    }
    if (has_two_ways(spl_opcode(emitter))) {
        EMIT_BRANCH(emitter, false);
    }
}

#include "lprefix.h"

#include "feedback.h"

#include "code.h"
#include "decode.h"
#include "intrinsics.h"
#include "ltable.h"
#include "lvm.h"
#include "shortcuts.h"

#define REMEMBERED_READS 4

/* One instruction, as it is about to run. */
typedef struct moment {
    lua_State *L;
    const LClosure *closure;
    StkId base;
    Instruction instruction;
    spl_observation *notes;
} moment;

static const TValue *value_of(const moment *now, const spl_operand *operand) {
    return spl_is_constant(operand) ? &operand->constant : s2v(now->base + operand->index);
}

static const TValue *above_a(const moment *now, int above) {
    return s2v(now->base + GETARG_A(now->instruction) + above);
}

static void note_slow_if(const moment *now, bool is_slow) {
    now->notes->seen |= is_slow ? SEEN_SLOW : 0;
}

static void note_operands(const moment *now, const TValue *left, const TValue *right) {
    now->notes->left |= spl_type_of(left);
    now->notes->right |= spl_type_of(right);
}

/* ---- Operators ---- */

static void observe_arithmetic(const moment *now) {
    spl_binary binary = spl_decode_arithmetic(now->closure->p, now->instruction);
    const TValue *left = value_of(now, &binary.left);
    const TValue *right = value_of(now, &binary.right);
    note_operands(now, left, right);
    spl_types wanted = spl_is_bitwise(binary.operation) ? TYPE_INTEGER : TYPES_NUMBER;
    note_slow_if(now, !spl_is_within(spl_type_of(left) | spl_type_of(right), wanted));
}

static void observe_comparison(const moment *now) {
    spl_binary test = spl_decode_comparison(now->closure->p, now->instruction);
    const TValue *left = value_of(now, &test.left);
    const TValue *right = value_of(now, &test.right);
    note_operands(now, left, right);
    note_slow_if(now, test.operation == LUA_OPEQ
                          ? spl_shortcut_equal(now->L, left, right) == SPL_DECLINED
                          : !ttisnumber(left) || !ttisnumber(right));
}

static void observe_length(const moment *now, const TValue *operand) {
    now->notes->left |= spl_type_of(operand);
    bool is_plain_table = ttistable(operand) && !fasttm(now->L, hvalue(operand)->metatable, TM_LEN);
    note_slow_if(now, !is_plain_table && !ttisstring(operand));
}

/* ---- Tables ---- */

/* Returns the value of a short string in the table itself, or null. */
static const TValue *find_field(Table *table, TString *key, spl_shape *shape) {
    const TValue *value = luaH_getshortstr(table, key);
    if (isempty(value)) {
        return NULL;
    }
    ptrdiff_t node = nodefromval(value) - table->node;
    bool is_same = shape->node == node && shape->size_log == table->lsizenode;
    if (shape->variety == SHAPE_UNSEEN && node <= UINT16_MAX) {
        *shape = (spl_shape){(uint16_t)node, table->lsizenode, SHAPE_ONE};
    } else if (!is_same) {
        shape->variety = SHAPE_MANY;
    }
    return value;
}

static bool is_inherited(const moment *now, Table *metatable, TString *key) {
    const TValue *parent =
        find_field(metatable, G(now->L)->tmname[TM_INDEX], &now->notes->index_shape);
    return parent != NULL && ttistable(parent) &&
           find_field(hvalue(parent), key, &now->notes->inherited_shape) != NULL;
}

static bool is_in_array(const Table *table, const TValue *key) {
    return ttisinteger(key) && l_castS2U(ivalue(key)) - 1 < table->alimit;
}

static int place_of(const moment *now, Table *table, const TValue *key) {
    if (is_in_array(table, key) && !isempty(&table->array[ivalue(key) - 1])) {
        return SEEN_IN_ARRAY;
    }
    if (!ttisshrstring(key)) {
        return SEEN_ELSEWHERE;
    }
    if (find_field(table, tsvalue(key), &now->notes->field_shape) != NULL) {
        return SEEN_IN_FIELD;
    }
    if (table->metatable == NULL) {
        return SEEN_ABSENT;
    }
    return is_inherited(now, table->metatable, tsvalue(key)) ? SEEN_INHERITED : SEEN_ELSEWHERE;
}

static int links_to(const moment *now, Table *table, const TValue *key, int place) {
    if (place != SEEN_ELSEWHERE) {
        return place == SEEN_INHERITED ? 1 : 0;
    }
    int links = 0;
    for (; links < SPL_MAX_PARENTS && isempty(luaH_get(table, key)); links++) {
        const TValue *parent = fasttm(now->L, table->metatable, TM_INDEX);
        if (parent == NULL || !ttistable(parent)) {
            break;
        }
        table = hvalue(parent);
    }
    return links;
}

static void note_chain(const moment *now, int links) {
    spl_observation *notes = now->notes;
    int cost = links * SPL_COST_CHAIN_LINK;
    int before = notes->seen & SEEN_RUNNING ? notes->chain_cost : cost;
    int mean = (before * (REMEMBERED_READS - 1) + cost) / REMEMBERED_READS;
    notes->chain_cost = (uint8_t)(mean < UINT8_MAX ? mean : UINT8_MAX);
}

static void observe_read(const moment *now, const TValue *object, const TValue *key) {
    note_operands(now, object, key);
    const TValue *value = NULL;
    if (ttistable(object)) {
        int place = place_of(now, hvalue(object), key);
        value = spl_shortcut_look_up(now->L, hvalue(object), key);
        now->notes->seen |= value != NULL ? place : 0;
        note_chain(now, value != NULL ? links_to(now, hvalue(object), key, place) : 0);
    } else if (ttisstring(object) && ttisshrstring(key)) {
        Table *metatable = G(now->L)->mt[LUA_TSTRING];
        if (metatable != NULL && is_inherited(now, metatable, tsvalue(key))) {
            const TValue *library = luaH_getshortstr(metatable, G(now->L)->tmname[TM_INDEX]);
            value = luaH_getshortstr(hvalue(library), tsvalue(key));
        }
    }
    now->notes->result |= value != NULL ? spl_type_of(value) : 0;
    note_slow_if(now, value == NULL);
}

static void observe_write(const moment *now, const TValue *object, const TValue *key) {
    note_operands(now, object, key);
    if (!ttistable(object) || fasttm(now->L, hvalue(object)->metatable, TM_NEWINDEX) != NULL) {
        now->notes->seen |= SEEN_SLOW;
    }
    if (!ttistable(object)) {
        return;
    }
    Table *table = hvalue(object);
    int place = place_of(now, table, key);
    if (place == SEEN_IN_ARRAY || place == SEEN_IN_FIELD) {
        now->notes->seen |= place;
    } else if (is_in_array(table, key)) {
        /* An array that is being filled will have to grow. */
        now->notes->seen |= SEEN_SLOW | (table->metatable ? SEEN_ELSEWHERE : SEEN_IN_ARRAY);
    } else {
        now->notes->seen |= SEEN_ELSEWHERE;
        /* Only a constructor's table is sure to have room. */
        note_slow_if(now, GET_OPCODE(now->instruction) != OP_SETFIELD || !spl_has_free_node(table));
    }
}

static void observe_access(const moment *now) {
    spl_access access = spl_decode_access(now->closure->p, now->instruction);
    const TValue *object = access.is_upvalue ? now->closure->upvals[access.object.index]->v.p
                                             : value_of(now, &access.object);
    if (access.is_write) {
        observe_write(now, object, value_of(now, &access.key));
    } else {
        observe_read(now, object, value_of(now, &access.key));
    }
}

/* ---- Calls ---- */

static spl_code *code_of(const moment *now, Proto *callee) {
    return callee == now->closure->p ? callee->tiering : spl_code_of_callee(now->L, callee);
}

void spl_forget_callees(spl_observation *observation) {
    for (int index = 0; index < SPL_MAX_CALLEES; index++) {
        spl_code_release(observation->callees[index]);
        observation->callees[index] = NULL;
    }
}

/* Where there are too many to list, none is likely enough to be worth inlining. */
static void list_callee(spl_observation *notes, spl_code *callee) {
    for (int index = 0; callee != NULL && index < SPL_MAX_CALLEES; index++) {
        if (notes->callees[index] == NULL) {
            notes->callees[index] = spl_code_retain(callee);
        }
        if (notes->callees[index] == callee) {
            return;
        }
    }
    if (callee != NULL) {
        spl_forget_callees(notes);
    }
    notes->has_other_callees = true;
}

static void note_callee(const moment *now, const TValue *function, int arguments) {
    spl_observation *notes = now->notes;
    if ((notes->seen & SEEN_MANY_CALLS) && notes->has_other_callees && notes->callees[0] == NULL) {
        return;
    }
    spl_code *callee = ttisLclosure(function) ? code_of(now, clLvalue(function)->p) : NULL;
    spl_intrinsic intrinsic =
        ttislcf(function) ? spl_intrinsic_of(fvalue(function)) : INTRINSIC_NONE;
    if (!(notes->seen & SEEN_RUNNING) && arguments <= UINT8_MAX) {
        notes->intrinsic = intrinsic;
        notes->arguments = (uint8_t)arguments;
    } else if (notes->callees[0] != callee || notes->intrinsic != intrinsic ||
               notes->arguments != arguments) {
        notes->seen |= SEEN_MANY_CALLS;
    }
    list_callee(notes, callee);
}

static bool is_byte_in_range(const TValue *text, const TValue *position) {
    return ttisstring(text) && ttisinteger(position) &&
           l_castS2U(ivalue(position)) - 1 < tsslen(tsvalue(text));
}

/* For arguments that are common, but that the builtin's inline code does not take. */
static bool is_beyond_intrinsic(const moment *now, int arguments) {
    const TValue *first = above_a(now, 1);
    switch (now->notes->intrinsic) {
    case INTRINSIC_BYTE:
        return arguments >= 2 && (!is_byte_in_range(first, above_a(now, 2)) ||
                                  !luaV_rawequalobj(above_a(now, 2), above_a(now, arguments)));
    case INTRINSIC_PAIRS:
        return !ttistable(first) || spl_shortcut_has_own_pairs(now->L, hvalue(first));
    case INTRINSIC_SETMETATABLE:
        return !ttistable(first) || hvalue(first)->metatable != NULL;
    case INTRINSIC_ABS:
        return !spl_is_single(now->notes->left);
    default:
        return false;
    }
}

static void observe_call(const moment *now) {
    StkId function = now->base + GETARG_A(now->instruction);
    int arguments = spl_argument_count(now->L, function, now->instruction);
    note_callee(now, s2v(function), arguments);
    now->notes->result |= spl_type_of(s2v(function));
    now->notes->left |= arguments >= 1 ? spl_type_of(above_a(now, 1)) : 0;
    now->notes->right |= arguments >= 2 ? spl_type_of(above_a(now, 2)) : 0;
    note_slow_if(now, arguments >= 1 && is_beyond_intrinsic(now, arguments));
}

static void observe_iteration(const moment *now) {
    note_callee(now, above_a(now, 0), 0);
    const TValue *control = above_a(now, ITERATOR_CONTROL);
    if (now->notes->intrinsic == INTRINSIC_IPAIRS_STEP && ttisinteger(control)) {
        spl_operand next = spl_integer_operand(l_castU2S(l_castS2U(ivalue(control)) + 1));
        observe_read(now, above_a(now, 1), &next.constant);
    }
}

/* ---- Any instruction ---- */

static void observe_other(const moment *now) {
    int b = GETARG_B(now->instruction);
    switch (GET_OPCODE(now->instruction)) {
    case OP_GETUPVAL:
        now->notes->result |= spl_type_of(now->closure->upvals[b]->v.p);
        break;
    case OP_UNM:
    case OP_BNOT:
        now->notes->left |= spl_type_of(s2v(now->base + b));
        note_slow_if(now, !ttisnumber(s2v(now->base + b)));
        break;
    case OP_LEN:
        observe_length(now, s2v(now->base + b));
        break;
    case OP_CALL:
    case OP_TAILCALL:
        observe_call(now);
        break;
    case OP_TFORCALL:
        observe_iteration(now);
        break;
    case OP_CLOSE:
        note_slow_if(now, now->L->tbclist.p >= now->base + GETARG_A(now->instruction));
        break;
    case OP_FORPREP:
        note_slow_if(now, !ttisinteger(above_a(now, FOR_INDEX)) ||
                              !ttisinteger(above_a(now, FOR_LIMIT)));
        break;
    case OP_FORLOOP:
        now->notes->left |= spl_type_of(above_a(now, FOR_STEP));
        break;
    default:
        break;
    }
}

void spl_feedback_observe(lua_State *L, const CallInfo *ci, const Instruction *pc,
                          spl_observation *observations) {
    const LClosure *closure = clLvalue(s2v(ci->func.p));
    const moment now = {L, closure, ci->func.p + 1, *pc, &observations[pc - closure->p->code]};
    OpCode opcode = GET_OPCODE(*pc);
    if (spl_is_arithmetic(opcode)) {
        observe_arithmetic(&now);
    } else if (spl_is_comparison(opcode)) {
        observe_comparison(&now);
    } else if (spl_is_access(opcode)) {
        observe_access(&now);
    } else if (opcode == OP_TFORPREP) {
        now.notes->left |= spl_type_of(above_a(&now, ITERATOR_CLOSING));
        spl_feedback_observe(L, ci, pc + 1 + GETARG_Bx(*pc), observations); /* it falls into this */
    } else {
        observe_other(&now);
    }
    now.notes->seen |= SEEN_RUNNING;
}

#include "lprefix.h"

#include "helpers.h"

#include "lgc.h"
#include "ltable.h"
#include "lvm.h"

#define SMALL_TABLE 32

/* Null unless `table` is one, which is how luaV_finishget and luaV_finishset want it. */
static inline SPL_INLINED const TValue *slot_in(const TValue *table, const TValue *key) {
    if (!ttistable(table)) {
        return NULL;
    }
    if (ttisshrstring(key)) {
        return luaH_getshortstr(hvalue(table), tsvalue(key));
    }
    return ttisinteger(key) ? luaH_getint(hvalue(table), ivalue(key))
                            : luaH_get(hvalue(table), key);
}

static TValue *upvalue_of(const spl_frame *frame, int index) {
    return spl_closure_of(frame)->upvals[index]->v.p;
}

static TValue *operand_c(const spl_frame *frame) {
    int c = GETARG_C(frame->instruction);
    return TESTARG_k(frame->instruction) ? spl_constant_of(frame, c) : spl_register_of(frame, c);
}

/* As luaV_finishget, which starts afresh on whatever is unusual, since nothing has changed yet. */
static inline SPL_INLINED void read_into_a(lua_State *L, const spl_frame *frame,
                                           const TValue *object, TValue *key) {
    const TValue *table = object;
    const TValue *first_slot = NULL;
    for (int parents = 0; parents < SPL_MAX_PARENTS && ttistable(table); parents++) {
        const TValue *slot = slot_in(table, key);
        if (!isempty(slot)) {
            setobj2s(L, frame->a, slot);
            return;
        }
        first_slot = parents == 0 ? slot : first_slot;
        const TValue *parent = spl_metafield(hvalue(table)->metatable, G(L)->tmname[TM_INDEX]);
        if (parent == NULL) {
            setnilvalue(s2v(frame->a));
            return;
        }
        if (ttisLclosure(parent)) {
            SPL_PASSES_RETURNS(L, spl_call_metamethod_into_a(L, frame, parent, table, key));
            return;
        }
        SPL_DEBIT(SPL_COST_CHAIN_LINK);
        table = parent;
    }
    luaV_finishget(L, object, key, frame->a, first_slot);
}

int spl_helper_get(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    int b = GETARG_B(frame.instruction);
    int c = GETARG_C(frame.instruction);
    const TValue *table = spl_register_of(&frame, b);
    TValue index;
    TValue *key = &index;

    switch (GET_OPCODE(frame.instruction)) {
    case OP_GETTABLE:
        key = spl_register_of(&frame, c);
        break;
    case OP_GETI:
        setivalue(&index, c);
        break;
    case OP_SELF:
        key = operand_c(&frame);
        setobj2s(L, frame.a + 1, table);
        break;
    case OP_GETTABUP:
        table = upvalue_of(&frame, b);
        /* fall through */
    default:
        key = spl_constant_of(&frame, c);
    }

    read_into_a(L, &frame, table, key);
    return frame.ci->u.l.trap;
}

int spl_helper_set(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    int b = GETARG_B(frame.instruction);
    const TValue *table = s2v(frame.a);
    TValue *value = operand_c(&frame);
    TValue index;
    TValue *key = &index;

    switch (GET_OPCODE(frame.instruction)) {
    case OP_SETTABLE:
        key = spl_register_of(&frame, b);
        break;
    case OP_SETI:
        setivalue(&index, b);
        break;
    case OP_SETTABUP:
        table = upvalue_of(&frame, GETARG_A(frame.instruction));
        /* fall through */
    default:
        key = spl_constant_of(&frame, b);
    }

    const TValue *slot = slot_in(table, key);
    if (slot != NULL && !isempty(slot)) {
        luaV_finishfastset(L, table, slot, value);
    } else if (slot != NULL && fasttm(L, hvalue(table)->metatable, TM_NEWINDEX) == NULL) {
        spl_store(L, hvalue(table), key, slot, value);
    } else {
        luaV_finishset(L, table, key, value, slot);
    }
    return frame.ci->u.l.trap;
}

/* C, extended by the EXTRAARG that follows when k is set. */
static unsigned extended_c(Instruction instruction, const Instruction *position) {
    unsigned high = TESTARG_k(instruction) ? GETARG_Ax(*position) : 0;
    return high * (MAXARG_C + 1) + GETARG_C(instruction);
}

/* A new table has nothing to move, which is most of what luaH_resize spends its time on. */
static inline SPL_INLINED void give_small_parts(lua_State *L, Table *table, unsigned array_size,
                                                unsigned hash_size) {
    if (hash_size > 0) {
        Node *nodes = spl_new_nodes(L, hash_size);
        table->node = nodes;
        table->lastfree = nodes + hash_size;
        table->lsizenode = (lu_byte)__builtin_ctz(hash_size);
        SPL_DEBIT(SPL_COST_TABLE_PART);
    }
    if (array_size > 0) {
        table->array = luaM_newvector(L, array_size, TValue);
        for (unsigned index = 0; index < array_size; index++) {
            setempty(&table->array[index]);
        }
        table->alimit = array_size;
        SPL_DEBIT(SPL_COST_TABLE_PART);
    }
    SPL_TABLE_GREW(L, table, hash_size * sizeof(Node) + array_size * sizeof(TValue));
}

int spl_helper_new_table(lua_State *L, spl_frame frame) {
    frame.ci->u.l.savedpc = frame.position + 1;
    int hash_bits = GETARG_B(frame.instruction);
    unsigned hash_size = hash_bits > 0 ? 1U << (hash_bits - 1) : 0;
    unsigned array_size = extended_c(frame.instruction, frame.position);

    L->top.p = frame.a + 1; /* the registers above are dead, as far as the collector goes */
    Table *table = luaH_new(L);
    sethvalue2s(L, frame.a, table);
    if (hash_size > SMALL_TABLE || array_size > SMALL_TABLE) {
        luaH_resize(L, table, array_size, hash_size);
    } else {
        give_small_parts(L, table, array_size, hash_size);
    }
    luaC_checkGC(L);
    return frame.ci->u.l.trap;
}

int spl_helper_set_list(lua_State *L, spl_frame frame) {
    frame.ci->u.l.savedpc = frame.position + GETARG_k(frame.instruction);
    Table *table = hvalue(s2v(frame.a));
    unsigned first = extended_c(frame.instruction, frame.position);
    unsigned count = GETARG_B(frame.instruction);
    if (count == 0) {
        count = (unsigned)(L->top.p - frame.a) - 1;
    } else {
        L->top.p = frame.ci->top.p;
    }

    if (table->alimit == 0 && isdummy(table) && first + count <= SMALL_TABLE) {
        give_small_parts(L, table, first + count, 0);
    } else if (first + count > luaH_realasize(table)) {
        luaH_resizearray(L, table, first + count);
    }
    for (unsigned index = 0; index < count; index++) {
        const TValue *value = s2v(frame.a + 1 + index);
        setobj2t(L, &table->array[first + index], value);
        luaC_barrierback(L, obj2gco(table), value);
    }
    return frame.ci->u.l.trap;
}

#include "lprefix.h"

#include "shortcuts.h"

#include <math.h>

#include "decode.h"
#include "lgc.h"
#include "ltable.h"
#include "lvm.h"

/* fmod takes a step for each bit of the quotient. */
#define LARGEST_QUICK_QUOTIENT 0x1p20
#define MAX_SKIPPED_ENTRIES 32
#define MAX_COMPARED_BYTES 128
#define MAX_UNPAID_FUEL 1000

/* Generated code has the fuel to itself, so what a shortcut spends on colliding keys is lost. */
static bool was_quick(int32_t fuel_before) {
    return (uint32_t)fuel_before - (uint32_t)SPL_FUEL <= MAX_UNPAID_FUEL;
}

static const TValue *entry_by_hashing(Table *table, const TValue *key) {
    if (ttislngstring(key)) {
        return NULL;
    }
    int32_t fuel = SPL_FUEL;
    const TValue *entry = ttisinteger(key) ? luaH_getint(table, ivalue(key)) : luaH_get(table, key);
    return was_quick(fuel) ? entry : NULL;
}

/* Null if it takes time, as a long string does to hash and compare. */
static inline SPL_INLINED const TValue *entry_of(Table *table, const TValue *key) {
    if (ttisshrstring(key)) {
        return luaH_getshortstr(table, tsvalue(key));
    }
    /* With no hash part, there is nothing to collide with. */
    return ttisinteger(key) && isdummy(table) ? luaH_getint(table, ivalue(key))
                                              : entry_by_hashing(table, key);
}

const TValue *spl_shortcut_look_up(lua_State *L, Table *table, const TValue *key) {
    for (int parents = 0; parents < SPL_MAX_PARENTS; parents++) {
        const TValue *value = entry_of(table, key);
        if (value == NULL || !isempty(value)) {
            return value;
        }
        const TValue *parent = fasttm(L, table->metatable, TM_INDEX);
        if (parent == NULL) {
            return &G(L)->nilvalue;
        }
        if (!ttistable(parent)) {
            return NULL;
        }
        table = hvalue(parent);
    }
    return NULL;
}

const TValue *spl_shortcut_inherit(lua_State *L, Table *table, TString *name) {
    for (int parents = 1; parents < SPL_MAX_PARENTS; parents++) {
        Table *metatable = table->metatable;
        if (metatable == NULL) {
            return &G(L)->nilvalue;
        }
        const TValue *parent = luaH_getshortstr(metatable, G(L)->tmname[TM_INDEX]);
        if (!ttistable(parent)) {
            return isempty(parent) ? &G(L)->nilvalue : NULL;
        }
        table = hvalue(parent);
        const TValue *value = luaH_getshortstr(table, name);
        if (!isempty(value)) {
            return value;
        }
    }
    return NULL;
}

const TValue *spl_shortcut_raw_get(lua_State *L, Table *table, const TValue *key) {
    const TValue *value = entry_of(table, key);
    return value != NULL && isempty(value) ? &G(L)->nilvalue : value;
}

const TValue *spl_shortcut_metatable(lua_State *L, const TValue *value) {
    static TValue found;
    Table *metatable = ttistable(value)          ? hvalue(value)->metatable
                       : ttisfulluserdata(value) ? uvalue(value)->metatable
                                                 : G(L)->mt[ttype(value)];
    if (metatable == NULL) {
        return &G(L)->nilvalue;
    }
    sethvalue(L, &found, metatable);
    const TValue *stand_in = spl_metafield(metatable, G(L)->spl_names[SPL_NAME_METATABLE]);
    return stand_in != NULL ? stand_in : &found;
}

bool spl_shortcut_has_own_pairs(lua_State *L, Table *table) {
    return spl_metafield(table->metatable, G(L)->spl_names[SPL_NAME_PAIRS]) != NULL;
}

bool spl_shortcut_store(lua_State *L, Table *table, const TValue *key, TValue *value) {
    const TValue *entry = entry_of(table, key);
    if (entry == NULL || (isempty(entry) && fasttm(L, table->metatable, TM_NEWINDEX) != NULL)) {
        return false;
    }
    if (isabstkey(entry) && (ttisnil(key) || ttisfloat(key) || !spl_has_free_node(table))) {
        return false;
    }
    spl_store(L, table, key, entry, value);
    return true;
}

/* Lua keeps the last length that it found as the array's limit, and looks there first too. */
static inline bool ends_at_limit(const Table *table) {
    unsigned limit = table->alimit;
    bool is_array_longer = !isrealasize(table) && (limit & (limit - 1)) != 0;
    return (limit == 0 || !isempty(&table->array[limit - 1])) &&
           (is_array_longer ? isempty(&table->array[limit]) : isdummy(table));
}

int spl_shortcut_length(lua_State *L, Table *table) {
    if (fasttm(L, table->metatable, TM_LEN) != NULL) {
        return SPL_DECLINED;
    }
    if (ends_at_limit(table)) {
        return (int)table->alimit;
    }
    int32_t fuel = SPL_FUEL;
    lua_Unsigned length = luaH_getn(table);
    return length < INT32_MAX && was_quick(fuel) ? (int)length : SPL_DECLINED;
}

bool spl_shortcut_append(lua_State *L, Table *table, TValue *value) {
    int length = spl_shortcut_length(L, table);
    spl_operand key = spl_integer_operand(length + 1);
    return length != SPL_DECLINED && spl_shortcut_store(L, table, &key.constant, value);
}

const TValue *spl_shortcut_pop(lua_State *L, Table *table) {
    static TValue popped;
    int length = spl_shortcut_length(L, table);
    if (length <= 0 || (unsigned)length > table->alimit) {
        return NULL;
    }
    setobj(L, &popped, &table->array[length - 1]);
    setempty(&table->array[length - 1]);
    return &popped;
}

bool spl_shortcut_set_metatable(lua_State *L, Table *table, Table *metatable) {
    if (table->metatable != NULL || fasttm(L, metatable, TM_GC) != NULL) {
        return false;
    }
    table->metatable = metatable;
    luaC_objbarrier(L, table, metatable);
    return true;
}

static bool has_own_equality(lua_State *L, const TValue *value) {
    Table *metatable = ttistable(value) ? hvalue(value)->metatable : uvalue(value)->metatable;
    return fasttm(L, metatable, TM_EQ) != NULL;
}

int spl_shortcut_equal(lua_State *L, const TValue *left, const TValue *right) {
    if (rawtt(left) != rawtt(right) || !iscollectable(left)) {
        return luaV_rawequalobj(left, right);
    }
    if (gcvalue(left) == gcvalue(right)) {
        return true;
    }
    if (ttistable(left) || ttisfulluserdata(left)) {
        return has_own_equality(L, left) || has_own_equality(L, right) ? SPL_DECLINED : false;
    }
    return ttislngstring(left) ? SPL_DECLINED : false;
}

int spl_shortcut_sorts_before(const TValue *left, const TValue *right, bool or_is_equal) {
    const char *left_text = getstr(tsvalue(left));
    const char *right_text = getstr(tsvalue(right));
    size_t left_size = tsslen(tsvalue(left));
    size_t right_size = tsslen(tsvalue(right));
    size_t shorter = left_size < right_size ? left_size : right_size;
    size_t most = shorter < MAX_COMPARED_BYTES ? shorter : MAX_COMPARED_BYTES;
    size_t common = spl_common_prefix(left_text, right_text, most);
    if (common == MAX_COMPARED_BYTES) {
        return SPL_DECLINED;
    }
    int order = spl_order_after(common, left_text, left_size, right_text, right_size);
    return or_is_equal ? order <= 0 : order < 0;
}

/* Where `next` goes on after `key`, counting the array's elements and then the nodes. */
static int position_after(Table *table, const TValue *key, unsigned array_size, unsigned guess) {
    if (ttisnil(key)) {
        return 0;
    }
    if (ttisinteger(key) && l_castS2U(ivalue(key)) - 1 < array_size) {
        return (int)ivalue(key);
    }
    const Node *guessed = gnode(table, lmod(guess, sizenode(table)));
    bool is_guessed =
        iscollectable(key) && keytt(guessed) == rawtt(key) && gckey(guessed) == gcvalue(key);
    const TValue *entry = is_guessed       ? gval(guessed)
                          : ttisfloat(key) ? NULL
                                           : entry_by_hashing(table, key);
    if (entry == NULL || isabstkey(entry)) {
        return SPL_DECLINED;
    }
    return (int)(array_size + (nodefromval(entry) - table->node) + 1);
}

int spl_shortcut_next(lua_State *L, Table *table, StkId loop) {
    TValue *key = s2v(loop + ITERATOR_FIRST_RESULT);
    TValue *value = s2v(loop + ITERATOR_FIRST_RESULT + 1);
    int array_size = (int)luaH_realasize(table);
    /* The loop's value to close is nearly always nil, which leaves room to note the key's node. */
    TValue *note = s2v(loop + ITERATOR_CLOSING);
    int position = position_after(table, s2v(loop + ITERATOR_CONTROL), (unsigned)array_size,
                                  (unsigned)note->value_.i);
    if (position == SPL_DECLINED) {
        return SPL_DECLINED;
    }
    for (int last = position + MAX_SKIPPED_ENTRIES; position < last; position++) {
        if (position >= array_size + sizenode(table)) {
            return 0;
        }
        const Node *node = position < array_size ? NULL : gnode(table, position - array_size);
        const TValue *entry = node != NULL ? gval(node) : &table->array[position];
        if (isempty(entry)) {
            continue;
        }
        if (node != NULL) {
            getnodekey(L, key, node);
        } else {
            setivalue(key, position + 1);
        }
        if (ttisnil(note)) {
            note->value_.i = position - array_size;
        }
        setobj(L, value, entry);
        return 1;
    }
    return SPL_DECLINED;
}

void spl_shortcut_barrier(lua_State *L, GCObject *owner, GCObject *value) {
    if (owner->tt == LUA_VTABLE) {
        luaC_barrierback_(L, owner);
    } else {
        luaC_barrier_(L, owner, value);
    }
}

double spl_shortcut_modulo(double dividend, double divisor) {
    if (fabs(dividend) > fabs(divisor) * LARGEST_QUICK_QUOTIENT) {
        return NAN;
    }
    double remainder;
    luai_nummod(NULL, dividend, divisor, remainder);
    return remainder;
}

double spl_shortcut_power(double base, double exponent) {
    return luai_numpow(NULL, base, exponent);
}

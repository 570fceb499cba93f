/*
 * The two ways in which nearly all tables gain a key: one more name, and one more element. Lua's
 * own code serves every type of key, and to grow it counts keys by their powers of two and inserts
 * each anew. These give a table the same sizes with less work, so its length and the order of its
 * integer keys are the same too.
 */
#include "lprefix.h"

#include <string.h>

#include "lgc.h"
#include "lstate.h"
#include "ltable.h"

/* A larger table grows so seldom that Lua's own way costs little. */
#define MOST_QUICK_ENTRIES 256

static unsigned power_of_two_above(unsigned count) {
    return count == 0 ? 1 : 2U << (31 - __builtin_clz(count));
}

static bool has_only_names(const Table *table) {
    for (int index = 0; index < allocsizenode(table); index++) {
        const Node *node = gnode(table, index);
        if (!keyisshrstr(node) || isempty(gval(node))) {
            return false;
        }
    }
    return true;
}

static unsigned count_elements(const Table *table, unsigned array_size) {
    unsigned count = 0;
    for (unsigned index = 0; index < array_size; index++) {
        count += !isempty(&table->array[index]);
    }
    return count;
}

static void append(lua_State *L, Table *table, unsigned old_size, const TValue *value) {
    unsigned size = power_of_two_above(old_size);
    table->array = old_size == 0 ? luaM_new(L, TValue)
                                 : luaM_saferealloc_(L, table->array, old_size * sizeof(TValue),
                                                     size * sizeof(TValue));
    table->alimit = size;
    setrealasize(table);
    setobj2t(L, &table->array[old_size], value);
    for (unsigned index = old_size + 1; index < size; index++) {
        setempty(&table->array[index]);
    }
    SPL_TABLE_GREW(L, table, (size - old_size) * sizeof(TValue));
}

Node *spl_new_nodes(lua_State *L, unsigned count) {
    Node *nodes = luaM_newvector(L, count, Node);
    for (Node *node = nodes; node < nodes + count; node++) {
        setempty(gval(node));
        setnilkey(node);
        gnext(node) = 0;
    }
    return nodes;
}

static Node *main_node_of(const Table *table, const TString *name) {
    return gnode(table, lmod(name->hash, sizenode(table)));
}

static void fill_node(Node *node, TString *name, const TValue *value) {
    node->u.key_val.i = (lua_Integer)(uintptr_t)name;
    keytt(node) = ctb(LUA_VSHRSTR);
    setobj2t(cast(lua_State *, NULL), gval(node), value);
}

/* A link is a distance, and 0 ends the chain. */
static void take_over_link(Node *node, const Node *from) {
    gnext(node) = gnext(from) != 0 ? (int)(from + gnext(from) - node) : 0;
}

static void link_after(Node *first, Node *node) {
    take_over_link(node, first);
    gnext(first) = (int)(node - first);
}

static void place_if_first(Table *table, TString *name, const TValue *value) {
    Node *main = main_node_of(table, name);
    if (keyisnil(main)) {
        fill_node(main, name, value);
    }
}

/* Once every main node has been taken, no key can be in another's way. */
static void place_if_colliding(Table *table, TString *name, const TValue *value) {
    Node *main = main_node_of(table, name);
    if (keystrval(main) == name) {
        return;
    }
    do {
        table->lastfree--;
    } while (!keyisnil(table->lastfree));
    fill_node(table->lastfree, name, value);
    link_after(main, table->lastfree);
}

/* Making new nodes may have run the collector, which clears weak entries and frees their names. */
static void move_names(Table *table, const Node *old, unsigned count) {
    for (const Node *node = old; node < old + count; node++) {
        if (!isempty(gval(node))) {
            place_if_first(table, keystrval(node), gval(node));
        }
    }
    for (const Node *node = old; node < old + count; node++) {
        if (!isempty(gval(node))) {
            place_if_colliding(table, keystrval(node), gval(node));
        }
    }
}

static void grow_by_name(lua_State *L, Table *table, TString *name, const TValue *value) {
    Node *old = table->node;
    unsigned old_size = (unsigned)allocsizenode(table);
    unsigned size = power_of_two_above(old_size);
    table->node = spl_new_nodes(L, size);
    table->lastfree = table->node + size;
    table->lsizenode = (lu_byte)__builtin_ctz(size);

    place_if_first(table, name, value);
    if (old_size > 0) {
        move_names(table, old, old_size);
        luaM_freearray(L, old, old_size);
    }
    SPL_TABLE_GREW(L, table, (size - old_size) * sizeof(Node));
}

/* Whether Lua would leave the array as it is: a power of two, of which over half is in use. */
static bool suits_its_elements(unsigned array_size, unsigned elements) {
    return array_size == 0 || (elements > 0 && power_of_two_above(elements - 1) == array_size);
}

SPL_OUT_OF_LINE static bool grow_for(lua_State *L, Table *table, const TValue *key,
                                     const TValue *value) {
    unsigned array_size = luaH_realasize(table);
    bool is_next_element = ttisinteger(key) && ivalue(key) == (lua_Integer)array_size + 1;
    if (!(is_next_element || ttisshrstring(key)) ||
        array_size + sizenode(table) > MOST_QUICK_ENTRIES || !has_only_names(table)) {
        return false;
    }
    unsigned elements = count_elements(table, array_size);
    if (is_next_element && elements == array_size) {
        append(L, table, array_size, value);
    } else if (!is_next_element && suits_its_elements(array_size, elements)) {
        table->alimit = array_size;
        setrealasize(table);
        grow_by_name(L, table, tsvalue(key), value);
    } else {
        return false;
    }
    SPL_SPEND(SPL_COST_RESIZE + (int32_t)(array_size + sizenode(table)) * SPL_COST_ELEMENT);
    return true;
}

/* It passes over used nodes for good, as Lua's own search for a free one does. */
bool spl_has_free_node(Table *table) {
    if (isdummy(table)) {
        return false;
    }
    while (table->lastfree > table->node && !keyisnil(table->lastfree - 1)) {
        table->lastfree--;
    }
    return table->lastfree > table->node;
}

/* A chain begins at its keys' main node, so a name of another chain has to give that up. */
static void add_colliding(Table *table, Node *main, TString *name, const TValue *value) {
    Node *spare = --table->lastfree;
    Node *before = main_node_of(table, keystrval(main));
    if (before == main) {
        fill_node(spare, name, value);
        link_after(main, spare);
        return;
    }
    while (before + gnext(before) != main) {
        before += gnext(before);
    }
    fill_node(spare, keystrval(main), gval(main));
    take_over_link(spare, main);
    gnext(before) = (int)(spare - before);
    fill_node(main, name, value);
    gnext(main) = 0;
}

bool spl_add_key(lua_State *L, Table *table, const TValue *key, const TValue *value) {
    if (!ttisshrstring(key)) {
        return grow_for(L, table, key, value);
    }
    TString *name = tsvalue(key);
    Node *main = main_node_of(table, name);
    if (isempty(gval(main)) && !isdummy(table)) {
        fill_node(main, name, value);
    } else if (keyisshrstr(main) && spl_has_free_node(table)) {
        add_colliding(table, main, name, value);
    } else if (!grow_for(L, table, key, value)) {
        return false;
    }
    luaC_objbarrierback(L, obj2gco(table), obj2gco(name));
    return true;
}

SPL_INLINED void spl_store(lua_State *L, Table *table, const TValue *key, const TValue *entry,
                           TValue *value) {
    if (!isabstkey(entry)) {
        setobj2t(L, (TValue *)entry, value);
    } else if (ttisnil(value) || !spl_add_key(L, table, key, value)) {
        luaH_finishset(L, table, key, entry, value);
    }
    invalidateTMcache(table);
    luaC_barrierback(L, obj2gco(table), value);
}

const TValue *spl_metafield(Table *metatable, TString *name) {
    const TValue *field = metatable != NULL ? luaH_getshortstr(metatable, name) : NULL;
    return field != NULL && !isempty(field) ? field : NULL;
}

bool spl_shift_elements(lua_State *L, long long from, long long to, long long count) {
    const TValue *first = s2v(L->ci->func.p + 1);
    const Table *table = ttistable(first) ? hvalue(first) : NULL;
    long long lowest = from < to ? from : to;
    if (table == NULL || table->metatable != NULL || lowest < 1 || count > table->alimit - lowest) {
        SPL_SPEND_OR_STOP(L, SPL_COST_TABLE_MOVE);
        return false;
    }
    size_t size = (size_t)count * sizeof(TValue);
    SPL_EXPECT_COPY(size);
    memmove(&table->array[to - 1], &table->array[from - 1], size);
    return true;
}

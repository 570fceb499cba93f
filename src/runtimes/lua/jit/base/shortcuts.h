/*
 * What generated code calls without saving anything. A shortcut never raises an error, allocates,
 * runs Lua or looks at a frame, and it declines work that is long enough to need fuel.
 */
#ifndef SPL_SHORTCUTS_H
#define SPL_SHORTCUTS_H

#include <stdbool.h>

#include "lstate.h"

/* A longer chain of __index is left to Lua. */
#define SPL_MAX_PARENTS 8

/* `table[key]`, through any __index that is a table. Null declines. */
const TValue *spl_shortcut_look_up(lua_State *L, Table *table, const TValue *key);

/* The same for a short string that the table itself does not have. */
const TValue *spl_shortcut_inherit(lua_State *L, Table *table, TString *name);

/* Null declines. */
const TValue *spl_shortcut_raw_get(lua_State *L, Table *table, const TValue *key);

/* What getmetatable gives. It lasts until the next call. */
const TValue *spl_shortcut_metatable(lua_State *L, const TValue *value);

/* table.remove of the last element. Null declines. */
const TValue *spl_shortcut_pop(lua_State *L, Table *table);

/* These return whether they have done it. */
bool spl_shortcut_store(lua_State *L, Table *table, const TValue *key, TValue *value);
bool spl_shortcut_append(lua_State *L, Table *table, TValue *value);
bool spl_shortcut_set_metatable(lua_State *L, Table *table, Table *metatable);

bool spl_shortcut_has_own_pairs(lua_State *L, Table *table);

/* These may return SPL_DECLINED. */
int spl_shortcut_length(lua_State *L, Table *table);
int spl_shortcut_equal(lua_State *L, const TValue *left, const TValue *right);
int spl_shortcut_sorts_before(const TValue *left, const TValue *right, bool or_is_equal);
/* A round of a generic `for` over `next`, whose registers are at `loop`. Returns 0 at the end. */
int spl_shortcut_next(lua_State *L, Table *table, StkId loop);

/* After a white `value` was stored in a black table or upvalue. */
void spl_shortcut_barrier(lua_State *L, GCObject *owner, GCObject *value);

/* NaN declines. */
double spl_shortcut_modulo(double dividend, double divisor);
double spl_shortcut_power(double base, double exponent);

#endif

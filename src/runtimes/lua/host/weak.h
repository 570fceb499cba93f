/* Weak tables in the registry, in which the host notes things about a script's values. */
#ifndef SPL_WEAK_H
#define SPL_WEAK_H

#include "lua.h"

/* Makes one under the address `key`. `mode` is as for __mode. */
void spl_open_weak_table(lua_State *L, const void *key, const char *mode);

/*
 * Hurries the collector as if `bytes` had been allocated. It waits for the heap to double, and
 * takes a weak table's dead entries for live data. So without this, a table that gains an entry for
 * every small value would grow with each cycle.
 */
void spl_hurry_collector(lua_State *L, int bytes);

#endif

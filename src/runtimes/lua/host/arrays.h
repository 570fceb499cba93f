/* Which tables came from JavaScript arrays. A weak table knows, so that scripts cannot tell. */
#ifndef SPL_ARRAYS_H
#define SPL_ARRAYS_H

#include <stdbool.h>

#include "lua.h"

void spl_open_arrays(lua_State *L);

/* `index` is positive. It cannot raise an error. */
bool spl_was_array(lua_State *L, int index);

#endif

/* Which tables came from JavaScript arrays. A weak table knows, so that scripts cannot tell. */
#ifndef SPL_ARRAYS_H
#define SPL_ARRAYS_H

#include <stdint.h>

#include "lua.h"

void spl_open_arrays(lua_State *L);

/* The length that the table at the positive `index` came with, or -1. It cannot raise an error. */
int32_t spl_original_length(lua_State *L, int index);

#endif

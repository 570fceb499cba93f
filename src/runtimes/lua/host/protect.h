/*
 * A Lua error must never unwind through JavaScript. So each export that can raise one runs under
 * spl_protect and returns a Lua status, leaving the error value in place of its operands.
 */
#ifndef SPL_PROTECT_H
#define SPL_PROTECT_H

#include "lprefix.h"

#include "ldo.h"

#include <emscripten.h>

/* Unlike lua_pcall this adds no frame, so `operation` sees the caller's stack. */
static inline int spl_protect(lua_State *L, int operands, Pfunc operation, void *argument) {
    return luaD_pcall(L, operation, argument, savestack(L, L->top.p - operands), 0);
}

#endif

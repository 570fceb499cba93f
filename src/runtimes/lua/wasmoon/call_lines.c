/*
 * Since Lua 5.4.7, a call that spans lines is on the line of its arguments. wasmoon's Lua is older,
 * and an app that moves over must see the same lines in its errors.
 */
#include "lprefix.h"

#include "lcode.h"

void spl_call_parsed(FuncState *function, int first_line) {
    luaK_fixline(function, first_line);
}

/* For engine.c alone: quicker stand-ins for macros of Lua's and functions of the C library. */
#ifndef SPL_SPEED_REPLACEMENTS_H
#define SPL_SPEED_REPLACEMENTS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bytes.h"
#include "lobject.h"
#include "numbers.h"

/* wasm has no computed goto, so Lua's table of jumps would only make the interpreter longer. */
#define LUA_USE_JUMPTABLE 0

#define memcpy spl_copy
#define strspn spl_span

#undef lua_str2number
#define lua_str2number spl_parse_float

#undef l_sprintf
#define l_sprintf(text, capacity, format, value) \
    _Generic(value, long long                    \
             : spl_print_integer, double         \
             : spl_print_float, default          \
             : snprintf)(text, capacity, format, value)

/* A value is copied as 8 bytes, and a processor stalls if only 4 of them have just been written. */
static inline void spl_set_pointer(TValue *target, uintptr_t pointer, int tag) {
    target->value_.i = (lua_Integer)pointer;
    settt_(target, tag);
}

static inline void spl_set_string(TValue *target, const TString *string) {
    spl_set_pointer(target, (uintptr_t)string, ctb(string->tt));
}

#undef setsvalue
#undef sethvalue
#undef setclLvalue
#undef setfvalue
#define setsvalue(L, target, string) spl_set_string(target, string);
#define sethvalue(L, target, table) spl_set_pointer(target, (uintptr_t)(table), ctb(LUA_VTABLE));
#define setclLvalue(L, target, closure) \
    spl_set_pointer(target, (uintptr_t)(closure), ctb(LUA_VLCL));
#define setfvalue(target, function) spl_set_pointer(target, (uintptr_t)(function), LUA_VLCF);

#endif

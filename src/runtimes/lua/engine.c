/*
 * The parts of Lua and of the jiterpreter that scripts spend their time in, as one translation
 * unit. A call is dear in wasm, and only so can the compiler inline the small functions that these
 * files call in each other. Link-time optimisation would do that again for every module.
 */
#define LUA_CORE
#define LUA_LIB
#define ltable_c
#define lvm_c

/* SPL_INLINING is meant to win over SPL_APART. */
#pragma clang diagnostic ignored "-Wignored-attributes"

#include "lprefix.h"

#include "speed/inlining.h"
#include "speed/replacements.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include <lapi.c>
#include <lauxlib.c>
#include <lbaselib.c>
#include <lcorolib.c>
#include <ldo.c>
#include <lfunc.c>
#include <lgc.c>
#include <lmathlib.c>
#include <lmem.c>
#include <lobject.c>
#include <lstring.c>
#include <lstrlib.c>
#include <ltable.c>
#include <ltablib.c>
#include <ltm.c>
#include <lvm.c>

#include "adapter/awaiting.c"
#include "jit/base/dispatch.c"
#include "jit/base/shortcuts.c"
#include "jit/helpers/call_outs.c"
#include "jit/helpers/calls.c"
#include "jit/helpers/frames.c"
#include "jit/helpers/operators.c"
#include "jit/helpers/tables.c"
#include "speed/allocating.c"
#include "speed/library.c"
#include "speed/searching.c"
#include "speed/tables.c"
#include "speed/unwinding.c"
// NOLINTEND(bugprone-suspicious-include)

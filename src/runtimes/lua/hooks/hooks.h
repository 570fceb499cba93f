/*
 * Everything that lua.patch adds to Lua is a macro from one of these headers. Every file of
 * Lua's includes this one first, so the macros may use Lua's names but the declarations may not.
 */
#ifndef SPL_HOOKS_H
#define SPL_HOOKS_H

/* Binaryen inlines any function that has one caller, whatever it is told, unless it is exported. */
#define SPL_OUT_OF_LINE __attribute__((noinline, used))
#define SPL_INLINED __attribute__((always_inline))
/* Before a statement. It wins over what its callees are declared with. */
#if __clang_major__ >= 17
#define SPL_INLINING [[clang::always_inline]]
#else
#define SPL_INLINING
#endif

#include "awaiting.h"
#include "costs.h"
#include "fuel.h"
#include "interpreter.h"
#include "limiting.h"
#include "naming.h"
#include "native.h"
#include "searching.h"
#include "speeding.h"
#include "tiers.h"
#include "unwinding.h"
#include "instrumenting.h"

#ifdef SAMPLEPOINT_PERF
#include "profiling.h"
#else
#include "no_profiling.h"
#endif

/* Makes `require("samplepoint")` work, in both builds. */
struct lua_State;
void spl_preload_app_module(struct lua_State *L);

/* A host may define this, to hear when no finalizer can bring a userdata back any more. */
__attribute__((weak)) void spl_userdata_freed(const void *memory, size_t size);
#define SPL_USERDATA_FREED(userdata) \
    (spl_userdata_freed ? spl_userdata_freed(getudatamem(userdata), (userdata)->len) : (void)0)

/* A host may define this, to move a call to the line on which its expression begins. */
struct FuncState;
__attribute__((weak)) void spl_call_parsed(struct FuncState *function, int first_line);
#define SPL_SUFFIXED_BEGINS(ls) const int spl_first_line = (ls)->linenumber
#define SPL_CALL_PARSED(fs) (spl_call_parsed ? spl_call_parsed(fs, spl_first_line) : (void)0)

#define SPL_GLOBAL_FIELDS \
    SPL_NAME_FIELDS       \
    SPL_LIMIT_FIELDS      \
    SPL_SPEED_FIELDS

#define SPL_STATE_OPENS(global) (SPL_LIMITS_OPEN(global), SPL_SPEED_OPENS(global))

/* In every build, so that a script counts the same bytes in each. */
#define SPL_THREAD_FIELDS         \
    struct sp_pinned *spl_labels; \
    struct spl_suspension *spl_suspension;

#define SPL_THREAD_OPENS(L) ((L)->spl_labels = NULL, (L)->spl_suspension = NULL)

/* Lua has hooks of its own for coroutines. */
#define luai_userstatethread(L, made) SPL_LABELS_CAPTURED(made)
#define luai_userstatefree(L, freed) (SPL_LABELS_RELEASED(freed), SPL_NEVER_RESUMED(freed))

#endif

/*
 * Everything that lua-5.4.7.patch adds to Lua is a macro from one of these headers. Every file of
 * Lua's includes this one first, so the macros may use Lua's names but the declarations may not.
 */
#ifndef SPL_HOOKS_H
#define SPL_HOOKS_H

#include "costs.h"
#include "interpreter.h"

#ifdef SAMPLEPOINT_PERF
#include "profiling.h"
#else
#include "no_profiling.h"
#endif

/* For os.clock. */
double spl_clock_seconds(void);

#endif

/*
 * Everything that our patch adds to QuickJS comes from one of these headers. The
 * compiler includes this one ahead of each of QuickJS's files, so the macros may use QuickJS's
 * private names but the declarations may not.
 */
#ifndef SPQ_HOOKS_H
#define SPQ_HOOKS_H

#include "interpreter.h"
#include "limiting.h"
#include "locating.h"
#include "porting.h"

#ifdef SAMPLEPOINT_PERF
#include "profiling.h"
#else
#include "no_profiling.h"
#endif

/* Last, since it changes what loops mean. */
#include "implicit_costs.h"

#endif

/*
 * What the other headers share. There is no need to include it.
 *
 *   session.h   recording into a sink
 *   scope.h     named scopes in your own code
 *   event.h     labels, marks, counters and events of your own
 *   labels.h    labels that follow a piece of work, wherever it goes on
 *   limits.h    bounds on a script's time and memory
 *   runtime.h   the hooks that an interpreter calls
 *
 * Nothing in samplepoint is thread-safe: it is made for single-threaded programs.
 *
 * Without SAMPLEPOINT_PERF every function is an empty inline one. The same source then compiles
 * with no library, and leaves no code behind.
 *
 * Structs that you fill in may gain fields at their end, where zero keeps today's behaviour, so
 * initialise them with designated initialisers or `= {0}`.
 */
#ifndef SAMPLEPOINT_BASE_H
#define SAMPLEPOINT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SAMPLEPOINT_PERF
#define SP_API static inline
#elif defined(__cplusplus)
#define SP_API extern "C"
#else
#define SP_API extern
#endif

typedef enum sp_result {
    SP_OK = 0,
    SP_ERROR_ARGUMENT, /* a required pointer is null, or a value is out of range */
    SP_ERROR_CALLSPEC, /* the callspec does not parse */
    SP_ERROR_MEMORY,   /* an allocation failed */
    SP_ERROR_LIMIT,    /* 64 sessions are running, 16 labels are set, or an event is over 16 KiB */
    SP_ERROR_STOPPED,  /* the session has stopped */
    SP_ERROR_SINK,     /* the sink refused bytes, which the session still holds */
    SP_ERROR_SCOPE,    /* the scope is not the innermost open one */
    SP_ERROR_DISABLED  /* the program was built without SAMPLEPOINT_PERF */
} sp_result;

/* A static English phrase for `result`. */
SP_API const char *sp_result_text(sp_result result);

typedef enum sp_level {
    SP_LEVEL_ALWAYS = 0,
    SP_LEVEL_CRITICAL,
    SP_LEVEL_ERROR,
    SP_LEVEL_WARNING,
    SP_LEVEL_INFO,
    SP_LEVEL_VERBOSE
} sp_level;

#ifndef SAMPLEPOINT_PERF
#include "off/base.h"
#endif

#endif

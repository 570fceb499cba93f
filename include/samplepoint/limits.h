/* Bounds on a script that you did not write. They hold with and without SAMPLEPOINT_PERF. */
#ifndef SAMPLEPOINT_LIMITS_H
#define SAMPLEPOINT_LIMITS_H

#include "base.h"

/* A field that is 0 sets no limit. */
typedef struct sp_limits {
    double time_ms;      /* for each outermost call, with the jobs that it runs */
    size_t memory_bytes; /* for the guest's heap */
} sp_limits;

/* The limit that a call has passed. */
typedef enum sp_limit {
    SP_LIMIT_NONE = 0,
    SP_LIMIT_TIME,
    SP_LIMIT_MEMORY
} sp_limit;

#endif

/* Takes a batch of functions through the passes, and into one module. */
#ifndef SPL_COMPILE_H
#define SPL_COMPILE_H

#include "jit/base/code.h"

#define SPL_MAX_BATCH 16

/*
 * An engine's optimiser takes more than linear time. The second is for the functions that join a
 * hot one, and keeps a batch far below the 8 MiB that Chromium compiles synchronously.
 */
#define SPL_MAX_INSTRUCTIONS 6000
#define SPL_MAX_BATCHED_INSTRUCTIONS 1500

typedef struct spl_compilation {
    spl_code *code;
    const char *trigger;
    bool may_speculate;
    /* It ends up with one of these. */
    spl_version *version;
    const char *failure;
} spl_compilation;

void spl_compile(spl_compilation *compilations, size_t count);

#endif

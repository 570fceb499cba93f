/* Takes a batch of functions through the passes, and into one module. */
#ifndef SPL_COMPILE_H
#define SPL_COMPILE_H

#include "code.h"

#define SPL_MAX_BATCH 16

/* Each code ends up with either a `module` or a reason in `given_up`. */
void spl_compile(spl_code *const *codes, size_t count);

#endif

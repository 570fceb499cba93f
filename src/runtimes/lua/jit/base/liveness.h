/*
 * Which registers matter at each instruction. Lua allots them like a stack, so one number says it:
 * the height below which they may be read again, or are named locals that a debugger can see.
 */
#ifndef SPL_LIVENESS_H
#define SPL_LIVENESS_H

#include <stdbool.h>

#include "lobject.h"

/* As the end of a range of registers: all the way up. */
#define SPL_ALL_ABOVE 1000

typedef struct spl_range {
    int first;
    int end;
} spl_range;

typedef struct spl_liveness {
    uint16_t *heights;               /* one for each instruction */
    bool is_captured[UINT8_MAX + 1]; /* by a closure, through which other code can change it */
} spl_liveness;

/* Returns false when out of memory. The jumps must be well formed. */
bool spl_liveness_build(spl_liveness *liveness, const Proto *proto);
void spl_liveness_free(spl_liveness *liveness);

/* The registers that the instruction writes or leaves in no useful state. It may be empty. */
spl_range spl_written_by(Instruction instruction);

#endif

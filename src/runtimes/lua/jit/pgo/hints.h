/* An observation as a PGO profile stores it: without addresses, or anything that follows a hash
 * seed.
 */
#ifndef SPL_HINTS_H
#define SPL_HINTS_H

#include "jit/base/feedback.h"

/* With any change to these words, or to the numbers in them, raise the version in
 * js/runtimes/lua/pgo/hints.ts.
 */
#define SPL_HINT_WORDS 3

typedef struct spl_hint {
    spl_observation observation;
    bool needs_observing; /* its best code depends on a callee or a shape, which only this run knows
                           */
} spl_hint;

void spl_pack_hint(const spl_observation *observation, uint32_t *words);

/* Whatever the words hold, the result is one that `instruction` could have been seen to have. */
spl_hint spl_unpack_hint(const uint32_t *words, Instruction instruction);

#endif

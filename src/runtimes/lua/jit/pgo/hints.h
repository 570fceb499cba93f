/*
 * Hints: how a PGO profile lets a function be compiled before it has been observed.
 *
 * The compiler specialises on observations, of which the interpreter collects one for each
 * instruction of a warm function. When the training build compiles a function, it packs each into a
 * hint. That keeps what holds in any run: the types, the kinds of place in a table, the builtin
 * that was called and how often guards failed. It drops what does not: a callee's address, and a
 * key's node, which follows the hash seed. Where the best code needs one of those, the hint only
 * says so, in `needs_observing`.
 *
 * In a later run guide.c merges the hints into the observations. Observing ends as soon as each hot
 * instruction has either run or has a hint that is enough alone, and a cold instruction gets no
 * code but an exit. Generated code guards all that an observation claims, and unpacking clamps the
 * little that it takes on trust. So a stale or damaged hint costs time and nothing else.
 */
#ifndef SPL_HINTS_H
#define SPL_HINTS_H

#include "jit/base/feedback.h"

/*
 * With any change to these words, or to the numbers in them, raise the version in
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

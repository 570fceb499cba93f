/*
 * What a PGO profile from another run says about a function. It only ever becomes observations,
 * which generated code guards, so a wrong PGO profile costs time and nothing else.
 */
#ifndef SPL_GUIDE_H
#define SPL_GUIDE_H

#include "jit/base/code.h"

typedef struct spl_guide spl_guide;

extern bool spl_has_pgo_profile;

bool spl_is_hot_in_pgo_profile(const Proto *proto);

/* Null if the PGO profile has nothing to say, or when out of memory. Free it with free. */
spl_guide *spl_guide_load(const Proto *proto);

/* Whether it should be compiled as soon as it has been observed. */
bool spl_guide_is_hot(const spl_guide *guide);

/* Whether the PGO profile can stand in for any further observing. */
bool spl_guide_has_seen_enough(const spl_code *code);

/* Adds the guide to the observations, and frees it. Accepts code that has none. */
void spl_guide_apply(spl_code *code);

#endif

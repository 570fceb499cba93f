/* The two halves of spl_find_match, for a caller that leaves new patterns to Lua's own code. */
#ifndef SPL_SPEED_SEARCHING_H
#define SPL_SPEED_SEARCHING_H

#include "patterns.h"

#define SPL_POSITION_CAPTURE (-2) /* as lstrlib.c has it */

/* Null unless it has been compiled, and is still kept. */
const spl_pattern *spl_kept_pattern(const char *text, size_t size);

spl_search_outcome spl_search_with(spl_search *search, const spl_pattern *pattern,
                                   bool is_anchored);

#endif

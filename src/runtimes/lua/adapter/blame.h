/* Which site of generated code a sample goes to. */
#ifndef SPL_BLAME_H
#define SPL_BLAME_H

#include "jit/base/sites.h"

/* The sites that have run since the fuel was last checked, from the latest back. */
typedef struct spl_trail {
    const spl_site *site;
    const spl_site *earlier_run;
} spl_trail;

/* Returns false, and stays, at the earliest site. */
bool spl_step_back(spl_trail *trail);

/* Gives the fuel back what tolls have taken since the bell struck, and returns their number. */
int32_t spl_refund_tolls(void);

/* Any site of the trail, in proportion to its cost. */
const spl_site *spl_blame_by_cost(spl_trail trail);

/* Goes back past that many tolls, and chooses by cost among the sites up to the next. */
const spl_site *spl_blame_by_tolls(spl_trail trail, int32_t tolls);

#endif

/* setTimeout, setInterval, and their opposites. */
#ifndef SPQ_COMMAND_TIMERS_H
#define SPQ_COMMAND_TIMERS_H

#include <stdbool.h>

#include "quickjs.h"

void spq_open_timers(JSContext *ctx);

bool spq_has_timers(JSContext *ctx);

/* Sleeps until the next timer, which must exist, is due. Returns false if its callback throws. */
bool spq_run_next_timer(JSContext *ctx);

#endif

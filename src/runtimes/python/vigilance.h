/*
 * How closely the interpreter is followed. Looking at every tick and timing every call would place
 * nearly all time, but would triple it. So we look closer only while time is going unplaced, and
 * take care not to be misled by a busy machine, whose pauses are stalls that nothing can place.
 *
 * Long stalls that recur may be one call among many quick ones that look alike. For them there is a
 * search: every call is timed for a while, so that the culprit earns credit (see timing.ts). If
 * they go on, the next search hooks every Python function, to find the one that stalls (see
 * suspects.ts). They may also be a whole run of slow ticks that no look has landed in (see
 * tick_times.h), so a third looks after very few ticks. Stalls are counted by the function that
 * they are under, over which pauses spread thinly, and each function's searches grow rarer.
 *
 * A stall may also be the work of one bytecode. The wrappers that show such work are on CPython's
 * busiest paths, the allocator above all, so they are in place only during a patrol. There is one
 * at first, in a search and after a very long stall, and it goes on while they find enough.
 */
#ifndef SPP_VIGILANCE_H
#define SPP_VIGILANCE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum spp_sought {
    SPP_SOUGHT_TICKS,
    SPP_SOUGHT_CALLS,
    SPP_SOUGHT_SUSPECTS
} spp_sought;

/* Bytecode has taken the `ms` up to `now`. */
void spp_vigilance_note_placed(double ms, double now);
void spp_vigilance_note_unplaced(uint32_t function, double ms, double now);

/* Of late, and more than a machine's usual pauses explain. */
bool spp_is_much_unplaced(void);

bool spp_is_searching(spp_sought sought, double now);
bool spp_is_patrolling(double now);

#endif

/*
 * How many ticks to let pass before the next look, and which calls to time until then.
 *
 * A look goes through JavaScript, and so costs far more than in a runtime that is linked with the
 * core, whose own pacing would take three times as many. Each goes two thirds of the way to the
 * next deadline, and less if the slowest ticks of late would then carry us past it. Only the look
 * after the deadline concerns the core. The others serve to mark frames and to notice stalls.
 *
 * Those short grants slow quick code down near each deadline, which gives it too many samples. So
 * if they cause many looks, the function that has the slow ticks becomes a suspect (see
 * suspects.ts). Then grants need only be short from its entry on.
 *
 * Times are in milliseconds, as the hooks read them.
 */
#ifndef SPP_PACE_H
#define SPP_PACE_H

#include <stdbool.h>
#include <stdint.h>

/* A session has started or stopped, and its deadlines with it. */
void spp_pace_forget_deadline(void);

/* Ends a span of bytecode. If it is a stall, nothing is noted, and the hooks must place it. */
bool spp_end_unless_stall(double start, double end, uint32_t ticks);

/* Every session's deadline has been put off by `ms`. */
void spp_pace_put_off(double ms);

/* A tick has ended a span. Returns whether the deadline that it led to has passed. */
bool spp_pace_look(double now);

/* Returns the plan for the time until the next look, whose fields are those of PLAN in core.ts. */
uint32_t spp_pace_plan(double now, bool is_sample_owed);

/* In adapter.c. */
double spp_next_deadline(double ms);

#endif

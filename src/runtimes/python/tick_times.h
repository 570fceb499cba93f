/*
 * How long ticks take: just now, and at the worst. A grant that suits quick ticks would carry us
 * far past a deadline if slow ones came next, so the program is expected to repeat its recent slow
 * ones.
 *
 * Speeds are sorted into bands, each twice as slow as the last. Time spent in a band is a debt,
 * which drains at the share of time that may stay unplaced. We fear the slowest band that is in
 * debt. A pause of the machine looks like slow ticks too, as do the cold caches after it, but not
 * for long. So it takes three spans in a row to show a speed, and the quickest counts.
 */
#ifndef SPP_TICK_TIMES_H
#define SPP_TICK_TIMES_H

#include <stdbool.h>
#include <stdint.h>

/* Bytecode has taken the `ms` up to `now` for `ticks`. */
void spp_tick_times_note(double ms, uint32_t ticks, double now);

/* Timed work may have ticks too, but no sample in it can be late. With none, it has ended. */
void spp_tick_times_note_timed(double ms, uint32_t ticks);

/* The next few ticks will find the caches cold, and say nothing of the program's speed. */
void spp_tick_times_expect_cold(void);

/* Ticks that were foreseen are not feared. That lasts until they turn out to be quick. */
void spp_tick_times_set_foreseen(bool is_foreseen);

/* Whether the last span has renewed our fear. */
bool spp_was_feared_span(void);

/* For each tick of the last span that the clock could measure. */
double spp_latest_tick_ms(void);

/* How slow ticks may turn at any moment. */
double spp_feared_tick_ms(double now);

#endif

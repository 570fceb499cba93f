#include "tick_times.h"

#include "vigilance.h"

#include <emscripten.h>
#include <math.h>

#define QUICKEST_BAND_MS 0.00003
/* The last ends at 60 microseconds. Looks for fear of that can double the time of quick ticks. */
#define BANDS 11
/* Shorter spans show mostly the hooks themselves, and cannot make a sample much too late. */
#define TELLING_SPAN_MS 0.008
#define SPANS_IN_RUN 3
/* Timed work as long as this leaves the caches cold, so that the next few ticks are slow. */
#define COOLING_MS 0.3
#define COLD_TICKS 40
/* A span that is too short to tell has quick ticks, if it has this many. */
#define QUICK_SPAN_TICKS 16
/* Few spans end a run inside a short phase, so each stands for more time than its own. */
#define UNSEEN_FACTOR 8
/* But fear costs looks. So we doubt a new speed while little is unplaced, and any very slow one. */
#define DOUBTED_FACTOR 2
#define FIRST_VERY_SLOW_BAND 8
#define SLOWEST_MARGIN 1.3
#define SLOWEST_DECAY 0.98
#define TOLERATED_SHARE 0.01
#define FREE_DEBT_MS 0.3
#define CULPRIT_DEBT_MS 1.0
/* Feared while much is unplaced, so that looks land in runs that they would otherwise skip. */
#define UNKNOWN_TICK_MS 0.002
#define MOST_DEBT_MS 3.0

static struct {
    double latest_ms;
    double previous_ms;
    uint32_t unmeasured_ticks; /* on a coarse clock most spans seem to take no time */
    uint32_t telling_spans_in_row;
    uint32_t cold_ticks;
    bool is_in_timed_work;
    bool is_foreseen;
    bool was_feared;
    bool is_culprit; /* the feared band was found while much was unplaced */
    int feared_band;
    double drained_at[BANDS];
    double slowest_ms[BANDS]; /* of late, with a margin */
} times = {.latest_ms = QUICKEST_BAND_MS};

static double debt_of(int band, double now) {
    return now < times.drained_at[band] ? (times.drained_at[band] - now) * TOLERATED_SHARE : 0;
}

static double end_of(int band) {
    return QUICKEST_BAND_MS * (2 << band);
}

/* The debt for a span that ends a run. One alone is feared only if it may explain unplaced time. */
static double weight_of(int band, double ms) {
    bool is_new = band > times.feared_band;
    if (band >= FIRST_VERY_SLOW_BAND || (is_new && !spp_is_much_unplaced())) {
        return fmin(ms * DOUBTED_FACTOR, FREE_DEBT_MS);
    }
    return is_new ? CULPRIT_DEBT_MS : fmin(ms * UNSEEN_FACTOR, FREE_DEBT_MS);
}

static int band_of(double tick_ms) {
    int band = 0;
    while (band < BANDS - 1 && tick_ms >= end_of(band)) {
        band++;
    }
    return band;
}

static void add_debt(double tick_ms, double ms, double now) {
    int band = band_of(tick_ms);
    tick_ms = fmin(tick_ms, end_of(band));
    double debt_ms = fmin(debt_of(band, now) + weight_of(band, ms), MOST_DEBT_MS);
    times.slowest_ms[band] = fmax(tick_ms * SLOWEST_MARGIN, times.slowest_ms[band] * SLOWEST_DECAY);
    times.drained_at[band] = now + debt_ms / TOLERATED_SHARE;
    if (debt_ms > FREE_DEBT_MS && band > times.feared_band) {
        times.feared_band = band;
        times.is_culprit = spp_is_much_unplaced();
    }
    times.was_feared = band == times.feared_band;
}

void spp_tick_times_note(double ms, uint32_t ticks, double now) {
    times.is_in_timed_work = false;
    times.was_feared = false;
    times.unmeasured_ticks += ticks;
    times.cold_ticks -= ticks < times.cold_ticks ? ticks : times.cold_ticks;
    if (ms <= 0) {
        return;
    }
    double tick_ms = ms / times.unmeasured_ticks;
    if (ms < TELLING_SPAN_MS && ticks >= QUICK_SPAN_TICKS) {
        times.is_foreseen = false;
    }
    bool is_telling = ms >= TELLING_SPAN_MS && !times.is_foreseen && times.cold_ticks == 0;
    times.telling_spans_in_row = is_telling ? times.telling_spans_in_row + 1 : 0;
    double pair_ms = fmin(tick_ms, times.latest_ms);
    if (times.is_culprit && times.telling_spans_in_row > 1 &&
        band_of(pair_ms) == times.feared_band) {
        add_debt(pair_ms, ms, now); /* a known culprit is easier to recognize */
    } else if (times.telling_spans_in_row >= SPANS_IN_RUN) {
        add_debt(fmin(pair_ms, times.previous_ms), ms, now);
    }
    times.previous_ms = times.latest_ms;
    times.latest_ms = tick_ms;
    times.unmeasured_ticks = 0;
}

void spp_tick_times_expect_cold(void) {
    times.cold_ticks = COLD_TICKS;
}

void spp_tick_times_note_timed(double ms, uint32_t ticks) {
    if (ms >= COOLING_MS) {
        spp_tick_times_expect_cold();
    }
    times.is_in_timed_work = ticks > 0;
    if (ticks > 0) {
        times.latest_ms = fmax(ms / ticks, QUICKEST_BAND_MS);
    }
    times.telling_spans_in_row = 0;
}

void spp_tick_times_set_foreseen(bool is_foreseen) {
    times.is_foreseen = is_foreseen;
}

bool spp_was_feared_span(void) {
    return times.was_feared;
}

EMSCRIPTEN_KEEPALIVE double spp_latest_tick_ms(void) {
    return times.latest_ms;
}

double spp_feared_tick_ms(double now) {
    while (times.feared_band > 0 && now >= times.drained_at[times.feared_band]) {
        times.feared_band--;
        times.is_culprit = false;
    }
    if (times.is_in_timed_work) {
        return times.latest_ms;
    }
    double known_ms = times.feared_band > 0 ? times.slowest_ms[times.feared_band] : end_of(0);
    return spp_is_much_unplaced() ? fmax(known_ms, UNKNOWN_TICK_MS) : known_ms;
}

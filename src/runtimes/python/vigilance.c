#include "vigilance.h"

#include <emscripten.h>
#include <math.h>

#define LONG_STALL_MS 0.1
#define MEMORY_MS 20.0
#define SEARCHED_SHARE 0.03
#define MUCH_UNPLACED_SHARE 0.08
#define PERIODS_PER_SEARCH 2
#define PERIODS_PER_SEARCH_FOR_TICKS 6
/* Longer stalls are more likely to be pauses than runs of slow ticks. */
#define LONGEST_RUN_MS 2.0
/* The allowance grows by these shares of all time, and of long stalls. */
#define ALLOWED_SHARE 0.005
#define ALLOWED_STALL_SHARE 0.02
#define FIRST_ALLOWANCE_MS 40.0
#define MOST_ALLOWANCE_MS 400.0

#define FIRST_PATROL_MS 250.0
#define LONGEST_PATROL_MS 2000.0
#define PATROLLED_STALL_MS 0.5
#define PATROL_AFTER_STALL_MS 10.0
/* Quicker work is placed well enough as slow ticks. */
#define PATROLLED_WORK_MS 0.05
#define PATROL_PER_WORK 50

/* Recent bytecode: the time in its long stalls, and the rest. */
typedef struct stall_ratio {
    double stalled_ms;
    double steady_ms;
} stall_ratio;

static struct {
    double search_ends_at;
    double patrol_ends_at;
    spp_sought sought;
    bool has_begun;
    bool has_stalled; /* since sampling began */
    stall_ratio stalls;
    stall_ratio stalls_in_searches;
    double allowance_ms;
    double refund_ms; /* what the last search cost, until it has found something */
    double last_stall_at;
} vigilance = {
    .stalls.steady_ms = 1,
    .stalls_in_searches.steady_ms = 1,
    .allowance_ms = FIRST_ALLOWANCE_MS,
};

static double value_of(const stall_ratio *ratio) {
    return ratio->stalled_ms / ratio->steady_ms;
}

static void add_stall(stall_ratio *ratio, double ms) {
    ratio->stalled_ms += fmin(ms, MEMORY_MS);
}

static void add_steady(stall_ratio *ratio, double ms) {
    ratio->steady_ms += ms;
    if (ratio->steady_ms > MEMORY_MS) {
        ratio->steady_ms /= 2;
        ratio->stalled_ms /= 2;
    }
}

static void extend_patrol(double ms, double now) {
    vigilance.patrol_ends_at =
        fmin(fmax(vigilance.patrol_ends_at, now) + ms, now + LONGEST_PATROL_MS);
}

static spp_sought next_sought(double stall_ms) {
    bool was_in_vain = vigilance.refund_ms > 0;
    if (was_in_vain && vigilance.sought == SPP_SOUGHT_CALLS) {
        return SPP_SOUGHT_SUSPECTS;
    }
    if (was_in_vain && vigilance.sought == SPP_SOUGHT_SUSPECTS && stall_ms < LONGEST_RUN_MS) {
        return SPP_SOUGHT_TICKS;
    }
    return SPP_SOUGHT_CALLS;
}

static void consider_search(double stall_ms, double now) {
    double period_ms = vigilance.has_stalled ? fabs(now - vigilance.last_stall_at) : 0;
    vigilance.has_stalled = true;
    vigilance.last_stall_at = now;
    double allowed_ms = period_ms * ALLOWED_SHARE + stall_ms * ALLOWED_STALL_SHARE;
    vigilance.allowance_ms = fmin(vigilance.allowance_ms + allowed_ms, MOST_ALLOWANCE_MS);

    spp_sought sought = next_sought(stall_ms);
    double search_ms =
        period_ms * (sought == SPP_SOUGHT_TICKS ? PERIODS_PER_SEARCH_FOR_TICKS : PERIODS_PER_SEARCH);
    bool is_worth_it =
        period_ms > 0 && fmin(value_of(&vigilance.stalls), stall_ms / period_ms) >= SEARCHED_SHARE;
    if (is_worth_it && search_ms <= vigilance.allowance_ms && now >= vigilance.search_ends_at) {
        vigilance.allowance_ms -= search_ms;
        vigilance.refund_ms = search_ms;
        vigilance.search_ends_at = now + search_ms;
        vigilance.sought = sought;
    }
}

/* Returns whether there is a patrol. */
EMSCRIPTEN_KEEPALIVE bool spp_begin_sampling(double now) {
    if (!vigilance.has_begun) {
        extend_patrol(FIRST_PATROL_MS, now);
    }
    vigilance.has_begun = true;
    vigilance.has_stalled = false;
    return spp_is_patrolling(now);
}

void spp_vigilance_note_placed(double ms, double now) {
    add_steady(&vigilance.stalls, ms);
    if (spp_is_searching(SPP_SOUGHT_CALLS, now)) {
        add_steady(&vigilance.stalls_in_searches, ms);
    }
}

void spp_vigilance_note_unplaced(double ms, double now) {
    if (ms < LONG_STALL_MS) {
        return;
    }
    add_stall(&vigilance.stalls, ms);
    if (spp_is_searching(SPP_SOUGHT_CALLS, now - ms)) {
        add_stall(&vigilance.stalls_in_searches, ms);
    }
    if (ms >= PATROLLED_STALL_MS) {
        extend_patrol(PATROL_AFTER_STALL_MS, now);
    }
    consider_search(ms, now);
}

bool spp_is_much_unplaced(void) {
    return value_of(&vigilance.stalls) >= MUCH_UNPLACED_SHARE;
}

bool spp_is_searching(spp_sought sought, double now) {
    return now < vigilance.search_ends_at && sought == vigilance.sought;
}

bool spp_is_patrolling(double now) {
    return now < vigilance.patrol_ends_at || now < vigilance.search_ends_at;
}

/* One of the wrappers of a patrol has timed the `ms` up to `now`. */
EMSCRIPTEN_KEEPALIVE void spp_note_patrolled_work(double ms, double now) {
    if (ms >= PATROLLED_WORK_MS) {
        extend_patrol(ms * PATROL_PER_WORK, now);
    }
}

/* A call has been long, and its class not for some time. Returns whether a search has found it. */
EMSCRIPTEN_KEEPALIVE bool spp_note_long_call(double ms, double now) {
    bool is_found = !spp_is_searching(SPP_SOUGHT_TICKS, now - ms) &&
                    now - ms < vigilance.search_ends_at;
    if (is_found && ms >= LONG_STALL_MS) {
        vigilance.allowance_ms += vigilance.refund_ms;
        vigilance.refund_ms = 0;
    }
    return is_found;
}

/* The machine's pauses, over running time: the stalls that come even while every call is timed. */
EMSCRIPTEN_KEEPALIVE double spp_pauses(void) {
    return value_of(&vigilance.stalls_in_searches);
}

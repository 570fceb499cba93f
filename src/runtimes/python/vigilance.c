#include "vigilance.h"

#include <emscripten.h>
#include <math.h>
#include <string.h>

#define LONG_STALL_MS 0.1
#define MEMORY_MS 20.0
#define SEARCHED_SHARE 0.03
#define MUCH_UNPLACED_SHARE 0.08
/* Beyond this, the stalls that no timed call explains are likelier to be the program's. */
#define MOST_PAUSES 0.5
/* Longer stalls are more likely to be pauses than runs of slow ticks. */
#define LONGEST_RUN_MS 2.0
/* A search slows the program, so it cannot be told beforehand when the next stall will come. */
#define STALLS_PER_SEARCH 3
#define MOST_PERIODS_PER_SEARCH 8
#define LONGEST_SEARCH_MS 1000.0
/* A place pays for a search with stalls: one period's worth at first, and more each time. */
#define PRICE_GROWTH 0.5
#define HIGHEST_PRICE 150.0
/* After this long with few stalls, a place's next ones are likely to have another cause. */
#define FORGIVEN_MS 50.0
#define PLACE_BITS 8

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

/* The stalls under one function, since it last had a search or they were too few to matter. */
typedef struct place {
    double began_at;
    double stalled_ms;
    uint32_t stalls;
    uint32_t searches;
    uint32_t searches_in_row; /* with the stalls going on between them */
} place;

static struct {
    double search_ends_at;
    int stalls_to_search;
    double patrol_ends_at;
    spp_sought sought;
    bool has_begun;
    stall_ratio stalls;
    stall_ratio stalls_in_searches;
    place places[1 << PLACE_BITS]; /* those that collide count as one */
} vigilance = {
    .stalls.steady_ms = 1,
    .stalls_in_searches.steady_ms = 1,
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

static spp_sought next_sought(const place *under) {
    static const spp_sought in_turn[] = {SPP_SOUGHT_CALLS, SPP_SOUGHT_SUSPECTS, SPP_SOUGHT_TICKS};
    bool may_be_ticks = under->stalled_ms < LONGEST_RUN_MS * under->stalls;
    return in_turn[under->searches_in_row % (may_be_ticks ? 3 : 2)];
}

static void consider_search(place *under, double stall_ms, double now) {
    double elapsed_ms = now - under->began_at;
    under->stalled_ms += stall_ms;
    under->stalls++;
    double period_ms = elapsed_ms / under->stalls;
    double price = fmin(1 + PRICE_GROWTH * under->searches * under->searches, HIGHEST_PRICE);
    double credit_ms = under->stalled_ms - SEARCHED_SHARE * elapsed_ms;

    if (credit_ms < 0) {
        uint32_t searches = elapsed_ms < FORGIVEN_MS ? under->searches : under->searches / 2;
        *under = (place){.began_at = now, .searches = searches};
    } else if (under->stalls > 1 && credit_ms >= price * period_ms &&
               now >= vigilance.search_ends_at) {
        vigilance.sought = next_sought(under);
        vigilance.search_ends_at =
            now + fmin(period_ms * MOST_PERIODS_PER_SEARCH, LONGEST_SEARCH_MS);
        vigilance.stalls_to_search = STALLS_PER_SEARCH;
        *under = (place){.began_at = now,
                         .searches = under->searches + 1,
                         .searches_in_row = under->searches_in_row + 1};
    }
}

/* Whether or not the stall was placed. */
static void count_stall_in_search(double now) {
    if (now < vigilance.search_ends_at && --vigilance.stalls_to_search == 0) {
        vigilance.search_ends_at = now;
    }
}

/* Returns whether there is a patrol. */
EMSCRIPTEN_KEEPALIVE bool spp_begin_sampling(double now) {
    if (!vigilance.has_begun) {
        extend_patrol(FIRST_PATROL_MS, now);
    }
    vigilance.has_begun = true;
    /* What stalls now may have nothing to do with what did. */
    vigilance.search_ends_at = now;
    memset(vigilance.places, 0, sizeof vigilance.places);
    return spp_is_patrolling(now);
}

void spp_vigilance_note_placed(double ms, double now) {
    add_steady(&vigilance.stalls, ms);
    if (spp_is_searching(SPP_SOUGHT_CALLS, now)) {
        add_steady(&vigilance.stalls_in_searches, ms);
    }
}

void spp_vigilance_note_unplaced(uint32_t function, double ms, double now) {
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
    count_stall_in_search(now);
    consider_search(&vigilance.places[function * 0x9E3779B1U >> (32 - PLACE_BITS)], ms, now);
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
    bool is_found = vigilance.sought != SPP_SOUGHT_TICKS && now - ms < vigilance.search_ends_at;
    if (is_found && ms >= LONG_STALL_MS) {
        count_stall_in_search(now);
    }
    return is_found;
}

/* The machine's pauses, over running time: the stalls that come even while every call is timed. */
EMSCRIPTEN_KEEPALIVE double spp_pauses(void) {
    return fmin(value_of(&vigilance.stalls_in_searches), MOST_PAUSES);
}

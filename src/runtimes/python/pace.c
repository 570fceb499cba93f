#include "pace.h"

#include "sampler/random.h"
#include "tick_times.h"
#include "vigilance.h"

#include <emscripten.h>
#include <math.h>

#define WAY_SHARE (2.0 / 3)
#define LONGEST_GAP_MS 0.6
/* After ticks that were slower than we feared, to see if they go on before the phase is over. */
#define TESTING_GAP_MS 0.015
#define MOST_TICKS 4000
#define TICKS_AFTER_STALL_DIVISOR 8
#define SOUGHT_TICK_MS 0.04
/* With less, the looks would take longer than the work between them. */
#define CLOSEST_GAP_MS 0.003
/* A coarse clock may reach the deadline at any moment of a whole step. */
#define COARSE_GAP_MS 0.008
#define MOST_CLOSING_TICKS 100

/* A sample that is this late still goes to the stack at the look. */
#define STALL_MS 0.045
#define HARMLESS_GAP_MS 0.032
#define STALL_MS_PER_TICK 0.01
/* A coarse clock may step during any span, however short. */
#define STALL_CLOCK_STEPS 1.5

/*
 * A call is timed if it is long enough to reach the deadline, with a margin, so that calls which
 * have not earned timing get their samples too. Timing those of under a microsecond would make
 * their callers seem slower than they are.
 */
#define REACH_MARGIN 4
#define SHORTEST_TIMED_NS 1000
#define FINE_CLOCK_STEP_MS 0.001
#define NS_PER_MS 1e6
/* Just after ticks as slow as this, every call is timed, since one of them may have turned long. */
#define ALARMING_TICK_MS 0.02

#define PLAN_SHORTEST_SHIFT 12
#define PLAN_IS_PATROLLING (1U << 28)
#define PLAN_IS_SEEKING_SUSPECTS (1U << 29)
#define PLAN_HAS_FOUND_SUSPECT (1U << 30)
#define PLAN_IS_SAMPLE_OWED (1U << 31)
#define NO_CALLS_NS 0xffff

/* Fear is dear once it has caused a burst of looks, at more than one in this time. */
#define AFFORDED_LOOK_MS 0.02
#define DEAR_BURST_MS 4.0

static struct {
    double clock_step_ms;
    double deadline;
    double due_at; /* the deadline that the current grant leads to */
    double passed_deadline;
    double gap_ms; /* how long that grant should last */
    double granted_at;
    double tick_free_ms; /* bytecode with no tick, which timed calls may have cut into spans */
    uint32_t most_ticks; /* few at first and after a stall, and twice as many with each look */
    double afforded_at;  /* when the looks that fear has caused will have been paid for */
    uint64_t random;
} pace = {.clock_step_ms = FINE_CLOCK_STEP_MS, .most_ticks = 1};

static uint32_t smaller(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

static double ms_left(double now) {
    if (now >= pace.deadline) {
        pace.deadline = spp_next_deadline(now);
    }
    return pace.deadline - now;
}

static uint32_t next_grant(double now) {
    double left_ms = ms_left(now) - pace.clock_step_ms;
    double latest_ms = spp_latest_tick_ms();
    double feared_ms =
        spp_is_searching(SPP_SOUGHT_TICKS, now) ? SOUGHT_TICK_MS : spp_feared_tick_ms(now);
    double longest_ms = latest_ms > feared_ms ? TESTING_GAP_MS : LONGEST_GAP_MS;
    pace.due_at = pace.deadline;
    pace.granted_at = now;
    pace.gap_ms = fmax(0, fmin(left_ms * WAY_SHARE, longest_ms));
    double on_the_way = pace.gap_ms / latest_ms;

    double closing_ms = fmin(fmax(pace.clock_step_ms, CLOSEST_GAP_MS), COARSE_GAP_MS);
    double closing = fmin(closing_ms / latest_ms, MOST_CLOSING_TICKS);
    /* At random, or the looks might always land on the same tick of a loop. */
    double wanted = on_the_way > closing
                        ? on_the_way
                        : 1 + (double)spi_random_around(&pace.random, (uint64_t)closing);
    /* Any more care would slow quick code down near each deadline, and so give it more samples. */
    double safe = fmax(left_ms, HARMLESS_GAP_MS) / feared_ms;
    if (2 * safe < wanted) {
        pace.afforded_at =
            fmin(fmax(pace.afforded_at, now) + AFFORDED_LOOK_MS, now + 2 * DEAR_BURST_MS);
    }
    return (uint32_t)fmin(fmax(fmin(wanted, safe), 1), MOST_TICKS);
}

EMSCRIPTEN_KEEPALIVE bool spp_has_fine_clock(void) {
    return pace.clock_step_ms < FINE_CLOCK_STEP_MS;
}

/* A call that is thought to take this long is timed, whether or not it has earned that. */
EMSCRIPTEN_KEEPALIVE uint32_t spp_shortest_timed_ns(double now) {
    if (spp_latest_tick_ms() >= ALARMING_TICK_MS || spp_is_searching(SPP_SOUGHT_CALLS, now)) {
        return 0;
    }
    if (!spp_has_fine_clock()) {
        return NO_CALLS_NS;
    }
    double reaching_ns = ms_left(now) * NS_PER_MS / REACH_MARGIN;
    return (uint32_t)fmin(fmax(reaching_ns, SHORTEST_TIMED_NS), NO_CALLS_NS);
}

void spp_pace_forget_deadline(void) {
    pace.deadline = -INFINITY;
    pace.due_at = -INFINITY;
    pace.most_ticks = 1;
    spp_tick_times_expect_cold();
}

EMSCRIPTEN_KEEPALIVE void spp_set_clock_step(double ms) {
    pace.clock_step_ms = ms;
}

EMSCRIPTEN_KEEPALIVE bool spp_end_unless_stall(double start, double end, uint32_t ticks) {
    double tick_free_ms = end - start + (ticks == 1 ? pace.tick_free_ms : 0);
    /* Until the deadline has passed, slower ticks than were planned for have done no harm. */
    double planned_ms = end < pace.due_at ? pace.gap_ms / WAY_SHARE : pace.gap_ms;
    double limit_ms = STALL_MS + fmin(planned_ms, STALL_MS_PER_TICK * (ticks - 1));
    if (tick_free_ms > fmax(limit_ms, STALL_CLOCK_STEPS * pace.clock_step_ms)) {
        return false;
    }
    pace.tick_free_ms = tick_free_ms / ticks;
    spp_tick_times_note(end - start, ticks, end);
    spp_vigilance_note_placed(end - start, end);
    return true;
}

/* It is in or under `function`, which is any number that stands for one. */
EMSCRIPTEN_KEEPALIVE void spp_note_stall(double start, double end, uint32_t ticks,
                                         uint32_t function, bool is_placed) {
    pace.tick_free_ms = end - start + (ticks == 1 ? pace.tick_free_ms : 0);
    spp_tick_times_note(end - start, ticks, end);
    if (is_placed) {
        spp_vigilance_note_placed(end - start, end);
    } else {
        spp_vigilance_note_unplaced(function, end - start, end);
        pace.most_ticks = 1 + ticks / TICKS_AFTER_STALL_DIVISOR;
    }
}

/*
 * Timed work takes no ticks. Once it has used up the time that the grant left spare, the rest of
 * the grant could carry us past the deadline, or keep an interrupt waiting.
 */
EMSCRIPTEN_KEEPALIVE bool spp_is_look_overdue(double now) {
    double spare_ms = pace.gap_ms / WAY_SHARE - pace.gap_ms;
    return now > pace.granted_at + fmax(spare_ms, TESTING_GAP_MS);
}

EMSCRIPTEN_KEEPALIVE void spp_note_timed(double start, double end, uint32_t ticks) {
    spp_tick_times_note_timed(end - start, ticks);
}

/* A suspect has been entered, whose ticks may be slow from the first, or has returned. */
EMSCRIPTEN_KEEPALIVE void spp_note_suspect(bool is_entered) {
    spp_tick_times_set_foreseen(is_entered);
    if (is_entered) {
        pace.most_ticks = 1;
    }
}

/* That is all there is to note of a quick step, which shows mostly its hook. */
EMSCRIPTEN_KEEPALIVE void spp_note_tick(void) {
    pace.tick_free_ms = 0;
}

/* The latest that a grant has led to. */
EMSCRIPTEN_KEEPALIVE double spp_passed_deadline(double now) {
    return now >= pace.due_at ? pace.due_at : pace.passed_deadline;
}

void spp_pace_put_off(double ms) {
    pace.deadline += ms;
    pace.due_at += ms;
}

bool spp_pace_look(double now) {
    pace.passed_deadline = spp_passed_deadline(now);
    spp_note_tick();
    return now >= pace.due_at;
}

uint32_t spp_pace_plan(double now, bool is_sample_owed) {
    uint32_t grant = smaller(next_grant(now), pace.most_ticks);
    pace.most_ticks = smaller(2 * pace.most_ticks, MOST_TICKS);
    bool is_fear_dear = pace.afforded_at > now + DEAR_BURST_MS;
    return grant | spp_shortest_timed_ns(now) << PLAN_SHORTEST_SHIFT |
           (spp_is_patrolling(now) ? PLAN_IS_PATROLLING : 0) |
           (spp_is_searching(SPP_SOUGHT_SUSPECTS, now) ? PLAN_IS_SEEKING_SUSPECTS : 0) |
           (is_fear_dear && spp_was_feared_span() ? PLAN_HAS_FOUND_SUSPECT : 0) |
           (is_sample_owed ? PLAN_IS_SAMPLE_OWED : 0);
}

/*
 * For the last stretch no fuel is given, so that every hook looks. The work between two hooks, a
 * step, is all one frame's, and the step that holds the deadline gets the sample.
 *
 * But a look takes longer than most steps, and would make a frame's share depend on how many hooks
 * it has. Even the windows' looks would hold the program back, and keep it from reaching timed
 * work. So before a deadline the looks' own time, the lag, is taken off the clock. It changes from
 * moment to moment with the machine's load, and is therefore counted in readings of the clock, a
 * few of which are timed at each closing. How many readings a look is worth is learnt. After a
 * window, it is the part of the time that does not grow with the window's random size. After a
 * step, it is what the quickest steps take, since those have next to no work in them.
 *
 * A look also upsets the processor's predictions, so the work after it is slower at first. A share
 * of each step's beginning is therefore taken off too. That share is learnt, as the one at which
 * steps spend fuel as fast as windows do. It is right only on the whole, and a little of each
 * step's fuel evens it out.
 */
#include "closing.h"

#include "bounds.h"
#include "eventpipe/clock.h"

/* A clock is fine if each reading differs from the last, and the quickest by less than this. */
#define LONGEST_READING_NS 400
#define TIMED_READINGS 3
/* Stepping begins up to this many steps from the deadline. */
#define USUAL_STEPS 50
/* After this many, windows go the rest of the way. */
#define MOST_STEPS 96
/* Or a few steps that seem free would end all stepping. */
#define LEAST_NS_PER_STEP 20
/* So that the deadline comes even if the looks seem to take all the time. */
#define MOST_LAG_NS 100000
#define REMEMBERED_STEPS 2048
#define REMEMBERED_READINGS 5
/* In readings. */
#define FIRST_STEP_LOOK 1.2F
#define MOST_STEP_LOOK 1.5F
#define FIRST_WINDOW_LOOK 1.6F
/* In a longer window, the look is lost in the noise. */
#define MOST_TELLING_READINGS 20
/* So that about a thousand windows are remembered. */
#define WINDOW_LOOK_GAIN 0.02F
/* This share of the steps is taken to be nothing but a look. */
#define EMPTY_SHARE 0.06F
#define STEP_LOOK_GAIN 0.002F

#define FIRST_UPSET_SHARE 0.5F
/* With more, a wrong usual rate could make steps seem nearly free. */
#define MOST_UPSET_SHARE 0.6F
/* So that a few thousand steps are remembered. */
#define UPSET_GAIN_PER_NS 5e-6F
/* A step that its fuel explains worse than this was interrupted. */
#define MOST_SURPLUS_NS 600

/* These were fitted to a signal sampler's profiles, on x64. */
#define LONGEST_UPSET_NS 150
#define ADDED_SHARE_OF_USUAL 0.28F
#define MOST_ADDED_NS 10
/* The mean look is longer than the quickest, which shows where there is hardly any work. */
#define TINY_STEP_NOISE_NS 2.5F

void spi_closing_init(spi_closing *closing) {
    *closing = (spi_closing){
        .history.step_look = FIRST_STEP_LOOK,
        .history.window_look = FIRST_WINDOW_LOOK,
        .history.upset_share = FIRST_UPSET_SHARE,
        .history.ns_per_step = (float)SPI_NEAR_NS / USUAL_STEPS,
    };
}

static inline void add_lag(spi_closing *closing, float ns) {
    closing->lag_ns = spi_at_most(closing->lag_ns + ns, MOST_LAG_NS);
}

static void note_reading(spi_closing_history *history, float ns) {
    float known_ns = history->reading_ns > 0 ? history->reading_ns : ns;
    history->reading_ns = known_ns + (ns - known_ns) / REMEMBERED_READINGS;
}

/* Leaves out the longest reading and the shortest, since any one may be interrupted. */
bool spi_closing_try(spi_closing *closing, uint64_t began) {
    float sum = 0;
    float shortest = LONGEST_READING_NS;
    float longest = 0;
    uint64_t latest = spi_clock_now();
    for (int count = 0; count < TIMED_READINGS; count++) {
        uint64_t now = spi_clock_now();
        float ns = spi_at_most((float)(int64_t)(now - latest), LONGEST_READING_NS);
        latest = now;
        sum += ns;
        shortest = spi_at_most(ns, shortest);
        longest = spi_at_least(ns, longest);
    }
    closing->has_begun = shortest > 0 && shortest < LONGEST_READING_NS;
    if (closing->has_begun) {
        note_reading(&closing->history, (sum - shortest - longest) / (TIMED_READINGS - 2));
        add_lag(closing, (float)(int64_t)(latest - began));
    } else {
        closing->history.reading_ns = 0;
    }
    return closing->has_begun;
}

/* Two windows in a row mostly go at one rate. An underrated look makes the smaller seem slower. */
static void learn_window_look(spi_closing *closing, float paid, float elapsed_ns) {
    spi_closing_history *history = &closing->history;
    bool is_short = elapsed_ns < MOST_TELLING_READINGS * history->reading_ns;
    float work = elapsed_ns / history->reading_ns - history->window_look;
    if (is_short && closing->window_paid > 0) {
        float both = paid + closing->window_paid;
        float misfit = (closing->window_work * paid - work * closing->window_paid) / both;
        history->window_look +=
            WINDOW_LOOK_GAIN * spi_within(misfit, 1) * (paid - closing->window_paid) / both;
        history->window_look = spi_at_least(history->window_look, 1);
    }
    closing->window_paid = is_short ? paid : 0;
    closing->window_work = work;
}

float spi_closing_note_window(spi_closing *closing, float paid, float elapsed_ns) {
    const spi_closing_history *history = &closing->history;
    float ns = spi_at_most(history->window_look * history->reading_ns, elapsed_ns);
    if (closing->counts_windows && history->reading_ns > 0) {
        add_lag(closing, ns);
        learn_window_look(closing, paid, elapsed_ns);
    }
    return elapsed_ns - ns;
}

void spi_closing_note_edge(spi_closing *closing) {
    if (closing->has_begun) {
        add_lag(closing, closing->history.reading_ns);
    }
}

float spi_closing_note_step(spi_closing *closing, spi_step step) {
    const spi_closing_history *history = &closing->history;
    float measured_ns = step.elapsed_ns - history->step_look * history->reading_ns;
    float upset_ns = history->upset_share * spi_at_most(measured_ns, LONGEST_UPSET_NS);
    float added_ns = spi_at_most(ADDED_SHARE_OF_USUAL * step.usual_ns, MOST_ADDED_NS);
    float noise_ns = step.is_tiny ? TINY_STEP_NOISE_NS : 0;
    float work_ns = measured_ns - upset_ns + added_ns - noise_ns;
    add_lag(closing, step.elapsed_ns - work_ns);

    closing->steps++;
    closing->empty_steps += measured_ns < 0;
    closing->stepped_ns += spi_at_most(measured_ns, SPI_NEAR_NS);
    if (step.is_fuel_telling) {
        closing->surplus_ns += spi_within(work_ns - step.usual_ns, MOST_SURPLUS_NS);
    }
    return work_ns;
}

bool spi_closing_wants_step(const spi_closing *closing, float distance_ns) {
    if (closing->steps > 0) {
        return closing->steps < MOST_STEPS;
    }
    return spi_is_closing(closing) &&
           distance_ns <
               USUAL_STEPS * spi_at_least(closing->history.ns_per_step, LEAST_NS_PER_STEP);
}

static void learn_from_steps(spi_closing_history *history, const spi_closing *closing) {
    float steps = (float)closing->steps;
    history->ns_per_step += (closing->stepped_ns - steps * history->ns_per_step) / REMEMBERED_STEPS;

    float missing_empty_steps = steps * EMPTY_SHARE - (float)closing->empty_steps;
    history->step_look =
        spi_between(history->step_look + STEP_LOOK_GAIN * missing_empty_steps, 1, MOST_STEP_LOOK);
    history->upset_share = spi_between(
        history->upset_share + UPSET_GAIN_PER_NS * closing->surplus_ns, 0, MOST_UPSET_SHARE);
}

void spi_closing_end(spi_closing *closing) {
    spi_closing_history history = closing->history;
    learn_from_steps(&history, closing);
    *closing = (spi_closing){.history = history};
}

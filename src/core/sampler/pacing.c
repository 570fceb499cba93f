/*
 * Closing in on a deadline.
 *
 * A sample goes to the stack at the first look after its deadline. So each refill, or window,
 * reaches only part of the way there, at the rate at which fuel has just been spent, and looks are
 * sparse while the deadline is far. With a coarse clock that is all: between two of its ticks, work
 * is blamed in proportion to its fuel, and the profile is as good as the estimates.
 *
 * A fine clock needs them far less. Windows are much shorter if some work is far slower than its
 * fuel (caution.c). For the last stretch no fuel is given, so that every hook looks. The work
 * between two hooks, a step, is all one frame's, and the step that holds the deadline gets the
 * sample.
 *
 * But a look takes longer than most steps, and would make a frame's share depend on how many hooks
 * it has. Even the windows' looks would hold the program back, and keep it from reaching timed
 * work. So before a deadline the looks' own time, the lag, is taken off the clock. It changes from
 * moment to moment with the machine's load, and is therefore counted in readings of the clock, a
 * few of which are timed at each closing. How many readings a look is worth is learnt: it is the
 * number at which all steps together spend fuel as fast as the windows do.
 *
 * That is good to a few nanoseconds, which for the shortest steps is no better than their fuel. The
 * two err in different ways, so a step is taken to have lasted something between them. It is also
 * more than a turn of a tight loop takes. So a row of tiny steps is taken for such a loop, and the
 * next steps are each given several turns' fuel.
 */
#include "pacing.h"

#include "eventpipe/clock.h"
#include "random.h"

/* Below this, the looks would take longer than the work between them. */
#define MIN_WINDOW 512
/* Unless their time is taken off. */
#define MIN_COUNTED_WINDOW 32
/* A coarse clock gives nothing to steer by, and this keeps its looks close enough together. */
#define MAX_WINDOW 20000
/* While the deadline is far, on a fine clock. Runtimes check their limits at each look too. */
#define MAX_FAR_WINDOW (1 << 18)
/* So that one ends early in slow work that lasts for a large part of an interval. */
#define MAX_CAUTIOUS_WINDOW 2500
#define MAX_GROWTH 8
#define LONGEST_GAP_NS 25000
#define REMEMBERED_FUEL 10000
/* One payment of this much says nothing of the usual work, so nothing is learnt from it. */
#define LARGE_PAYMENT 1024
#define NOMINAL_NS_PER_FUEL 1
/* With caution, work is expected to be this many times slower than usual. */
#define CAUTION_FACTOR 14
#define LEAST_NS_PER_FUEL 0.01F
/* Work that took far longer than its fuel says must not give more than this to what follows. */
#define MOST_LATENESS_NS 1000

/* A clock is fine if each reading takes less than this, and differs from the last. */
#define LONGEST_READING_NS 400
#define TIMED_READINGS 3
/* Within this of a deadline, looks come closer together, and their time is taken off. */
#define COUNTED_WINDOWS_NS 300000
/* Stepping begins up to this many steps from the deadline, and is given up after the second. */
#define USUAL_STEPS 50
#define MOST_STEPS 96
/* So that the deadline comes even if the looks seem to take all the time. */
#define MOST_LAG_NS 100000
#define REMEMBERED_STEPS 8192
/* The first guess counts for this many. */
#define FIRST_KNOWN_STEPS 256
#define FIRST_READINGS_PER_LOOK 1.6F
/* A look upsets the processor's predictions, so the work after it is slower. Measured on x64. */
#define STEP_SLOWDOWN 1.2F
/* The first step's look finds the caches cold, and takes this many more. */
#define COLD_READINGS 0.7F
/* How far a step's time is moved towards its fuel, for a difference of up to one reading. */
#define TRUST_IN_FUEL 0.4F
/* Work is slower than its costs allow for, if it spends less while the clock is read once. */
#define LEAST_FUEL_PER_READING 35
/* A step that its fuel explains worse than this was interrupted. */
#define MOST_SURPLUS_READINGS 12
#define TINY_STEP_FUEL 12
/* More than a chain of tests has. */
#define TINY_STEPS_OF_A_LOOP 12
/* The more, the likelier it is that the work after the loop goes by with no look. */
#define LOOP_STEP_FUEL 32

#define NO_FUEL (-1)

static inline float at_most(float value, float most) {
    return value < most ? value : most;
}

static inline float at_least(float value, float least) {
    return value > least ? value : least;
}

static inline float within(float value, float most) {
    return at_most(at_least(value, -most), most);
}

static inline bool is_closing(const spi_pacing *pacing) {
    return pacing->closing.reading_ns > 0;
}

static inline bool needs_caution(const spi_pacing *pacing) {
    return pacing->has_fine_clock && spi_is_cautious(&pacing->caution);
}

static inline float look_ns(const spi_pacing *pacing) {
    return pacing->closing.reading_ns * pacing->readings_per_look;
}

static inline uint64_t shifted(uint64_t time, float ns) {
    return time + (uint64_t)(int64_t)ns;
}

/* ---- Windows ---- */

/* The most that is safe, as far as the deadline goes. */
static float window_for(const spi_pacing *pacing, float remaining_ns) {
    if (needs_caution(pacing)) {
        float ns_per_fuel =
            at_least(pacing->ns_per_fuel, pacing->usual_ns_per_fuel * CAUTION_FACTOR);
        return at_most(remaining_ns / SPI_APPROACH_DIVISOR / ns_per_fuel,
                       pacing->caution.has_long_stretches ? MAX_CAUTIOUS_WINDOW : MAX_FAR_WINDOW);
    }
    float window = MAX_WINDOW;
    if (pacing->ns_per_fuel > 0) {
        float gap_ns = at_most(remaining_ns / SPI_APPROACH_DIVISOR, LONGEST_GAP_NS);
        window = at_most(window, gap_ns / pacing->ns_per_fuel);
    }
    if (pacing->has_fine_clock && pacing->ns_per_fuel > 0) {
        float far_window = remaining_ns / SPI_FAR_FACTOR / pacing->ns_per_fuel;
        window = at_least(window, at_most(far_window, MAX_FAR_WINDOW));
    }
    return window;
}

static int32_t grant_window(spi_pacing *pacing, float remaining_ns) {
    float most = at_least((float)pacing->window * MAX_GROWTH, MIN_WINDOW);
    float least = is_closing(pacing) || needs_caution(pacing) ? MIN_COUNTED_WINDOW : MIN_WINDOW;
    pacing->window = (uint32_t)at_least(at_most(window_for(pacing, remaining_ns), most), least);
    pacing->is_stepping = false;
    uint32_t refill = (uint32_t)spi_random_around(&pacing->random, pacing->window);
    pacing->granted = refill > pacing->late_fuel ? (int32_t)(refill - pacing->late_fuel) : 1;
    return pacing->granted;
}

/* Returns what the look has taken. */
static float count_window_look(spi_pacing *pacing, float elapsed_ns) {
    float ns = at_most(pacing->readings_per_look * pacing->usual_reading_ns, elapsed_ns);
    pacing->closing.lag_ns += pacing->closing.counts_windows ? ns : 0;
    return ns;
}

/*
 * One window may lie wholly in quick work, so with a fine clock those before it count too. And work
 * that overpays must not earn a window in which the work after it goes by unseen.
 */
static void note_rate(spi_pacing *pacing, float overdraft, float elapsed_ns) {
    float spent = at_least((float)pacing->granted + overdraft, 1);
    float latest = elapsed_ns / spent;
    float *usual = &pacing->usual_ns_per_fuel;
    if (overdraft < LARGE_PAYMENT) {
        *usual +=
            (at_most(latest, *usual * MAX_GROWTH) - *usual) * spent / (spent + REMEMBERED_FUEL);
    }
    *usual = at_least(*usual, LEAST_NS_PER_FUEL);
    pacing->ns_per_fuel =
        pacing->has_fine_clock ? at_least(at_least(latest, *usual), NOMINAL_NS_PER_FUEL) : latest;
}

/*
 * Returns how long ago the fuel ran out. Hooks notice that late, and later after long work, which
 * would otherwise gain by it. Where steps can follow, they would get all that it does not.
 */
static float end_window(spi_pacing *pacing, int32_t fuel, float elapsed_ns) {
    uint32_t overdraft = fuel < 0 ? 0U - (uint32_t)fuel : 0;
    if (!is_closing(pacing)) {
        note_rate(pacing, (float)overdraft, elapsed_ns);
    }
    /* In work longer than a window the fuel would have run out again, last of all near its end. */
    pacing->late_fuel = overdraft < pacing->window ? overdraft : pacing->window / 2;
    if (pacing->has_fine_clock && pacing->closing.steps == 0) {
        pacing->late_fuel = 0;
    }
    return at_most((float)pacing->late_fuel * pacing->ns_per_fuel, MOST_LATENESS_NS);
}

/* ---- Steps ---- */

/* Leaves out the longest reading and the shortest, since any one may be interrupted. */
static void try_closing(spi_pacing *pacing) {
    uint64_t began = pacing->last_look;
    float sum = 0;
    float shortest = LONGEST_READING_NS;
    float longest = 0;
    pacing->last_look = spi_clock_now();
    for (int count = 0; count < TIMED_READINGS; count++) {
        uint64_t now = spi_clock_now();
        float ns = at_most((float)(int64_t)(now - pacing->last_look), LONGEST_READING_NS);
        pacing->last_look = now;
        sum += ns;
        shortest = at_most(ns, shortest);
        longest = at_least(ns, longest);
    }
    pacing->has_fine_clock = shortest > 0 && shortest < LONGEST_READING_NS;
    if (pacing->has_fine_clock) {
        pacing->closing.reading_ns = (sum - shortest - longest) / (TIMED_READINGS - 2);
        pacing->closing.lag_ns += (float)(int64_t)(pacing->last_look - began);
    }
    pacing->usual_reading_ns = pacing->closing.reading_ns;
}

/* Not where work waits for memory, which some steps do and others do not. */
static inline bool is_fuel_telling(const spi_pacing *pacing) {
    return !needs_caution(pacing) &&
           pacing->usual_ns_per_fuel * LEAST_FUEL_PER_READING < pacing->closing.reading_ns;
}

/* Learns from the difference what a look takes, and doubts a part of what is left. */
static inline void compare_with_fuel(spi_pacing *pacing, float paid, float elapsed_ns) {
    float surplus = (elapsed_ns - paid * pacing->usual_ns_per_fuel * STEP_SLOWDOWN) /
                    pacing->closing.reading_ns;
    pacing->readings_per_look += within(surplus, MOST_SURPLUS_READINGS) / pacing->known_steps;
    pacing->readings_per_look = at_least(pacing->readings_per_look, 1);
    pacing->closing.lag_ns += TRUST_IN_FUEL * within(surplus, 1) * pacing->closing.reading_ns;
}

static inline void end_step(spi_pacing *pacing, int32_t fuel, float elapsed_ns) {
    spi_closing *closing = &pacing->closing;
    closing->steps++;
    closing->tiny_steps = (closing->tiny_steps + 1) * (fuel >= NO_FUEL - TINY_STEP_FUEL);

    /* With the cold, or a first step that seems to take no time would also be the last. */
    pacing->known_steps = at_most(pacing->known_steps + 1, REMEMBERED_STEPS);
    pacing->ns_per_step +=
        (at_most(elapsed_ns, SPI_NEAR_NS) - pacing->ns_per_step) / pacing->known_steps;

    /* The caches warm up step by step. */
    float cold_ns = COLD_READINGS * closing->reading_ns / (float)closing->steps;
    elapsed_ns -= cold_ns;
    closing->lag_ns += cold_ns + at_most(elapsed_ns * (1 - 1 / STEP_SLOWDOWN), closing->reading_ns);

    float paid = (float)pacing->granted - (float)fuel;
    if (paid < LARGE_PAYMENT && is_fuel_telling(pacing)) {
        compare_with_fuel(pacing, paid, elapsed_ns);
    }
}

static inline int32_t grant_step(spi_pacing *pacing) {
    pacing->is_stepping = true;
    pacing->granted = pacing->closing.tiny_steps < TINY_STEPS_OF_A_LOOP
                          ? NO_FUEL
                          : (int32_t)spi_random_around(&pacing->random, LOOP_STEP_FUEL);
    return pacing->granted;
}

/* ---- Looks ---- */

int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now) {
    *pacing = (spi_pacing){
        .last_look = now,
        .random = ~now,
        .usual_ns_per_fuel = 1,
        .ns_per_step = (float)SPI_NEAR_NS / USUAL_STEPS,
        .known_steps = FIRST_KNOWN_STEPS,
        .readings_per_look = FIRST_READINGS_PER_LOOK,
    };
    return grant_window(pacing, 0);
}

uint64_t spi_pacing_look_at_edge(spi_pacing *pacing, uint64_t now) {
    pacing->closing.lag_ns = at_most(pacing->closing.lag_ns + look_ns(pacing), MOST_LAG_NS);
    return shifted(now, -pacing->closing.lag_ns);
}

uint64_t spi_pacing_look(spi_pacing *pacing, int32_t fuel, int32_t prepaid, uint64_t now) {
    float elapsed_ns = (float)(int64_t)(now - pacing->last_look);
    float own_ns = is_closing(pacing) ? look_ns(pacing) : count_window_look(pacing, elapsed_ns);
    pacing->last_look = now;
    float paid = (float)pacing->granted - (float)fuel;
    spi_caution_note_stretch(&pacing->caution, elapsed_ns - own_ns,
                             paid * pacing->usual_ns_per_fuel);
    float ahead_ns = 0;
    if (!pacing->is_stepping) {
        /* With the look's time, since that is learnt from the rate. */
        ahead_ns = -end_window(pacing, fuel, elapsed_ns);
    } else if (is_closing(pacing)) { /* or else the deadline has passed in timed work */
        end_step(pacing, fuel, elapsed_ns - own_ns);
        ahead_ns = at_most((float)prepaid * NOMINAL_NS_PER_FUEL, pacing->closing.reading_ns);
    }
    return shifted(spi_pacing_look_at_edge(pacing, now), ahead_ns);
}

int32_t spi_pacing_refill(spi_pacing *pacing, uint64_t deadline) {
    const spi_closing *closing = &pacing->closing;
    if (closing->steps > 0 && closing->steps < MOST_STEPS) {
        return grant_step(pacing);
    }
    float remaining_ns = at_least(spi_pacing_ns_until(pacing, deadline), 0);
    pacing->closing.counts_windows = remaining_ns < COUNTED_WINDOWS_NS;
    /* From a fixed distance, a periodic program would carry the looks' time to one place in it. */
    float distance_ns = remaining_ns * (1 + (float)(uint8_t)deadline / UINT8_MAX);
    if (!is_closing(pacing) && distance_ns < SPI_NEAR_NS && spi_clock_step() < SPI_NEAR_NS) {
        try_closing(pacing);
    }
    float stepped_ns = USUAL_STEPS * at_least(pacing->ns_per_step, 1);
    if (is_closing(pacing) && closing->steps == 0 && distance_ns < stepped_ns) {
        return grant_step(pacing);
    }
    return grant_window(pacing, remaining_ns);
}

/* The timed work may have brought the deadline near, which only a fine clock can tell. */
int32_t spi_pacing_resume(spi_pacing *pacing, int32_t fuel, uint64_t now, uint64_t deadline) {
    if (pacing->is_stepping) {
        pacing->last_look = now;
        return pacing->granted = NO_FUEL;
    }
    if (!pacing->has_fine_clock) {
        return fuel;
    }
    pacing->last_look = now; /* or the timed work would seem to be slow metered work */
    if (fuel < 0) {
        pacing->granted = 0;
        return fuel;
    }
    if (spi_pacing_reach_ns(pacing, fuel) > spi_pacing_ns_until(pacing, deadline)) {
        int32_t refill = spi_pacing_refill(pacing, deadline);
        fuel = fuel < refill ? fuel : refill;
    }
    return pacing->granted = fuel;
}

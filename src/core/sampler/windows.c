/*
 * A window is the fuel between two looks. Each reaches only part of the way to the deadline, at the
 * rate at which fuel has just been spent.
 *
 * A look after a long window finds the caches cold and takes ten times as long as reading the
 * clock, so those looks are most of what recording costs. Most programs spend fuel evenly over tens
 * of microseconds. So while the deadline is far, windows are leaps, each a good part of the way.
 * A program whose pace changes too much for that gets short ones (caution.c).
 *
 * A coarse clock's tick is still an exact moment. So in the run-up to a deadline's tick, windows
 * are tiny, and work that outlasts one gets its time however wrongly it pays.
 */
#include "windows.h"

#include "bounds.h"
#include "closing.h"
#include "eventpipe/clock.h"

/* What fuel is meant to be. */
#define NOMINAL_NS_PER_FUEL 1
/* Below this, the looks would take longer than the work between them. */
#define MIN_WINDOW 512
/* Unless their time is taken off. */
#define MIN_COUNTED_WINDOW 32
/* A coarse clock gives nothing to steer by, and this keeps its looks close enough together. */
#define MAX_WINDOW 20000
/* While the deadline is far. Runtimes check their limits at each look too. */
#define MAX_FAR_WINDOW (1 << 18)
/* So that one ends early in slow work that lasts for a large part of an interval. */
#define MAX_CAUTIOUS_WINDOW 2500
/* More would slow the work that has many hooks, which would then get too many samples. */
#define LOOKS_IN_RUN_UP 50
/* Or the window before could go right over it, in work that pays too little. */
#define LEAST_RUN_UP_NS 100000
#define MAX_GROWTH 8
#define LONGEST_GAP_NS 25000
#define LEAP_DIVISOR 4
/* A smaller one would spare too few looks to be worth the risk. */
#define MIN_LEAP 10000
/* With caution, work is expected to be this many times slower than usual. */
#define CAUTION_FACTOR 45
#define REMEMBERED_FUEL 10000
/* Of a coarse clock, at the nominal rate. */
#define REMEMBERED_CLOCK_STEPS 8
#define LEAST_NS_PER_FUEL 0.01F
/* The pace of work that pays rightly, on a quick machine. */
#define LEAST_PLANNED_NS_PER_FUEL 0.5F

void spi_windows_init(spi_windows *windows) {
    *windows = (spi_windows){.usual_ns_per_fuel = NOMINAL_NS_PER_FUEL};
}

static float cautious_window(const spi_windows *windows, float remaining_ns) {
    float ns_per_fuel =
        spi_at_least(windows->ns_per_fuel, windows->usual_ns_per_fuel * CAUTION_FACTOR);
    return spi_at_most(remaining_ns / (SPI_APPROACH_DIVISOR * ns_per_fuel),
                       windows->caution.has_long_stretches ? MAX_CAUTIOUS_WINDOW : MAX_FAR_WINDOW);
}

/* Before a deadline on a coarse clock. It is 0 if the clock has never moved. */
static float length_of_run_up(void) {
    float step_ns = (float)spi_clock_step();
    return step_ns < SPI_NEAR_NS ? step_ns : spi_at_least(step_ns, LEAST_RUN_UP_NS);
}

static float short_window(const spi_windows *windows, float remaining_ns) {
    float run_up_ns = length_of_run_up();
    if (!windows->has_fine_clock && remaining_ns <= run_up_ns) {
        return spi_at_most(run_up_ns / (LOOKS_IN_RUN_UP * NOMINAL_NS_PER_FUEL), MAX_WINDOW);
    }
    if (windows->ns_per_fuel == 0) {
        return MAX_WINDOW;
    }
    float remaining = remaining_ns / windows->ns_per_fuel;
    float window = spi_at_most(remaining / SPI_APPROACH_DIVISOR,
                               spi_at_most(LONGEST_GAP_NS / windows->ns_per_fuel, MAX_WINDOW));
    return windows->has_fine_clock ? spi_at_least(window, remaining / SPI_FAR_FACTOR) : window;
}

/* A coarse clock may be about to step. One that has never moved gives no rate. */
static float leap(const spi_windows *windows, float remaining_ns) {
    if (windows->has_fine_clock) {
        return remaining_ns / (LEAP_DIVISOR * windows->ns_per_fuel);
    }
    float ns_per_fuel = spi_at_least(windows->usual_ns_per_fuel, NOMINAL_NS_PER_FUEL);
    float run_up_ns = length_of_run_up();
    return run_up_ns > 0 ? (remaining_ns - run_up_ns) / (LEAP_DIVISOR * ns_per_fuel) : 0;
}

void spi_windows_plan(spi_windows *windows, float remaining_ns, bool is_look_counted) {
    bool is_cautious = windows->has_fine_clock && spi_is_cautious(&windows->caution) &&
                       remaining_ns < windows->caution.reach_ns;
    float size =
        is_cautious ? cautious_window(windows, remaining_ns) : short_window(windows, remaining_ns);
    float leap_size =
        is_cautious || !spi_may_leap(&windows->caution) ? 0 : leap(windows, remaining_ns);
    windows->is_leaping = leap_size > spi_at_least(size, MIN_LEAP);

    float most = spi_at_least((float)windows->size * MAX_GROWTH, MIN_WINDOW);
    float least = is_look_counted || is_cautious ? MIN_COUNTED_WINDOW : MIN_WINDOW;
    size = spi_at_most(windows->is_leaping ? leap_size : size, spi_at_most(most, MAX_FAR_WINDOW));
    windows->size = (uint32_t)spi_at_least(size, least);
}

/*
 * One window may lie wholly in quick work, so with a fine clock those before it count too. And work
 * that overpays must not earn a window in which the work after it goes by unseen. A tiny window
 * says nothing of the usual rate, since its work is lost in the error of its look's time.
 */
void spi_windows_note_rate(spi_windows *windows, float granted, float overdraft, float work_ns) {
    float spent = spi_at_least(granted + overdraft, 1);
    float latest = work_ns / spent;
    float usual = windows->usual_ns_per_fuel;
    if (!windows->has_fine_clock) {
        float remembered = REMEMBERED_FUEL + REMEMBERED_CLOCK_STEPS * (float)spi_clock_step();
        usual += (latest - usual) * spent / (spent + remembered);
    } else if (granted >= MIN_WINDOW && overdraft < SPI_LARGE_PAYMENT) {
        usual +=
            (spi_at_most(latest, usual * MAX_GROWTH) - usual) * spent / (spent + REMEMBERED_FUEL);
    }
    windows->usual_ns_per_fuel = spi_at_least(usual, LEAST_NS_PER_FUEL);
    windows->ns_per_fuel = windows->has_fine_clock ? spi_at_least(spi_at_least(latest, usual),
                                                                  LEAST_PLANNED_NS_PER_FUEL)
                                                   : latest;
}

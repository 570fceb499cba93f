/*
 * Closing in on a deadline.
 *
 * A sample goes to the stack at the first look after its deadline. So each refill, or window,
 * reaches only part of the way there (windows.c). With a coarse clock that is all: between two
 * looks, work is blamed in proportion to its fuel, and the profile is as good as the estimates.
 *
 * A fine clock needs them far less, since over the last stretch every hook looks (closing.c). But a
 * turn of a tight loop is too short to time. So a row of tiny steps is taken for such a loop, and
 * the next steps are each given several turns' fuel.
 */
#include "pacing.h"

#include "bounds.h"
#include "eventpipe/clock.h"
#include "random.h"

/* Work that took far longer than its fuel says must not give more than this to what follows. */
#define MOST_LATENESS_NS 1000
/* Within this of a deadline, the time of the looks is taken off. */
#define COUNTED_WINDOWS_NS 300000
#define TINY_STEP_FUEL 12
/* A long `if` with many branches also makes a row of tiny steps, but a shorter one. */
#define TINY_STEPS_OF_A_LOOP 12
/* The more, the likelier it is that the work after the loop goes by with no look. */
#define LOOP_STEP_FUEL 32

/*
 * With a coarse clock both edges of timed work read it, which is partly metered time. Unpaid, that
 * time would wait for fuel to run out, and go to whatever follows a run of calls to the host.
 */
#define EDGES_FUEL 150

#define NO_FUEL (-1)

static inline uint64_t shifted(uint64_t time, float ns) {
    return time + (uint64_t)(int64_t)ns;
}

static int32_t grant_window(spi_pacing *pacing, float remaining_ns) {
    spi_windows_plan(&pacing->windows, remaining_ns, spi_is_closing(&pacing->closing));
    pacing->is_stepping = false;
    uint32_t refill = (uint32_t)spi_random_around(&pacing->random, pacing->windows.size);
    pacing->granted = refill > pacing->late_fuel ? (int32_t)(refill - pacing->late_fuel) : 1;
    return pacing->granted;
}

/*
 * Returns how long ago the fuel ran out. A hook notices that only when its work is done, so long
 * work would otherwise get more than its share. It is 0 where steps may still follow, or the first
 * of them would get that time.
 */
static float end_window(spi_pacing *pacing, int32_t fuel, float work_ns) {
    spi_windows *windows = &pacing->windows;
    uint32_t overdraft = fuel < 0 ? 0U - (uint32_t)fuel : 0;
    if (!spi_is_closing(&pacing->closing)) {
        spi_windows_note_rate(windows, (float)pacing->granted, (float)overdraft, work_ns);
    }
    /* In work longer than a window the fuel would have run out again, last of all near its end. */
    pacing->late_fuel = overdraft < windows->size ? overdraft : windows->size / 2;
    if (windows->has_fine_clock && pacing->closing.steps == 0) {
        pacing->late_fuel = 0;
    }
    return spi_at_most((float)pacing->late_fuel * windows->ns_per_fuel, MOST_LATENESS_NS);
}

static inline int32_t grant_step(spi_pacing *pacing) {
    pacing->is_stepping = true;
    pacing->windows.is_leaping = false;
    pacing->granted = pacing->tiny_steps < TINY_STEPS_OF_A_LOOP
                          ? NO_FUEL
                          : (int32_t)spi_random_around(&pacing->random, LOOP_STEP_FUEL);
    return pacing->granted;
}

static inline float end_step(spi_pacing *pacing, int32_t fuel, float paid, float usual_ns,
                             float elapsed_ns) {
    spi_step step = {
        .elapsed_ns = elapsed_ns,
        .usual_ns = usual_ns,
        /* Slow work is part of the usual rate, but seldom of a closing. */
        .is_fuel_telling = paid < SPI_LARGE_PAYMENT && !spi_has_slow_work(&pacing->windows.caution),
        .is_tiny = fuel >= NO_FUEL - TINY_STEP_FUEL,
    };
    pacing->tiny_steps = step.is_tiny ? pacing->tiny_steps + 1 : 0;
    return spi_closing_note_step(&pacing->closing, step);
}

int32_t spi_pacing_start(spi_pacing *pacing, uint64_t now) {
    *pacing = (spi_pacing){.last_look = now, .random = ~now};
    spi_windows_init(&pacing->windows);
    spi_closing_init(&pacing->closing);
    return grant_window(pacing, 0);
}

int32_t spi_pacing_take_over(spi_pacing *pacing, uint64_t now) {
    pacing->last_look = now;
    spi_pacing_arrive(pacing, false);
    return grant_window(pacing, 0);
}

uint64_t spi_pacing_look_at_edge(spi_pacing *pacing, uint64_t now) {
    spi_closing_note_edge(&pacing->closing);
    return shifted(now, -pacing->closing.lag_ns);
}

uint64_t spi_pacing_look_after_own_work(spi_pacing *pacing, uint64_t now) {
    pacing->last_look = now; /* or that work would seem to be slow metered work */
    return shifted(now, -pacing->closing.lag_ns);
}

uint64_t spi_pacing_look(spi_pacing *pacing, int32_t fuel, uint64_t now) {
    float elapsed_ns = (float)(int64_t)(now - pacing->last_look);
    float paid = (float)pacing->granted - (float)fuel;
    float usual_ns = paid * pacing->windows.usual_ns_per_fuel;
    float work_ns = 0;
    float late_ns = 0;
    pacing->last_look = now;
    if (!pacing->is_stepping) {
        work_ns = spi_closing_note_window(&pacing->closing, paid, elapsed_ns);
        late_ns = end_window(pacing, fuel, work_ns);
    } else if (spi_is_closing(&pacing->closing)) { /* or else the deadline passed in timed work */
        work_ns = end_step(pacing, fuel, paid, usual_ns, elapsed_ns);
    }
    spi_caution_note_stretch(&pacing->windows.caution, work_ns, usual_ns);
    return shifted(now, -late_ns - pacing->closing.lag_ns);
}

int32_t spi_pacing_refill(spi_pacing *pacing, uint64_t deadline) {
    spi_closing *closing = &pacing->closing;
    if (closing->steps > 0 && spi_closing_wants_step(closing, 0)) {
        return grant_step(pacing);
    }
    float remaining_ns = spi_at_least(spi_pacing_ns_until(pacing, deadline), 0);
    closing->counts_windows = remaining_ns < COUNTED_WINDOWS_NS;
    /*
     * From a fixed distance, a periodic program would carry the looks' time to one place in it. The
     * deadline's low byte is random, and the same at each look before it.
     */
    float distance_ns = remaining_ns * (1 + (float)(uint8_t)deadline / UINT8_MAX);
    if (!spi_is_closing(closing) && distance_ns < SPI_NEAR_NS && spi_clock_step() < SPI_NEAR_NS) {
        pacing->windows.has_fine_clock = spi_closing_try(closing, pacing->last_look);
        pacing->last_look = spi_clock_latest();
    }
    return spi_closing_wants_step(closing, distance_ns) ? grant_step(pacing)
                                                        : grant_window(pacing, remaining_ns);
}

/*
 * With a coarse clock the countdown goes on where it was, or the work that follows timed work would
 * never be looked at. What is left of a leap that is cut short is as random.
 */
static int32_t resume_leap_on_coarse_clock(spi_pacing *pacing, int32_t fuel, uint64_t deadline) {
    spi_windows_plan(&pacing->windows, spi_pacing_ns_until(pacing, deadline), false);
    bool is_safe = pacing->windows.is_leaping && (uint32_t)fuel < 2 * pacing->windows.size;
    return is_safe ? fuel : fuel % (int32_t)pacing->windows.size;
}

int32_t spi_pacing_pay_for_edges(const spi_pacing *pacing, int32_t fuel) {
    return pacing->windows.has_fine_clock || fuel < 0 ? fuel : fuel - EDGES_FUEL;
}

/* The timed work may have brought the deadline near. */
int32_t spi_pacing_resume(spi_pacing *pacing, int32_t fuel, uint64_t now, uint64_t deadline) {
    bool has_clock_moved = now != pacing->last_look;
    pacing->last_look = now; /* or the timed work would seem to be slow metered work */
    if (pacing->is_stepping) {
        return pacing->granted = NO_FUEL;
    }
    if (fuel < 0) {
        pacing->granted = 0;
        return fuel;
    }
    if (!pacing->windows.has_fine_clock) {
        if (pacing->windows.is_leaping && has_clock_moved) {
            fuel = resume_leap_on_coarse_clock(pacing, fuel, deadline);
        }
    } else if (spi_pacing_reach_ns(pacing, fuel) > spi_pacing_ns_until(pacing, deadline)) {
        int32_t refill = spi_pacing_refill(pacing, deadline);
        fuel = fuel < refill ? fuel : refill;
    }
    return pacing->granted = fuel;
}

void spi_pacing_arrive(spi_pacing *pacing, bool was_in_metered_work) {
    pacing->tiny_steps = 0;
    spi_closing_end(&pacing->closing);
    spi_caution_note_deadline(&pacing->windows.caution,
                              was_in_metered_work && pacing->windows.is_leaping);
}

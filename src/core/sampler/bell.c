/*
 * The bell.
 *
 * Some hosts can start a thread that reaches our memory. It sleeps for a random interval,
 * notes the time, and strikes: it lowers the ceiling with which every hook compares the fuel. The
 * next hook then looks, and so does the end of timed work. The strikes are the deadlines. Nothing
 * closes in on them, so the program runs undisturbed up to the very step that gets the sample, and
 * the edges of timed work read no clock. The thread cannot empty the fuel itself, since the guest
 * is always about to overwrite that.
 *
 * But the system wakes the thread sooner or later by whether the guest's own is running, and on a
 * busy machine may wait until that sleeps. Each burst of work between two such pauses can so gain
 * or lose tens of microseconds. A sample of a pause therefore raises a doubt, as does a late strike
 * among pauses. Other late strikes favour no work, but leave fewer samples, so each that is missed
 * raises a little. Each that is answered at once takes as much off. A bell begins in some doubt, on
 * trial. It is trusted once none is left, and until the doubt is full.
 *
 * A thread takes tens of milliseconds to start, so only a session that has been busy for a while,
 * with few pauses, asks for one. It is let go if the guest is mostly idle or a trial drags on, and
 * each failed trial puts off the next for longer.
 */
#include "bell.h"

#include "eventpipe/clock.h"
#include "samplepoint/private/struck.h"

/* A thread cannot keep to less. */
#define LEAST_INTERVAL_NS 500000
#define SAMPLES_BEFORE_ASKING 96
#define MOST_COUNTED_FAILURES 5
/* A guest that is busy for less than one part in this many is not worth a thread. */
#define INTERVALS_PER_USE 5
/* For a trial, or for such a guest. */
#define PATIENCE_IN_INTERVALS 2048
/* In strikes that are answered at once. */
#define MOST_DOUBT_PER_PAUSE 16
#define DOUBT_PER_LATE_STRIKE 4
#define FIRST_DOUBT 16
#define FULL_DOUBT 64
/* The answer may have to wait until the thread has left the guest's own processor. */
#define PROMPT_NS 100000
/* Shorter work cannot have slept. */
#define SHORTEST_PAUSE_NS 20000
/* So much work makes up for what one pause can shift. */
#define LEAST_FAIR_BURST_NS 2000000
/* Counting sleeps takes 0.1 ms, which a guest that is too idle for a bell should not pay. */
#define NS_PER_SLEEP_COUNT 64000000
#define SHORTEST_LIKELY_PAUSE_NS 1000000
/* After a sample of one. */
#define PAUSES_EXPECTED_NS 50000000
#define MOST_QUIET_LOOKS 16
/* Strikes are at most 1.5 intervals apart. */
#define OVERDUE_INTERVALS 3

volatile uint32_t spi_fuel_ceiling = SPI_FUEL_CEILING;
volatile spi_noted_addresses spi_noted_instruction;

static void let_go(spi_bell *bell) {
    bell->state = SPI_BELL_OFF;
    bell->paced_samples = 0;
    bell->board.ticket++;
}

static void begin_trial(spi_bell *bell) {
    bell->state = SPI_BELL_ON_TRIAL;
    bell->used_until = spi_clock_latest();
}

void spi_bell_set_interval(spi_bell *bell, uint64_t interval_ns) {
    uint64_t wanted_ns = interval_ns >= LEAST_INTERVAL_NS ? interval_ns : 0;
    if (wanted_ns != bell->interval_ns) {
        bell->interval_ns = wanted_ns;
        bell->failed_trials = 0;
        let_go(bell);
    }
}

/* With no bell yet, it stands in for a strike that is answered at once. */
static void count_paced_sample(spi_bell *bell) {
    bell->doubt -= bell->doubt > 0;
    if (bell->paced_samples++ == 0) {
        bell->used_until = spi_clock_latest();
    }
    bell->used_until += INTERVALS_PER_USE * bell->interval_ns;
}

void spi_bell_note_metered_sample(spi_bell *bell) {
    uint32_t enough = SAMPLES_BEFORE_ASKING << (2 * bell->failed_trials);
    if (bell->state != SPI_BELL_OFF || bell->interval_ns == 0) {
        return;
    }
    count_paced_sample(bell);
    if (bell->paced_samples < enough || bell->doubt > 0) {
        return;
    }
    bell->paced_samples = 0;
    if (bell->used_until < spi_clock_latest()) {
        return;
    }
    bell->board.interval_ms = (double)bell->interval_ns / SPI_NS_PER_MS;
    bell->board.has_ended = false;
    if (spi_platform_start_bell(&bell->board, &spi_fuel_ceiling)) {
        bell->doubt = FIRST_DOUBT;
        begin_trial(bell);
    }
}

bool spi_bell_needs_answer(spi_bell *bell) {
    return spi_bell_has_struck() ||
           (spi_is_bell_trusted(bell) && ++bell->quiet_looks > MOST_QUIET_LOOKS);
}

/* An amount that is not known gives the most. */
static uint32_t as_doubt(double amount) {
    return amount >= 0 && amount < UINT16_MAX ? (uint32_t)amount : UINT16_MAX;
}

static uint32_t doubt_for_lateness(spi_bell *bell, uint64_t now) {
    double late_ms = bell->board.late_ms - bell->known_late_ms;
    bell->known_late_ms += late_ms;
    double missed_strikes = late_ms / bell->board.interval_ms;
    bool may_await_pause = late_ms > 0 && now < bell->expects_pauses_until;
    return as_doubt(missed_strikes) + (may_await_pause ? DOUBT_PER_LATE_STRIKE : 0);
}

static void add_doubt(spi_bell *bell, uint32_t doubt) {
    bell->doubt = bell->doubt + doubt < FULL_DOUBT ? bell->doubt + doubt : FULL_DOUBT;
    if (bell->doubt == FULL_DOUBT && spi_is_bell_trusted(bell)) {
        begin_trial(bell);
    }
}

static void note_prompt_answer(spi_bell *bell, uint64_t now) {
    bell->doubt -= bell->doubt > 0;
    if (bell->doubt == 0) {
        bell->state = SPI_BELL_TRUSTED;
        bell->failed_trials = 0;
    }
    if (spi_is_bell_trusted(bell)) {
        uint64_t earned = bell->used_until + INTERVALS_PER_USE * bell->interval_ns;
        bell->used_until = earned < now ? earned : now;
    }
}

/* The host may have been at work, so no more doubt is due than its latest sleeps would raise. */
static uint32_t limit_to_sleeps(spi_bell *bell, uint32_t doubt) {
    if (spi_clock_latest() >= bell->next_sleep_count) {
        bell->next_sleep_count = spi_clock_latest() + NS_PER_SLEEP_COUNT;
        double sleeps = spi_platform_count_sleeps();
        double bursts_ns = (sleeps - bell->known_sleeps) * LEAST_FAIR_BURST_NS;
        bell->known_sleeps = sleeps;
        bell->doubt_due_for_sleeps = as_doubt(bursts_ns / (double)bell->interval_ns);
    }
    uint32_t limited = doubt < bell->doubt_due_for_sleeps ? doubt : bell->doubt_due_for_sleeps;
    bell->doubt_due_for_sleeps -= limited;
    return limited;
}

/* A sample of a pause that is shorter than the interval stands for several. */
static uint32_t doubt_for_pause(const spi_bell *bell, uint64_t least_ns) {
    uint64_t ns_per_pause = least_ns < bell->interval_ns ? least_ns : bell->interval_ns;
    uint64_t doubt = (LEAST_FAIR_BURST_NS + ns_per_pause - 1) / ns_per_pause;
    return doubt < MOST_DOUBT_PER_PAUSE ? (uint32_t)doubt : MOST_DOUBT_PER_PAUSE;
}

void spi_bell_note_host_sample(spi_bell *bell, uint64_t least_ns) {
    if (least_ns >= SHORTEST_PAUSE_NS && bell->interval_ns > 0) {
        uint32_t doubt = doubt_for_pause(bell, least_ns);
        if (least_ns < SHORTEST_LIKELY_PAUSE_NS || bell->state != SPI_BELL_OFF) {
            doubt = limit_to_sleeps(bell, doubt);
        }
        if (doubt > 0) {
            bell->expects_pauses_until = spi_clock_latest() + PAUSES_EXPECTED_NS;
            add_doubt(bell, doubt);
        }
    } else if (bell->state == SPI_BELL_OFF) {
        count_paced_sample(bell);
    }
}

static void let_go_if_of_no_use(spi_bell *bell, uint64_t now) {
    bool is_unused = now - bell->used_until > PATIENCE_IN_INTERVALS * bell->interval_ns;
    if (is_unused && !spi_is_bell_trusted(bell) && bell->failed_trials < MOST_COUNTED_FAILURES) {
        bell->failed_trials++;
    }
    if (is_unused || bell->board.has_ended) {
        let_go(bell);
    }
}

uint64_t spi_bell_answer(spi_bell *bell) {
    bool has_struck = spi_bell_has_struck();
    if (has_struck) {
        spi_bell_forget_strike(); /* before reading its time, so that no later one is lost */
    }
    bell->quiet_looks = 0;
    if (bell->state == SPI_BELL_OFF) {
        return 0; /* from a thread that has been let go */
    }

    double struck_ms = bell->board.struck_ms;
    uint64_t now = spi_clock_now();
    uint64_t previous = bell->last_strike;
    uint64_t noted = spi_clock_at(struck_ms);
    uint64_t struck = noted > previous ? noted : previous;
    bool is_overdue = now - struck > OVERDUE_INTERVALS * bell->interval_ns;
    bell->last_strike = is_overdue ? now : struck;

    uint64_t latest_first = previous + bell->interval_ns * 3 / 2;
    bell->least_wait_ns = now - (struck < latest_first ? struck : latest_first);

    bool was_trusted = spi_is_bell_trusted(bell);
    if (has_struck && now - struck < PROMPT_NS) {
        note_prompt_answer(bell, now);
    }
    add_doubt(bell, doubt_for_lateness(bell, now) + is_overdue);
    let_go_if_of_no_use(bell, now);
    return was_trusted && bell->last_strike > previous ? bell->last_strike : 0;
}

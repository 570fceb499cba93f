/*
 * Sampling with no interrupts: deadlines, fuel and looks.
 *
 * Nothing can interrupt the guest, and reading the clock at every hook would be too slow. So the
 * work is split in three.
 *
 * Each session has a grid of deadlines, a random interval apart (deadlines.c). The grid owes
 * nothing to what the program does, so the code that runs at a deadline is a fair sample of it.
 *
 * The guest pays fuel as it works, and when that runs out the sampler takes a look at the clock. A
 * look that finds deadlines behind it adds the time between them to what the session is owed, and a
 * sample charges all of that to the current stack. So a late look loses no time, but may charge the
 * wrong stack. To keep it from being late, looks close in on each deadline, until every hook looks
 * (pacing.c). Fuel thus decides mostly when to look, and a cost has to be several times too low to
 * make a look late.
 *
 * Work that pays no fuel, such as the host's or the collector's, is timed instead: there is a look
 * at its end, and the deadlines since its start are charged to it. The look at its start is spared
 * if the metered work before cannot have come near a deadline. Deadlines that pass
 * during the sampler's own work go to [profiler]. The three kinds of time wait in separate
 * accounts, each until its own stack is at hand, so every deadline is charged exactly once.
 *
 * Where the host can start a thread, a bell takes the place of both the grid and the pacing, and
 * the clock is read only once it has struck (bell.c).
 *
 * A host's calls that are too short to time make a claim instead: the most that each can take. A
 * stretch outside the guest is [marshal] if its claims cover it, and otherwise [idle]. Such a host
 * has no bell.
 */
#include "sampler.h"

#include "accounts.h"
#include "bell.h"
#include "eventpipe/clock.h"
#include "pacing.h"
#include "polling.h"
#include "random.h"
#include "samplepoint/private/struck.h"
#include "scopes.h"
#include "thinning.h"

#include <errno.h>

/* With no deadline to find, fuel still runs out now and then: runtimes use that tick themselves. */
#define UNPACED_FUEL (1 << 18)
/* Timed work needs no fuel to be blamed rightly; a rare look just keeps its samples flowing. */
#define TIMED_FUEL (1 << 18)
/* So that even the deepest stacks cost only some 5%. */
#define REST_PER_DEEP_WALK 20
/* A walk that took longer was held up, by the system or by a sink. */
#define MOST_NS_PER_FRAME 200
/* The host's turn comes with every sample, and after this much if samples are far apart. */
#define FUEL_PER_POLL (1 << 22)
/* A hook with no frame to blame passes a sample on to the next, but only so often. */
#define HOOKS_PER_SAMPLE 4
/* The host's calls bring a look once they have claimed this much. */
#define CLAIMED_NS_PER_LOOK 64000
/* And this many steps of a coarse clock, on which no stretch that shows is shorter than one. */
#define CLAIMED_STEPS_PER_LOOK 4

typedef enum work_kind {
    WORK_METERED,
    WORK_TIMED,
    WORK_TIMED_UNTIL_SPEND /* metered work, inside sp_time_until_spend */
} work_kind;

int32_t sp_fuel = UNPACED_FUEL;
bool spi_sampler_is_active;

static struct {
    work_kind work;
    bool is_in_own_work;     /* a sample is being written, so a sink may be running */
    bool owes_metered_time;  /* to at least one session */
    spi_account due_account; /* what sp_record_sample will charge */
    bool is_only_polling;    /* unless this is set */
    int32_t unpolled_fuel;
    int32_t hooks_left;          /* for the latest deadline in metered work */
    uintptr_t uncharged_address; /* of the latest strike in it */
    int32_t metered_fuel;   /* put aside during timed work, so that the countdown goes on after */
    uint64_t next_deadline; /* the earliest of any session */
    uint64_t rest_ns;       /* of metered work, for whose deadlines no sample is taken yet */
    spi_thinning thinning;
    uint64_t work_began;
    uint64_t claimed_ns; /* since then, by spi_sampler_claim_for_marshal */
    int guest_errno;     /* put aside during our own work, since a sink may change it */
    spi_pacing pacing;
    spi_bell bell;
} sampler;

static void credit(uint64_t now, spi_account account) {
    uint64_t struck_interval_ns = spi_is_bell_trusted(&sampler.bell) ? sampler.bell.interval_ns : 0;
    spi_credit given = spi_accounts_credit(account, now, struck_interval_ns);
    sampler.next_deadline = given.next_deadline;
    if (account == SPI_ACCOUNT_METERED) {
        sampler.owes_metered_time = true;
        sampler.hooks_left = HOOKS_PER_SAMPLE;
        sampler.rest_ns -= given.most_ns < sampler.rest_ns ? given.most_ns : sampler.rest_ns;
    }
}

/* Credits `account` with the deadlines that have passed. Returns whether there were any. */
static bool pass_deadlines(uint64_t now, spi_account account) {
    if (now < sampler.next_deadline) {
        return false;
    }
    spi_pacing_arrive(&sampler.pacing, account == SPI_ACCOUNT_METERED);
    credit(now, account);
    return true;
}

static bool is_in_host_work(void) {
    return sampler.work == WORK_TIMED &&
           (spi_lmf_head->label == NULL || spi_is_scope(spi_lmf_head));
}

static void take_over_from_bell(void) {
    sampler.metered_fuel = spi_pacing_take_over(&sampler.pacing, spi_clock_now());
    sampler.work_began = spi_clock_latest();
    if (sampler.work == WORK_METERED) {
        sp_fuel = sampler.metered_fuel;
    }
}

/* As pass_deadlines, up to the bell's latest strike. */
static bool answer_bell(spi_account account) {
    bool was_trusted = spi_is_bell_trusted(&sampler.bell);
    uint64_t struck = spi_bell_answer(&sampler.bell);
    if (struck != 0) {
        credit(struck, account);
        if (account == SPI_ACCOUNT_METERED) {
            sampler.uncharged_address = spi_noted_instruction.before_strike;
        } else {
            sampler.uncharged_address = 0;
            sampler.hooks_left = 0;
        }
        if (account == SPI_ACCOUNT_TIMED && is_in_host_work()) {
            spi_bell_note_host_sample(&sampler.bell, sampler.bell.least_wait_ns);
        }
    }
    if (was_trusted && !spi_is_bell_trusted(&sampler.bell)) {
        take_over_from_bell();
    }
    return struck != 0;
}

static inline int32_t fuel_unless_sample_waits(int32_t fuel) {
    bool is_waiting = sampler.owes_metered_time && sampler.hooks_left > 0;
    sampler.hooks_left -= is_waiting;
    return is_waiting ? -1 : fuel;
}

static void begin_own_work(void) {
    sampler.guest_errno = errno;
    sampler.is_in_own_work = true;
}

static void end_own_work(void) {
    uint64_t now = spi_clock_now();
    if (!spi_is_bell_trusted(&sampler.bell)) {
        pass_deadlines(spi_pacing_look_after_own_work(&sampler.pacing, now), SPI_ACCOUNT_PROFILER);
    } else if (spi_bell_has_struck()) {
        answer_bell(SPI_ACCOUNT_PROFILER);
    }
    sampler.work_began = now;
    sampler.is_in_own_work = false;
    errno = sampler.guest_errno;
}

uint64_t spi_sampler_set_aside(uint64_t began) {
    uint64_t ns = spi_clock_now() - began;
    spi_accounts_set_aside(began, ns);
    sampler.next_deadline += ns;
    return ns;
}

/*
 * A rest is random, or the samples might keep step with a periodic program. It counts only metered
 * work, or the first work after each wait would get every sample.
 */
static void rest_after_walks(uint64_t deep_ns, size_t frames) {
    uint64_t most_ns = (uint64_t)frames * MOST_NS_PER_FRAME;
    spi_thinning_note_walk(&sampler.thinning, deep_ns < most_ns ? deep_ns : most_ns);
    uint64_t mean_ns = sampler.thinning.mean_cost * REST_PER_DEEP_WALK;
    sampler.rest_ns = mean_ns > 0 ? spi_random_around(&sampler.pacing.random, mean_ns) : 0;
}

static void charge(spi_account account) {
    begin_own_work();
    uint64_t began = spi_clock_latest();
    bool is_metered = account == SPI_ACCOUNT_METERED;
    size_t frames = spi_accounts_charge(account, is_metered ? sampler.uncharged_address : 0);
    uint64_t deep_ns = frames > 2 * SPI_FRAMES_PER_END ? spi_sampler_set_aside(began) : 0;
    sampler.owes_metered_time = spi_accounts_owe_metered_time(spi_pinned_current);
    if (is_metered) {
        sampler.uncharged_address = 0;
        spi_bell_note_metered_sample(&sampler.bell);
        rest_after_walks(deep_ns, frames);
    }
    end_own_work();
}

static void charge_to_marshal(void) {
    sp_lmf record = {.previous = spi_lmf_head, .label = SP_LABEL_MARSHAL};
    spi_lmf_head = &record;
    charge(SPI_ACCOUNT_TIMED);
    spi_lmf_head = record.previous;
}

static int32_t fuel_during(work_kind timed_work) {
    return timed_work == WORK_TIMED ? TIMED_FUEL : -1;
}

static inline void begin_work(work_kind work) {
    bool was_metered = sampler.work == WORK_METERED;
    if (was_metered) {
        sampler.metered_fuel = sp_fuel;
    }
    sampler.work = work;
    if (work != WORK_METERED) {
        sp_fuel = fuel_during(work);
    } else if (spi_is_bell_trusted(&sampler.bell)) {
        sp_fuel = fuel_unless_sample_waits(sampler.metered_fuel);
    } else {
        int32_t fuel = was_metered
                           ? sampler.metered_fuel
                           : spi_pacing_pay_for_edges(&sampler.pacing, sampler.metered_fuel);
        sp_fuel =
            spi_pacing_resume(&sampler.pacing, fuel, spi_clock_latest(), sampler.next_deadline);
    }
}

/*
 * The stack at the edge of timed work says nothing about the metered work before it: a function
 * that always returns just before a call to the host would never be seen. So metered time is only
 * ever charged where the fuel runs out.
 */
static void settle_at(uint64_t now, work_kind work) {
    bool is_claimed = sampler.claimed_ns > 0 && now < sampler.work_began + sampler.claimed_ns;
    uint64_t lasted_ns = now > sampler.work_began ? now - sampler.work_began : 0;
    sampler.work_began = now;
    sampler.claimed_ns = 0;
    now = spi_pacing_look_at_edge(&sampler.pacing, now);
    if (sampler.work == WORK_METERED) {
        pass_deadlines(now, SPI_ACCOUNT_METERED);
    } else if (pass_deadlines(now, SPI_ACCOUNT_TIMED)) {
        if (is_in_host_work()) {
            spi_bell_note_host_sample(&sampler.bell, lasted_ns);
        }
        is_claimed ? charge_to_marshal() : charge(SPI_ACCOUNT_TIMED);
    }
    begin_work(work);
}

static void settle_by_bell(void) {
    if (sampler.work == WORK_METERED) {
        answer_bell(SPI_ACCOUNT_METERED);
    } else if (answer_bell(SPI_ACCOUNT_TIMED)) {
        charge(SPI_ACCOUNT_TIMED);
    }
}

static inline __attribute__((always_inline)) void begin_by_bell(work_kind work) {
    if (spi_bell_has_struck()) {
        settle_by_bell();
    }
    begin_work(work);
}

static void settle_and_begin(work_kind work) {
    if (spi_is_bell_trusted(&sampler.bell)) {
        begin_by_bell(work);
    } else {
        settle_at(spi_clock_now(), work);
    }
}

static inline __attribute__((always_inline)) void begin_timed_work(work_kind work) {
    if (spi_is_bell_trusted(&sampler.bell)) {
        begin_by_bell(work);
        return;
    }
    uint64_t reckoned = sampler.work == WORK_METERED
                            ? spi_pacing_reckon(&sampler.pacing, sp_fuel, sampler.next_deadline)
                            : 0;
    if (reckoned != 0) {
        sampler.work_began = reckoned;
        sampler.metered_fuel = sp_fuel;
        sampler.work = work;
        sp_fuel = fuel_during(work);
    } else {
        settle_and_begin(work);
    }
}

static bool can_look(void) {
    return spi_sampler_is_active && !sampler.is_in_own_work;
}

static work_kind work_under(const sp_lmf *head) {
    return head->runtime != NULL ? WORK_METERED : WORK_TIMED;
}

static int32_t unpaced_fuel(void) {
    return (int32_t)spi_random_around(&sampler.pacing.random, UNPACED_FUEL);
}

/* Both return whether a sample is due. */
static bool look_in_timed_work(void) {
    bool is_due = spi_bell_needs_answer(&sampler.bell) && answer_bell(SPI_ACCOUNT_TIMED);
    if (!spi_is_bell_trusted(&sampler.bell)) {
        uint64_t now = spi_pacing_look_at_edge(&sampler.pacing, spi_clock_now());
        is_due |= pass_deadlines(now, SPI_ACCOUNT_TIMED);
    }
    begin_work(work_under(spi_lmf_head));
    sampler.due_account = SPI_ACCOUNT_TIMED;
    return is_due;
}

static bool look_in_metered_work(void) {
    if (spi_bell_needs_answer(&sampler.bell)) {
        answer_bell(SPI_ACCOUNT_METERED);
    }
    if (spi_is_bell_trusted(&sampler.bell)) {
        sp_fuel = unpaced_fuel();
    } else {
        uint64_t now = spi_clock_now();
        pass_deadlines(spi_pacing_look(&sampler.pacing, sp_fuel, now), SPI_ACCOUNT_METERED);
        sp_fuel = spi_pacing_refill(&sampler.pacing, sampler.next_deadline);
    }
    sampler.due_account = SPI_ACCOUNT_METERED;
    return sampler.owes_metered_time && sampler.rest_ns == 0;
}

static bool is_sample_due(void) {
    if (!spi_sampler_is_active) {
        spi_bell_forget_strike(); /* of a thread that has been let go */
    }
    if (!can_look()) {
        sp_fuel = unpaced_fuel();
        return false;
    }
    return sampler.work == WORK_METERED ? look_in_metered_work() : look_in_timed_work();
}

static bool is_poll_due(void) {
    sampler.unpolled_fuel += sp_fuel > 0 ? sp_fuel : 1;
    bool is_due = !spi_sampler_is_active || sampler.unpolled_fuel >= FUEL_PER_POLL;
    sampler.unpolled_fuel = is_due ? 0 : sampler.unpolled_fuel;
    return is_due;
}

bool sp_should_record_sample(void) {
    bool is_due = is_sample_due();
    sampler.is_only_polling = !is_due && spi_poller != NULL && is_poll_due();
    return is_due || sampler.is_only_polling;
}

void sp_record_sample(void) {
    if (can_look() && !sampler.is_only_polling) {
        charge(sampler.due_account);
        if (sampler.work == WORK_METERED) {
            sp_fuel = spi_pacing_cut_window(&sampler.pacing, fuel_unless_sample_waits(sp_fuel));
        }
    }
    spi_poll();
}

void spi_fuel_expired(void) {
    if (sp_should_record_sample()) {
        sp_record_sample();
    }
}

void sp_time_until_spend(void) {
    if (can_look() && sampler.work == WORK_METERED) {
        begin_timed_work(WORK_TIMED_UNTIL_SPEND);
    } else if (!spi_sampler_is_active && spi_poller != NULL) {
        sp_fuel = -1; /* such work pays no fuel, so a loop around it would never be polled */
    }
}

/*
 * The usual way back into the guest, with no deadline near. Calls are dear in wasm, and those of
 * settle_and_begin would take longer than a short call of the host.
 */
static void end_timed_work(void) {
    if (spi_is_bell_trusted(&sampler.bell)) {
        begin_by_bell(WORK_METERED);
        return;
    }
    uint64_t now = spi_clock_now();
    if (sampler.claimed_ns == 0 &&
        spi_pacing_keeps_fuel(&sampler.pacing, sampler.metered_fuel, now, sampler.next_deadline)) {
        sampler.work_began = now;
        sampler.work = WORK_METERED;
        sp_fuel = sampler.metered_fuel;
    } else {
        settle_at(now, WORK_METERED);
    }
}

void spi_sampler_cross(const sp_lmf *next_head) {
    if (!can_look()) {
        return;
    }
    if (work_under(next_head) == WORK_TIMED) {
        begin_timed_work(WORK_TIMED);
    } else if (sampler.work != WORK_METERED) {
        end_timed_work();
    }
}

void spi_sampler_catch_up(void) {
    if (can_look()) {
        settle_and_begin(sampler.work);
    }
}

void spi_sampler_claim_for_marshal(uint64_t ns) {
    if (!can_look() || spi_lmf_head->previous != NULL) {
        return;
    }
    if (sampler.claimed_ns >= CLAIMED_NS_PER_LOOK &&
        sampler.claimed_ns >= CLAIMED_STEPS_PER_LOOK * spi_clock_step()) {
        settle_and_begin(sampler.work);
    }
    sampler.claimed_ns += ns;
}

void spi_sampler_switch_labels(const sp_pinned *next) {
    if (!can_look()) {
        return;
    }
    settle_and_begin(sampler.work);
    bool has_overdue_debts = spi_accounts_park();
    if (has_overdue_debts) {
        charge(SPI_ACCOUNT_TIMED); /* which has just been settled, so only those are charged */
    }
    sampler.owes_metered_time = spi_accounts_owe_metered_time(next);
}

bool spi_sampler_begin_own_work(void) {
    if (!can_look()) {
        return false;
    }
    settle_and_begin(sampler.work);
    begin_own_work();
    return true;
}

void spi_sampler_end_own_work(void) {
    end_own_work();
}

bool spi_sampler_is_in_own_work(void) {
    return sampler.is_in_own_work;
}

void spi_sampler_update_sessions(void) {
    bool was_active = spi_sampler_is_active;
    bool was_bell_trusted = spi_is_bell_trusted(&sampler.bell);
    uint64_t interval_ns = spi_accounts_shortest_interval();
    spi_sampler_is_active = interval_ns != 0;
    spi_bell_set_interval(&sampler.bell, interval_ns);
    sampler.next_deadline = 0; /* so that the next look finds the real one */

    if (spi_sampler_is_active && !was_active) {
        sampler.work = WORK_METERED;
        sampler.rest_ns = 0;
        sampler.thinning = (spi_thinning){0};
        sp_fuel = spi_pacing_start(&sampler.pacing, spi_clock_now());
        begin_work(work_under(spi_lmf_head));
    } else if (spi_sampler_is_active && was_bell_trusted && !spi_is_bell_trusted(&sampler.bell)) {
        take_over_from_bell();
    }
}

void spi_sampler_interrupt(void) {
    sampler.is_in_own_work = false;
    spi_sampler_is_active = false;
    spi_bell_set_interval(&sampler.bell, 0);
}

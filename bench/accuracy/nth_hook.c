/*
 * The baseline, linked in place of src/core/sampler/sampler.c: the rule of .NET's browser sampler.
 *
 * Every Nth hook of the interpreter takes a sample, which is stamped with the present. N then
 * becomes the mean of the count that would have met the interval and the last two counts.
 */
#include "eventpipe/clock.h"
#include "sampler/recorder.h"
#include "sampler/sampler.h"

#define MAX_HOOKS_PER_SAMPLE 10000.0

/* Kept empty, so that every hook comes here to be counted. */
int32_t sp_fuel;
bool spi_sampler_is_active;

static struct {
    double hooks;
    double hooks_per_sample;
    double previous_hooks_per_sample;
    uint64_t last_sample;
} rule = {.hooks_per_sample = 1, .previous_hooks_per_sample = 1};

static void estimate_again(uint64_t elapsed_ns, uint64_t interval_ns) {
    double ideal = rule.hooks * (double)interval_ns / (double)elapsed_ns;
    double mean = (ideal + rule.hooks_per_sample + rule.previous_hooks_per_sample) / 3;
    rule.previous_hooks_per_sample = rule.hooks_per_sample;
    rule.hooks_per_sample = mean < MAX_HOOKS_PER_SAMPLE ? mean : MAX_HOOKS_PER_SAMPLE;
}

bool sp_should_record_sample(void) {
    sp_fuel = spi_recorder_in(0) != NULL ? 0 : 1 << 18;
    return sp_fuel == 0 && ++rule.hooks >= rule.hooks_per_sample;
}

void sp_record_sample(void) {
    spi_recorder *recorder = spi_recorder_in(0);
    uint64_t now = spi_clock_now();
    if (now > rule.last_sample) {
        estimate_again(now - rule.last_sample, recorder->deadlines.spacing.interval);
    }
    rule.hooks = 0;
    rule.last_sample = now;

    recorder->session->sampled_until = now;
    recorder->owed_ns[SPI_ACCOUNT_METERED] = 1;
    spi_recorder_charge(recorder, SPI_ACCOUNT_METERED, 0);
}

void spi_sampler_update_sessions(void) {
    sp_fuel = 0;
}

/* The rule has no hooks in builtins, in the collector or at the host's border. */

void spi_fuel_expired(void) {
    sp_fuel = 0;
}

void sp_time_until_spend(void) {
}

void spi_sampler_cross(const sp_lmf *next_head) {
    (void)next_head;
}

void spi_sampler_catch_up(void) {
}

void spi_sampler_claim_for_marshal(uint64_t ns) {
    (void)ns;
}

bool spi_sampler_begin_own_work(void) {
    return false;
}

void spi_sampler_end_own_work(void) {
}

void spi_sampler_interrupt(void) {
}

bool spi_sampler_is_in_own_work(void) {
    return false;
}

void spi_sampler_switch_labels(const sp_pinned *next) {
    (void)next;
}

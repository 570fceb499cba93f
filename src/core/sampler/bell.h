/* A thread of the host that says when to sample. bell.c has the method. */
#ifndef SPI_BELL_H
#define SPI_BELL_H

#include "samplepoint/private/platform.h"
#include "samplepoint/runtime.h"

typedef enum spi_bell_state {
    SPI_BELL_OFF,
    SPI_BELL_ON_TRIAL, /* it strikes, but the fuel still finds the deadlines */
    SPI_BELL_TRUSTED
} spi_bell_state;

/* It starts as all 0. */
typedef struct spi_bell {
    spi_bell_state state;
    uint64_t interval_ns;   /* or 0 if no bell is wanted */
    uint32_t paced_samples; /* since a bell was last asked for */
    uint32_t failed_trials;
    uint32_t doubt;
    uint32_t quiet_looks; /* since the last answer */
    double known_late_ms;
    uint64_t expects_pauses_until;
    double known_sleeps;
    uint64_t next_sleep_count;
    uint32_t doubt_due_for_sleeps;
    uint64_t last_strike;
    uint64_t least_wait_ns; /* the last answer was at least this long in coming */
    uint64_t used_until;    /* the guest has been busy enough up to here */
    volatile spi_bell_board board;
} spi_bell;

static inline bool spi_bell_has_struck(void) {
    return spi_fuel_ceiling == 0;
}

static inline void spi_bell_forget_strike(void) {
    spi_fuel_ceiling = SPI_FUEL_CEILING;
}

static inline bool spi_is_bell_trusted(const spi_bell *bell) {
    return bell->state == SPI_BELL_TRUSTED;
}

/* Takes the shortest interval of any session, or 0 if there is none. A change ends the bell. */
void spi_bell_set_interval(spi_bell *bell, uint64_t interval_ns);

/* After enough with no bell, one is asked for. */
void spi_bell_note_metered_sample(spi_bell *bell);

/* For the host's timed work, which took `least_ns` or more. It may end the trust. */
void spi_bell_note_host_sample(spi_bell *bell, uint64_t least_ns);

/* Whether a look is to answer. A few do with no strike, in case the thread has stalled. */
bool spi_bell_needs_answer(spi_bell *bell);

/* Returns the time of a trusted bell's new strike, or else 0. The bell's state may change. */
uint64_t spi_bell_answer(spi_bell *bell);

#endif

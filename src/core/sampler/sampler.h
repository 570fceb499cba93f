/* Decides when to record, and which stack gets the time. The hooks' half is in runtime.h. */
#ifndef SPI_SAMPLER_H
#define SPI_SAMPLER_H

#include "samplepoint/labels.h"
#include "samplepoint/runtime.h"

/* Whether any session is sampling. While none is, the LMF chain has nothing to report. */
extern bool spi_sampler_is_active;

/* Takes note that a session has started or stopped. */
void spi_sampler_update_sessions(void);

/* Settles the time so far. Called just before `next_head` becomes the head of the LMF chain. */
void spi_sampler_cross(const sp_lmf *next_head);

/* Settles the time so far, with no change of work. */
void spi_sampler_catch_up(void);

/*
 * For a host that moves values in calls too small to time, and works on them in between. Outside
 * the guest, the time between two looks is [marshal] in place of [idle] if it is less than the sum
 * of what was claimed in it.
 */
void spi_sampler_claim_for_marshal(uint64_t ns);

/* Keeps the time so far with the current pinned labels. Called just before `next` replaces them. */
void spi_sampler_switch_labels(const sp_pinned *next);

/* Brackets work that shows as [profiler]. Beginning fails inside a sample, or with no session. */
bool spi_sampler_begin_own_work(void);
void spi_sampler_end_own_work(void);
bool spi_sampler_is_in_own_work(void);

/*
 * Gives the time since `began` to [profiler], and puts off the deadlines by as much. That is for
 * own work whose time would otherwise go to the next deadline's stack. Returns how long it took.
 */
uint64_t spi_sampler_set_aside(uint64_t began);

/* Forgets a look that was cut off halfway. */
void spi_sampler_interrupt(void);

#endif

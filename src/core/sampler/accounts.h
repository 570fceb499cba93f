/* The accounts of all the sessions that are sampling, which the sampler treats as one. */
#ifndef SPI_ACCOUNTS_H
#define SPI_ACCOUNTS_H

#include "recorder.h"

typedef struct spi_credit {
    uint64_t most_ns;       /* that any session got */
    uint64_t next_deadline; /* the earliest of any */
} spi_credit;

/*
 * Adds each session's deadlines up to `now` to its `account`. A session whose interval is
 * `struck_interval_ns` takes `now` itself for its deadline.
 */
spi_credit spi_accounts_credit(spi_account account, uint64_t now, uint64_t struck_interval_ns);

/* Gives the `ns` since `began` to [profiler], and puts the deadlines off by as much. */
void spi_accounts_set_aside(uint64_t began, uint64_t ns);

/* These three are their namesakes in recorder.h, for every session. */
size_t spi_accounts_charge(spi_account account, uintptr_t struck_address);
bool spi_accounts_owe_metered_time(const sp_pinned *labels);
bool spi_accounts_park(void);

/* Or 0 if no session is sampling. */
uint64_t spi_accounts_shortest_interval(void);

#endif

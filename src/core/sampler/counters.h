/* Counters, published at a steady interval as .NET's EventCounters. See docs/attach.md. */
#ifndef SPI_COUNTERS_H
#define SPI_COUNTERS_H

#include "methods.h"
#include "samplepoint/session.h"

#define SPI_MIN_COUNTER_INTERVAL_MS 10
#define SPI_MAX_COUNTER_INTERVAL_MS (24 * 3600 * 1000)

/* What has been measured since the counters were last published. */
typedef struct spi_counter_period {
    uint64_t start;
    uint64_t bytes_at_start;
    uint64_t sampled_ns;
    uint64_t busy_ns;
    uint64_t collecting_ns;
    uint64_t compiled_ns;
} spi_counter_period;

/* One session's part. With an interval of 0 it does nothing. */
typedef struct spi_counters {
    uint32_t interval_ms;
    bool has_published;
    uint64_t next_due;
    spi_counter_period period;
} spi_counters;

void spi_counters_begin(spi_counters *counters, uint32_t interval_ms, uint64_t start);

/* Takes note of a sample. `leaf` is its innermost frame whatever the callspec, or null if idle. */
void spi_counters_charge(spi_counters *counters, const spi_method *leaf, uint64_t ns);

/* Returns whether it did. The session is entered, and its sink may run. */
bool spi_counters_publish_if_due(spi_counters *counters, sp_session *session);

/* Publishes what is left, as the session ends. */
void spi_counters_finish(spi_counters *counters, sp_session *session);

#endif

/* The events of a profile: .NET's own, which its tools need, and ours. See docs/formats.md. */
#ifndef SPI_PROFILE_EVENTS_H
#define SPI_PROFILE_EVENTS_H

#include "eventpipe/nettrace.h"
#include "methods.h"

#define SPI_PROFILER_PROVIDER "Samplepoint-Profiler"

/* Where an event goes. The functions that return false do so when the writer has no room. */
typedef struct spi_event_target {
    spi_nettrace *writer;
    uint64_t timestamp;
} spi_event_target;

/* A method or module is announced before its first use, and repeated in the rundown. */
typedef enum spi_occasion {
    SPI_ON_LOAD,
    SPI_ON_RUNDOWN
} spi_occasion;

typedef struct spi_session_status {
    uint64_t interval_ns;
    uint64_t clock_step_ns;
    bool is_interrupted;
    const char *callspec;
    uint32_t allocation_interval;
} spi_session_status;

/* One or more cycles of the collector. */
typedef struct spi_cycles {
    char kind[64];
    uint64_t count;
    uint64_t heap_bytes; /* after the last */
    uint64_t max_heap_bytes;
} spi_cycles;

const sp_event *spi_collection_event(void);

/* The event that a provider list must let through for a session to be sampled. */
const sp_event *spi_sample_event(void);

/* Must come first in the trace: the events' metadata ids follow from their order. */
void spi_define_profile_events(spi_nettrace *writer, bool has_allocations);

/* As UTF-16, with no terminator. */
void spi_append_decimal(spi_bytes *payload, uint32_t value);

bool spi_write_sample(spi_event_target target, uint32_t stack_id, bool is_idle);
bool spi_write_process_info(spi_event_target target, const char *command_line);
bool spi_write_status(spi_event_target target, const spi_session_status *status);
bool spi_write_warning(spi_event_target target, const char *message, uint64_t count);
bool spi_write_label(spi_event_target target, uint32_t slot, const char *key, const char *value);
/* `bytes` is what the sample stands for, and `size` the one allocation that was sampled. */
bool spi_write_allocation(spi_event_target target, uint32_t stack_id, const char *type,
                          uint64_t bytes, uint64_t size);
/* As an allocation, for one that was made at `time_ns` and is live. A census ends the list. */
bool spi_write_survivor(spi_event_target target, uint32_t stack_id, const char *type,
                        uint64_t bytes, uint64_t size, uint64_t time_ns);
bool spi_write_census(spi_event_target target, bool is_exact);
bool spi_write_cycles(spi_event_target target, const spi_cycles *cycles);
bool spi_write_module(spi_event_target target, spi_occasion occasion, uint64_t module_id,
                      const char *name);
bool spi_write_method(spi_event_target target, spi_occasion occasion, uint64_t module_id,
                      const spi_method *method);
bool spi_write_rundown_begin(spi_event_target target);
bool spi_write_rundown_end(spi_event_target target);

#endif

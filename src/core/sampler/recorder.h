/* The sampling half of one session: turns time that is owed to a stack into a sample. */
#ifndef SPI_RECORDER_H
#define SPI_RECORDER_H

#include "census.h"
#include "collections.h"
#include "counter_tallies.h"
#include "counters.h"
#include "deadlines.h"
#include "eventpipe/session.h"
#include "followed.h"
#include "heap.h"
#include "labels.h"
#include "parked.h"
#include "rotation.h"
#include "segments.h"
#include "stacks.h"
#include "symbols.h"
#include "walk.h"
#include "warnings.h"

/* Time whose deadline has passed waits in one of these until the right stack is at hand. */
typedef enum spi_account {
    SPI_ACCOUNT_METERED,  /* for the stack on which the fuel next runs out */
    SPI_ACCOUNT_TIMED,    /* for the timed work that is in progress */
    SPI_ACCOUNT_PROFILER, /* for [profiler]: our own work, and samples that were lost */
    SPI_ACCOUNTS
} spi_account;

/* Hears of each sample as it is written. Like a sink, it must not run the guest. */
typedef struct spi_sample_listener {
    void (*on_sample)(void *context, const spi_walked_stack *stack, uint64_t start_ns,
                      uint64_t end_ns);
    void *context;
} spi_sample_listener;

typedef struct spi_recorder {
    sp_session *session;
    bool is_sampling;
    bool writes_samples; /* counters take samples too, but only to add them up */
    uint64_t sample_count;
    spi_deadlines deadlines;
    uint64_t owed_ns[SPI_ACCOUNTS];
    spi_parked parked;
    uint64_t flush_interval_ns;
    uint64_t next_flush;
    spi_session_status status; /* as last written */
    spi_heap_sampling heap;
    spi_followed followed;
    spi_census census;
    spi_collections collections;
    spi_counters counters;
    spi_counter_tallies tallies;
    spi_written_labels labels;
    spi_warnings warnings;
    spi_segments segments;
    spi_rotation rotation;
    spi_sample_listener listener;
    spi_methods methods;
    spi_symbols symbols;
    spi_stacks stacks;
    sp_walk walk;
    spi_walked_stack stack;
    char callspec[SPI_MAX_CALLSPEC + 1];
} spi_recorder;

/* Writes the head of the trace. `recorder` is zeroed, and the callspec is valid. */
void spi_recorder_begin(spi_recorder *recorder, sp_session *session,
                        const sp_session_config *config, uint64_t interval_ns);

/*
 * Writes what `account` is owed as a sample of the current stack, and returns how many frames it
 * visited. The sink may run, and may free the recorder.
 */
size_t spi_recorder_charge(spi_recorder *recorder, spi_account account, uintptr_t struck_address);

/* Whether there is metered time to charge while `labels` are pinned. */
bool spi_recorder_owes_metered_time(const spi_recorder *recorder, const sp_pinned *labels);

/* Sets aside the metered time that is owed. Returns whether spi_recorder_charge has old debts to
 * charge.
 */
bool spi_recorder_park(spi_recorder *recorder);

/* Puts the stack that is allocating in `recorder->stack`. Returns false when out of memory. */
bool spi_recorder_walk_allocation(spi_recorder *recorder);

/* As spi_recorder_charge, for that stack and `bytes`. A null `allocation` counts as lost. */
void spi_recorder_charge_bytes(spi_recorder *recorder, const spi_allocation *allocation,
                               uint64_t bytes);

/* Writes what follows a file's header. */
void spi_recorder_write_head(spi_recorder *recorder, const char *command_line);

/* Writes the warnings so far and the session's status. */
void spi_recorder_write_status(spi_recorder *recorder, spi_event_target target);

void spi_recorder_finish(spi_recorder *recorder, spi_ending ending);
void spi_recorder_free(spi_recorder *recorder);

/* Where an event goes that belongs with the next sample. */
static inline spi_event_target spi_recorder_target(const spi_recorder *recorder) {
    return (spi_event_target){&recorder->session->writer, recorder->session->sampled_until};
}

/* The recorder of the session in `slot`, if there is one and it is sampling. */
static inline spi_recorder *spi_recorder_in(size_t slot) {
    spi_recorder *recorder = spi_sessions[slot] ? spi_sessions[slot]->source_state : NULL;
    return recorder != NULL && recorder->is_sampling ? recorder : NULL;
}

#endif

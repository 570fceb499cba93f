#include "recorder.h"

#include "eventpipe/clock.h"

/* Bounds what is lost if the process is killed, and how far a live reader lags. */
#define DEFAULT_FLUSH_INTERVAL_MS 500
/* A program that keeps loading new code would otherwise grow the table for ever. */
#define MAX_METHODS 8192
/*
 * The last sample takes the rest of the session, half a gap on average, which these keep to a 32nd
 * of it. They cost some 34 more samples than the interval would.
 */
#define FIRST_GAPS_PER_INTERVAL 8
#define GAPS_SO_FAR 16
/* A session's first samples take about this long themselves. */
#define SHORTEST_FIRST_GAP_NS 50000

void spi_recorder_write_status(spi_recorder *recorder, spi_event_target target) {
    spi_warnings_write(&recorder->warnings, target);
    spi_session_status status = recorder->status;
    status.clock_step_ns = spi_clock_step();
    if (spi_write_status(target, &status)) {
        recorder->status = status;
    }
}

void spi_recorder_write_head(spi_recorder *recorder, const char *command_line) {
    spi_event_target target = spi_recorder_target(recorder);
    spi_define_profile_events(target.writer, recorder->status.allocation_interval > 0);
    spi_write_process_info(target, command_line);
    spi_recorder_write_status(recorder, target);
}

void spi_recorder_begin(spi_recorder *recorder, sp_session *session,
                        const sp_session_config *config, uint64_t interval_ns) {
    uint64_t start = session->sampled_until;
    const char *callspec = config->callspec ? config->callspec : "all";
    memcpy(recorder->callspec, callspec, strlen(callspec) + 1);

    recorder->session = session;
    recorder->writes_samples = spi_providers_want(&session->providers, spi_sample_event());
    recorder->is_sampling = recorder->writes_samples || config->counter_interval_ms > 0;
    uint64_t flush_interval_ms =
        config->flush_interval_ms > 0 ? config->flush_interval_ms : DEFAULT_FLUSH_INTERVAL_MS;
    recorder->flush_interval_ns = flush_interval_ms * SPI_NS_PER_MS;
    recorder->next_flush = start + recorder->flush_interval_ns;
    recorder->methods.callspec = recorder->callspec;
    recorder->status.callspec = config->callspec ? recorder->callspec : "";
    recorder->status.interval_ns = interval_ns;
    recorder->status.allocation_interval = config->allocation_interval;
    uint64_t first_gap_ns = interval_ns / FIRST_GAPS_PER_INTERVAL;
    first_gap_ns = first_gap_ns > SHORTEST_FIRST_GAP_NS ? first_gap_ns : SHORTEST_FIRST_GAP_NS;
    const spi_spacing spacing = {interval_ns, first_gap_ns, GAPS_SO_FAR};
    spi_deadlines_init(&recorder->deadlines, start, spacing, start);
    spi_heap_sampling_begin(recorder);
    spi_counters_begin(&recorder->counters, config->counter_interval_ms, start);

    const char *command_line = config->command_line ? config->command_line : "samplepoint";
    spi_text_copy(recorder->rotation.command_line, sizeof recorder->rotation.command_line,
                  command_line);
    spi_recorder_write_head(recorder, command_line);
    if (!recorder->is_sampling) {
        session->sampled_until = UINT64_MAX; /* events have no samples to wait for */
    }
}

/* Writes all that an event with the walked stack depends on. Returns the stack's id, or 0. */
static uint32_t introduce_walked_stack(spi_recorder *recorder, const sp_pinned *labels) {
    const spi_walked_stack *stack = &recorder->stack;
    spi_event_target target = spi_recorder_target(recorder);

    for (size_t index = 0; index < stack->count; index++) {
        if (!spi_symbols_announce(&recorder->symbols, target, stack->methods[index])) {
            return 0;
        }
    }
    if (!spi_labels_write_changes(&recorder->labels, target, labels)) {
        return 0;
    }
    return spi_stacks_id(&recorder->stacks, target, stack);
}

/* Most of a game's samples are waits. With nothing between two, the first can stand for both. */
static bool prolongs_wait(const spi_recorder *recorder, uint32_t idle_stack_id) {
    const sp_session *session = recorder->session;
    return spi_is_rotating(&recorder->rotation) && session->queue.count == 0 &&
           spi_nettrace_latest_stack(&session->writer) == idle_stack_id;
}

static bool write_walked_stack(spi_recorder *recorder, const sp_pinned *labels, bool is_idle) {
    if (!recorder->writes_samples) {
        return true;
    }
    uint32_t stack_id = introduce_walked_stack(recorder, labels);
    if (stack_id == 0) {
        return false;
    }
    return (is_idle && prolongs_wait(recorder, stack_id)) ||
           spi_write_sample(spi_recorder_target(recorder), stack_id, is_idle);
}

/* A sample weighs the gap to the next, so it is stamped at the start of the time it stands for. */
static void settle(spi_recorder *recorder, uint64_t ns) {
    sp_session *session = recorder->session;
    if (recorder->listener.on_sample != NULL) {
        recorder->listener.on_sample(recorder->listener.context, &recorder->stack,
                                     session->sampled_until, session->sampled_until + ns);
    }
    session->sampled_until += ns;
    recorder->sample_count += recorder->writes_samples;
    spi_event_queue_write_until(&session->queue, &session->writer, session->sampled_until);
}

static void lose_sample(spi_recorder *recorder, uint64_t ns) {
    spi_nettrace_count_lost(&recorder->session->writer, 1);
    recorder->owed_ns[SPI_ACCOUNT_PROFILER] += ns;
}

static void charge_profiler(spi_recorder *recorder) {
    if (recorder->owed_ns[SPI_ACCOUNT_PROFILER] > 0 &&
        spi_walk_named(&recorder->methods, "[profiler]", &recorder->stack) &&
        write_walked_stack(recorder, spi_pinned_current, false)) {
        settle(recorder, recorder->owed_ns[SPI_ACCOUNT_PROFILER]);
        recorder->owed_ns[SPI_ACCOUNT_PROFILER] = 0;
    }
}

/* `leaf` is null for [idle]. */
static void charge_walked_stack(spi_recorder *recorder, const spi_method *leaf,
                                const sp_pinned *labels, uint64_t ns) {
    if (recorder->counters.interval_ms > 0) {
        spi_counters_charge(&recorder->counters, leaf, ns);
    }
    if (write_walked_stack(recorder, labels, leaf == NULL)) {
        settle(recorder, ns);
    } else {
        lose_sample(recorder, ns);
    }
}

static void charge_oldest_parked(spi_recorder *recorder) {
    spi_debt debt = spi_parked_take_oldest(&recorder->parked);
    if (spi_walk_named(&recorder->methods, "[unplaced]", &recorder->stack)) {
        charge_walked_stack(recorder, recorder->stack.methods[0], debt.labels, debt.ns);
    } else {
        lose_sample(recorder, debt.ns);
    }
    sp_pinned_release(debt.labels);
}

static void charge_current_stack(spi_recorder *recorder, spi_account account,
                                 uintptr_t struck_address) {
    bool is_walked =
        spi_walk_current(&recorder->walk, &recorder->methods, struck_address, &recorder->stack);
    if (is_walked && recorder->stack.count == 0) {
        if (account == SPI_ACCOUNT_METERED) {
            return; /* the guest has no frame to show yet, so the time waits for the next one */
        }
        is_walked = spi_walk_named(&recorder->methods, "[idle]", &recorder->stack);
    }

    uint64_t ns = recorder->owed_ns[account];
    recorder->owed_ns[account] = 0;
    if (account == SPI_ACCOUNT_METERED) {
        ns += spi_parked_take(&recorder->parked);
    }
    if (is_walked) {
        charge_walked_stack(recorder, recorder->walk.leaf, spi_pinned_current, ns);
    } else {
        lose_sample(recorder, ns);
    }
}

static void flush_if_due(spi_recorder *recorder) {
    bool has_published = spi_counters_publish_if_due(&recorder->counters, recorder->session);
    if (!has_published && recorder->deadlines.last < recorder->next_flush) {
        return;
    }
    recorder->next_flush = recorder->deadlines.last + recorder->flush_interval_ns;
    spi_warnings_write(&recorder->warnings, spi_recorder_target(recorder));
    if (recorder->status.clock_step_ns != spi_clock_step()) {
        spi_recorder_write_status(recorder, spi_recorder_target(recorder));
    }
    spi_nettrace_flush(&recorder->session->writer);
}

static void end_charging(spi_recorder *recorder) {
    if (spi_methods_count(&recorder->methods) > MAX_METHODS) {
        spi_methods_clear(&recorder->methods);
    }
    spi_collections_write_if_due(recorder);
    spi_counter_tallies_write_if_due(recorder);
    flush_if_due(recorder);
    spi_segment_end_if_full(recorder);
    spi_session_leave(recorder->session);
}

bool spi_recorder_owes_metered_time(const spi_recorder *recorder, const sp_pinned *labels) {
    return recorder->owed_ns[SPI_ACCOUNT_METERED] > 0 || spi_parked_has(&recorder->parked, labels);
}

static bool has_overdue_debt(const spi_recorder *recorder) {
    return spi_parked_is_overdue(&recorder->parked, recorder->deadlines.last);
}

bool spi_recorder_park(spi_recorder *recorder) {
    uint64_t *owed_ns = &recorder->owed_ns[SPI_ACCOUNT_METERED];
    if (*owed_ns > 0 && spi_parked_add(&recorder->parked, *owed_ns, recorder->deadlines.last)) {
        *owed_ns = 0;
    }
    return has_overdue_debt(recorder);
}

static bool owes(const spi_recorder *recorder, spi_account account) {
    return account == SPI_ACCOUNT_METERED
               ? spi_recorder_owes_metered_time(recorder, spi_pinned_current)
               : recorder->owed_ns[account] > 0;
}

size_t spi_recorder_charge(spi_recorder *recorder, spi_account account, uintptr_t struck_address) {
    if (!(owes(recorder, account) || has_overdue_debt(recorder)) ||
        !spi_session_enter(recorder->session)) {
        return 0;
    }
    /* Time that is set aside comes in small parts, which need not have a sample each. */
    if (recorder->owed_ns[SPI_ACCOUNT_PROFILER] >= recorder->deadlines.spacing.interval / 2) {
        charge_profiler(recorder);
    }
    size_t visited = 0;
    if (owes(recorder, account)) {
        charge_current_stack(recorder, account, struck_address);
        visited = recorder->walk.visited;
    }
    while (has_overdue_debt(recorder)) {
        charge_oldest_parked(recorder);
    }
    sp_session *session = sp_session_retain(recorder->session);
    end_charging(recorder);
    spi_rotation_tell_if_due(recorder);
    sp_session_release(session);
    return visited;
}

bool spi_recorder_walk_allocation(spi_recorder *recorder) {
    bool is_walked = spi_walk_current(&recorder->walk, &recorder->methods, 0, &recorder->stack);
    if (is_walked && recorder->stack.count == 0) {
        /* With no guest code running, it is the host that makes a value. */
        is_walked = spi_walk_named(&recorder->methods, SP_LABEL_MARSHAL, &recorder->stack);
    }
    return is_walked;
}

void spi_recorder_charge_bytes(spi_recorder *recorder, const spi_allocation *allocation,
                               uint64_t bytes) {
    if (!spi_session_enter(recorder->session)) {
        return;
    }
    spi_event_target target = spi_recorder_target(recorder);
    /* A mark that is waiting for its sample must not land behind what was allocated after it. */
    spi_event_queue_write_all(&recorder->session->queue, target.writer, target.timestamp);
    uint32_t stack_id =
        allocation != NULL ? introduce_walked_stack(recorder, spi_pinned_current) : 0;
    if (stack_id == 0 ||
        !spi_write_allocation(target, stack_id, allocation->type, bytes, allocation->size)) {
        spi_nettrace_count_lost(target.writer, 1);
    }
    end_charging(recorder);
}

/*
 * An interrupted guest may have been waiting in a read for long, and its stack is gone. That time
 * shows as [idle], written past the tables so that nothing is allocated.
 */
static void write_interrupted_wait(spi_recorder *recorder) {
    static const char idle[] = "[idle]";
    spi_method method = {
        .runtime = &spi_bracketed_runtime,
        .kind = SPI_METHOD_BRACKETED,
        .line_count = 1,
        .name = {idle, sizeof idle - 1},
    };
    spi_event_target target = {&recorder->session->writer, recorder->deadlines.last};
    spi_event_queue_write_until(&recorder->session->queue, target.writer, target.timestamp);
    if (spi_symbols_announce(&recorder->symbols, target, &method)) {
        uint32_t stack_id = spi_nettrace_define_stack(target.writer, &method.address, 1);
        recorder->sample_count += spi_write_sample(target, stack_id, true);
    }
}

void spi_recorder_finish(spi_recorder *recorder, spi_ending ending) {
    sp_session *session = recorder->session;
    /* The last sample takes the rest of the session, as no deadline lies there to say otherwise. */
    spi_event_target end = {&session->writer, spi_clock_now()};

    if (ending == SPI_ENDING_CLEAN) {
        while (recorder->parked.count > 0) {
            charge_oldest_parked(recorder);
        }
        charge_profiler(recorder);
        spi_counters_finish(&recorder->counters, session);
    } else if (ending == SPI_ENDING_INTERRUPTED && recorder->writes_samples &&
               end.timestamp >= recorder->deadlines.next) {
        write_interrupted_wait(recorder);
    }
    if (ending == SPI_ENDING_TORN) {
        spi_event_queue_discard(&session->queue, end.writer);
    }
    spi_event_queue_write_all(&session->queue, end.writer, end.timestamp);
    recorder->stacks.is_frozen = ending != SPI_ENDING_CLEAN;
    if (ending != SPI_ENDING_TORN) {
        spi_counter_tallies_write(recorder);
        spi_collections_write(recorder, end);
    }
    spi_census_write(recorder, end);
    if (recorder->sample_count > 0) {
        spi_write_sample(end, 0, true);
    }
    /* It only repeats the names, which a rotating session sends often enough. */
    if (ending != SPI_ENDING_TORN && !spi_is_rotating(&recorder->rotation)) {
        spi_symbols_write_rundown(&recorder->symbols, end, &recorder->methods);
    }
    recorder->status.is_interrupted = ending != SPI_ENDING_CLEAN;
    spi_recorder_write_status(recorder, end);
}

void spi_recorder_free(spi_recorder *recorder) {
    spi_followed_free(&recorder->followed);
    spi_methods_clear(&recorder->methods);
    spi_stacks_clear(&recorder->stacks);
    spi_parked_clear(&recorder->parked);
    free(recorder);
}

#include "counters.h"

#include "app_counters.h"
#include "eventpipe/clock.h"
#include "eventpipe/event.h"
#include "eventpipe/framing.h"
#include "heap.h"
#include "instances.h"
#include "profile_events.h"

#include <math.h>
#include <string.h>

#define NS_PER_SECOND 1e9
/* The rates of a last period that is shorter than the interval over this would be mostly noise. */
#define SHORTEST_PERIOD_DIVISOR 10

/* dotnet-counters looks these up by name, and fails if one is missing. */
static const sp_field fields[] = {
    {"", SPI_FIELD_STRUCT},         {"Payload", SPI_FIELD_STRUCT},   {"Name", SP_FIELD_TEXT},
    {"DisplayName", SP_FIELD_TEXT}, {"DisplayUnits", SP_FIELD_TEXT}, {"Mean", SP_FIELD_F64},
    {"IntervalSec", SPI_FIELD_F32}, {"Series", SP_FIELD_TEXT},       {"CounterType", SP_FIELD_TEXT},
    {"Metadata", SP_FIELD_TEXT},
};

/* The provider is the one that dotnet-counters shows when it is given none. */
static const sp_event counter_event = {
    "System.Runtime",
    "EventCounters",
    .id = 1,
    .fields = fields,
    .field_count = sizeof fields / sizeof fields[0],
};

typedef struct publication {
    sp_session *session;
    uint32_t interval_ms;
    float seconds;
} publication;

/* A value that is not finite stands for a counter that does not apply. */
static void write_counter(const publication *to, const char *name, const char *title,
                          const char *unit, double value) {
    static const char series[] = "Interval=";
    if (!isfinite(value)) {
        return;
    }
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_string(&payload, name);
    spi_bytes_string(&payload, title);
    spi_bytes_string(&payload, unit);
    spi_bytes_u64(&payload, (sp_value){.f64 = value}.u64);
    uint32_t seconds_bits;
    memcpy(&seconds_bits, &to->seconds, sizeof seconds_bits);
    spi_bytes_u32(&payload, seconds_bits);
    spi_bytes_utf16(&payload, series, sizeof series - 1);
    spi_append_decimal(&payload, to->interval_ms);
    spi_bytes_u16(&payload, 0);
    spi_bytes_string(&payload, "Mean");
    spi_bytes_string(&payload, NULL);
    spi_event_write_at_once(to->session, &counter_event, &payload);
}

static double percent(uint64_t part, uint64_t whole) {
    return whole > 0 ? 100.0 * (double)part / (double)whole : 0;
}

static void write_rates(const publication *to, const spi_counter_period *period, uint64_t bytes) {
    if (spi_allocated_bytes() > 0) { /* or else the runtime does not count them */
        write_counter(to, "alloc-rate", "Allocation Rate", "B/s", (double)bytes / to->seconds);
    }
    write_counter(to, "time-in-guest", "Time in Guest", "%",
                  percent(period->busy_ns, period->sampled_ns));
    write_counter(to, "time-in-gc", "Time in GC", "%",
                  percent(period->collecting_ns, period->busy_ns));
    if (spi_guest.has_compiler) {
        write_counter(to, "time-in-generated-code", "Time in Generated Code", "%",
                      percent(period->compiled_ns, period->busy_ns));
    }
}

static void write_totals(const publication *to) {
    write_counter(to, "heap-size", "Guest Heap Size", "B", spi_instances_heap_size());
    write_counter(to, "gc-count", "GC Collections", "count", (double)spi_guest.collections);
    if (spi_guest.has_compiler) {
        write_counter(to, "functions-compiled", "Functions Compiled", "count",
                      (double)spi_guest.functions_compiled);
    }
    write_counter(to, "lost-events", "Lost Events", "count", (double)spi_all_lost_events);
}

static void write_app_counters(const publication *to) {
    for (size_t index = 0; index < spi_app_counters.count; index++) {
        const spi_app_counter *counter = &spi_app_counters.entries[index];
        write_counter(to, counter->name, counter->name, NULL, counter->value);
    }
    if (spi_app_counters.values_left_out > 0) {
        write_counter(to, "values-left-out", "App Counter Values Left Out", "count",
                      (double)spi_app_counters.values_left_out);
    }
}

static void begin_period(spi_counters *counters, uint64_t now) {
    counters->period = (spi_counter_period){.start = now, .bytes_at_start = spi_allocated_bytes()};
}

static uint64_t interval_ns_of(const spi_counters *counters) {
    return (uint64_t)counters->interval_ms * SPI_NS_PER_MS;
}

static void publish(spi_counters *counters, sp_session *session, uint64_t now, bool has_rates) {
    const spi_counter_period ended = counters->period;
    begin_period(counters, now);
    counters->has_published = true;

    const publication to = {session, counters->interval_ms,
                            (float)((double)(now - ended.start) / NS_PER_SECOND)};
    write_totals(&to);
    if (has_rates) {
        write_rates(&to, &ended, counters->period.bytes_at_start - ended.bytes_at_start);
    }
    write_app_counters(&to);
}

void spi_counters_begin(spi_counters *counters, uint32_t interval_ms, uint64_t start) {
    counters->interval_ms = interval_ms;
    counters->next_due = start + interval_ns_of(counters);
    begin_period(counters, start);
}

static bool is_collector(const spi_method *method) {
    return method->kind == SPI_METHOD_BRACKETED && method->name.size == strlen(SP_LABEL_GC) &&
           memcmp(method->name.data, SP_LABEL_GC, method->name.size) == 0;
}

void spi_counters_charge(spi_counters *counters, const spi_method *leaf, uint64_t ns) {
    spi_counter_period *period = &counters->period;
    period->sampled_ns += ns;
    if (leaf != NULL) {
        period->busy_ns += ns;
        period->collecting_ns += is_collector(leaf) ? ns : 0;
        period->compiled_ns += leaf->tier == SP_TIER_COMPILED ? ns : 0;
    }
}

bool spi_counters_publish_if_due(spi_counters *counters, sp_session *session) {
    if (counters->interval_ms == 0) {
        return false;
    }
    uint64_t now = spi_clock_now();
    if (now < counters->next_due) {
        return false;
    }
    /* Being a little late does not shift the beat. After a long wait it starts afresh. */
    uint64_t interval_ns = interval_ns_of(counters);
    bool keeps_beat = now - counters->next_due < interval_ns / 2;
    counters->next_due = (keeps_beat ? counters->next_due : now) + interval_ns;
    publish(counters, session, now, true);
    return true;
}

void spi_counters_finish(spi_counters *counters, sp_session *session) {
    if (counters->interval_ms > 0) {
        uint64_t now = spi_clock_now();
        uint64_t shortest_ns = interval_ns_of(counters) / SHORTEST_PERIOD_DIVISOR;
        bool has_rates = !counters->has_published || now - counters->period.start >= shortest_ns;
        publish(counters, session, now, has_rates);
    }
}

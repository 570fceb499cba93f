#include "counter_tallies.h"

#include "eventpipe/clock.h"
#include "recorder.h"

#include <math.h>

#define PERIOD_NS ((uint64_t)SPI_MS_PER_SECOND * SPI_NS_PER_MS)

static const sp_field fields[] = {
    {"Name", SP_FIELD_TEXT}, {"Count", SP_FIELD_U64}, {"Min", SP_FIELD_F64},
    {"Mean", SP_FIELD_F64},  {"Max", SP_FIELD_F64},   {"Last", SP_FIELD_F64},
};

static const sp_event tally_event = {
    SPI_APP_PROVIDER,
    "CounterTally",
    .id = 3,
    .version = 1,
    .level = SP_LEVEL_INFO,
    .fields = fields,
    .field_count = sizeof fields / sizeof fields[0],
};

bool spi_counter_tallies_add(spi_recorder *recorder, size_t counter, double value) {
    if (!spi_is_rotating(&recorder->rotation) || counter == SPI_MAX_APP_COUNTERS ||
        !isfinite(value)) {
        return false;
    }
    spi_counter_tally *tally = &recorder->tallies.by_counter[counter];
    if (tally->count == 0) {
        uint64_t now = spi_clock_now();
        if (now >= tally->quiet_until) {
            tally->quiet_until = now + PERIOD_NS;
            return false;
        }
        tally->min = tally->mean = tally->max = value;
    }
    tally->count++;
    tally->min = value < tally->min ? value : tally->min;
    tally->mean += (value - tally->mean) / (double)tally->count;
    tally->max = value > tally->max ? value : tally->max;
    tally->last = value;
    return true;
}

static void write_tally(spi_recorder *recorder, const char *name, spi_counter_tally tally) {
    spi_event_target target = spi_recorder_target(recorder);
    uint32_t *metadata_id = &recorder->tallies.metadata_id;
    if (*metadata_id == 0) {
        *metadata_id = spi_nettrace_define_event(target.writer, &tally_event);
    }
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_string(&payload, name);
    const sp_value values[] = {{.u64 = tally.count},
                               {.f64 = tally.min},
                               {.f64 = tally.mean},
                               {.f64 = tally.max},
                               {.f64 = tally.last}};
    for (size_t index = 0; index < sizeof values / sizeof values[0]; index++) {
        spi_bytes_u64(&payload, values[index].u64);
    }
    spi_event_header header = {
        .timestamp = target.timestamp,
        .metadata_id = *metadata_id,
        .thread = SPI_THREAD_EVENTS,
        .payload_size = (uint32_t)payload.size,
    };
    /* The counter's earlier value may still be waiting for its sample. */
    spi_event_queue_write_all(&recorder->session->queue, target.writer, target.timestamp);
    if (*metadata_id == 0 || !spi_nettrace_write_event(target.writer, header, payload.data)) {
        spi_nettrace_count_lost(target.writer, 1);
    }
}

void spi_counter_tallies_write(spi_recorder *recorder) {
    recorder->tallies.next_write = recorder->deadlines.last + PERIOD_NS;
    for (size_t counter = 0; counter < spi_app_counters.count; counter++) {
        spi_counter_tally *tally = &recorder->tallies.by_counter[counter];
        if (tally->count > 0) {
            write_tally(recorder, spi_app_counters.entries[counter].name, *tally);
            *tally = (spi_counter_tally){.quiet_until = recorder->tallies.next_write};
        }
    }
}

void spi_counter_tallies_write_if_due(spi_recorder *recorder) {
    if (recorder->deadlines.last >= recorder->tallies.next_write) {
        spi_counter_tallies_write(recorder);
    }
}

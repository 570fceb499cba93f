#include "heap.h"

#include "eventpipe/event.h"
#include "instances.h"
#include "recorder.h"
#include "sampler.h"

#define NEVER (INT64_MAX / 2)
#define TYPE_CAPACITY 128

int64_t spi_bytes_until_sample = NEVER;
/* The count of bytes at which spi_bytes_until_sample reaches 0. */
static uint64_t next_stop = NEVER;

uint64_t spi_allocated_bytes(void) {
    return next_stop - (uint64_t)spi_bytes_until_sample;
}

static spi_recorder *heap_recorder_in(size_t slot) {
    spi_recorder *recorder = spi_recorder_in(slot);
    return recorder != NULL && recorder->heap.deadlines.interval > 0 ? recorder : NULL;
}

static void schedule_stop(void) {
    uint64_t now = spi_allocated_bytes();
    next_stop = now + NEVER;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const spi_recorder *recorder = heap_recorder_in(slot);
        if (recorder != NULL && recorder->heap.deadlines.next < next_stop) {
            next_stop = recorder->heap.deadlines.next;
        }
    }
    spi_bytes_until_sample = (int64_t)(next_stop - now);
}

void spi_heap_sampling_begin(spi_heap_sampling *sampling, uint32_t interval) {
    if (interval > 0) {
        spi_deadlines_init(&sampling->deadlines, spi_allocated_bytes(), interval);
        schedule_stop();
    }
}

/* As with time, very deep stacks get fewer and heavier samples. */
static void sample_if_due(spi_recorder *recorder, uint64_t now, size_t size, const char *type) {
    spi_heap_sampling *sampling = &recorder->heap;
    uint64_t due = spi_deadlines_pass(&sampling->deadlines, now);
    sampling->owed_bytes += due;
    if (due > 0 && sampling->samples_to_skip > 0) {
        sampling->samples_to_skip--;
    } else if (due > 0) {
        spi_recorder_charge_bytes(recorder, size, type);
    }
}

void spi_sample_allocation(size_t size, const char *type) {
    if (spi_sampler_begin_own_work()) {
        char kept[TYPE_CAPACITY];
        spi_text_copy(kept, sizeof kept, type != NULL ? type : "?");
        for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
            if (heap_recorder_in(slot) != NULL) {
                sample_if_due(heap_recorder_in(slot), spi_allocated_bytes(), size, kept);
            }
        }
        spi_sampler_end_own_work();
    }
    schedule_stop();
}

void sp_collected(const char *kind, size_t heap_size) {
    static const sp_field fields[] = {{"Kind", SP_FIELD_TEXT}, {"HeapBytes", SP_FIELD_U64}};
    static const sp_event collection = {
        SPI_PROFILER_PROVIDER, "Collection",     .id = 6,
        .version = 1,          .fields = fields, .field_count = 2,
    };
    spi_guest.collections++;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (heap_recorder_in(slot) != NULL) {
            spi_event_write_in(slot, &collection, (sp_value[]){{.text = kind}, {.u64 = heap_size}});
        }
    }
}

#include "profile_events.h"

#include "samplepoint/private/platform.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"
#define RUNDOWN "Microsoft-Windows-DotNETRuntimeRundown"
#define EVENTPIPE "Microsoft-DotNETCore-EventPipe"
#define SAMPLEPOINT SPI_PROFILER_PROVIDER

#define FORMAT_VERSION 1
#define MAX_COMMAND_LINE 1024
#define FIELDS(array) .fields = (array), .field_count = sizeof(array) / sizeof((array)[0])

enum {
    SAMPLE_EXTERNAL = 1,
    SAMPLE_MANAGED = 2
};
enum {
    METHOD_IS_JITTED = 8,
    MODULE_HAS_MANIFEST = 8,
    CLR_INSTANCE = 0
};

typedef enum event_kind {
    THREAD_SAMPLE,
    PROCESS_INFO,
    MODULE_LOAD,
    METHOD_LOAD,
    RUNDOWN_BEGIN,
    MODULE_RUNDOWN,
    METHOD_RUNDOWN,
    RUNDOWN_END,
    METHOD_SOURCE,
    SESSION_STATUS,
    WARNING,
    LABEL,
    ALLOCATION, /* from here on, only in a session that samples allocations */
    COLLECTION,
    SURVIVOR,
    CENSUS,
    EVENT_KINDS
} event_kind;

static const sp_field process_info_fields[] = {
    {"CommandLine", SP_FIELD_TEXT},
    {"OSInformation", SP_FIELD_TEXT},
    {"ArchInformation", SP_FIELD_TEXT},
};

static const sp_field method_source_fields[] = {
    {"MethodId", SP_FIELD_U64},    {"Kind", SP_FIELD_U32},          {"Tier", SP_FIELD_U32},
    {"DefinedLine", SP_FIELD_U32}, {"DefinedColumn", SP_FIELD_U32}, {"SourceHash", SP_FIELD_U64},
};

static const sp_field session_status_fields[] = {
    {"FormatVersion", SP_FIELD_U32}, {"IntervalNs", SP_FIELD_U64},
    {"ClockStepNs", SP_FIELD_U64},   {"Interrupted", SP_FIELD_U32},
    {"Callspec", SP_FIELD_TEXT},     {"AllocationInterval", SP_FIELD_U64},
};

static const sp_field warning_fields[] = {{"Message", SP_FIELD_TEXT}, {"Count", SP_FIELD_U64}};

static const sp_field label_fields[] = {
    {"Slot", SP_FIELD_U32},
    {"Key", SP_FIELD_TEXT},
    {"Value", SP_FIELD_TEXT},
};

static const sp_field allocation_fields[] = {
    {"Type", SP_FIELD_TEXT},
    {"Bytes", SP_FIELD_U64},
    {"Size", SP_FIELD_U64},
};

static const sp_field collection_fields[] = {
    {"Kind", SP_FIELD_TEXT},
    {"HeapBytes", SP_FIELD_U64},
    {"Count", SP_FIELD_U64},
    {"MaxHeapBytes", SP_FIELD_U64},
};

static const sp_field survivor_fields[] = {
    {"Type", SP_FIELD_TEXT},
    {"Bytes", SP_FIELD_U64},
    {"Size", SP_FIELD_U64},
    {"AllocatedAt", SP_FIELD_U64},
};

static const sp_field census_fields[] = {{"Exact", SP_FIELD_U32}};

/* Readers know .NET's events by provider, id and version, so those need no name or fields. */
static const sp_event events[EVENT_KINDS] = {
    [THREAD_SAMPLE] = {SP_SAMPLE_PROVIDER, .id = 0},
    [PROCESS_INFO] = {EVENTPIPE, "ProcessInfo", .id = 1, .version = 1, FIELDS(process_info_fields)},
    [MODULE_LOAD] = {RUNTIME, .id = 152, .version = 1},
    [METHOD_LOAD] = {RUNTIME, .id = 143, .version = 1},
    [RUNDOWN_BEGIN] = {RUNDOWN, .id = 148, .version = 1},
    [MODULE_RUNDOWN] = {RUNDOWN, .id = 154, .version = 1},
    [METHOD_RUNDOWN] = {RUNDOWN, .id = 144, .version = 1},
    [RUNDOWN_END] = {RUNDOWN, .id = 146, .version = 1},
    [METHOD_SOURCE] = {SAMPLEPOINT, "MethodSource", .id = 1, .version = 2,
                       FIELDS(method_source_fields)},
    [SESSION_STATUS] = {SAMPLEPOINT, "SessionStatus", .id = 2, .version = 1,
                        FIELDS(session_status_fields)},
    [WARNING] = {SAMPLEPOINT, "Warning", .id = 3, .version = 1, FIELDS(warning_fields)},
    [LABEL] = {SAMPLEPOINT, "Label", .id = 4, .version = 1, FIELDS(label_fields)},
    [ALLOCATION] = {SAMPLEPOINT, "Allocation", .id = 5, .version = 1, FIELDS(allocation_fields)},
    [COLLECTION] = {SAMPLEPOINT, "Collection", .id = 6, .version = 2, FIELDS(collection_fields)},
    [SURVIVOR] = {SAMPLEPOINT, "Survivor", .id = 8, .version = 1, FIELDS(survivor_fields)},
    [CENSUS] = {SAMPLEPOINT, "Census", .id = 9, .version = 1, FIELDS(census_fields)},
};

const sp_event *spi_collection_event(void) {
    return &events[COLLECTION];
}

const sp_event *spi_sample_event(void) {
    return &events[THREAD_SAMPLE];
}

void spi_define_profile_events(spi_nettrace *writer, bool has_allocations) {
    size_t count = has_allocations ? EVENT_KINDS : ALLOCATION;
    for (size_t kind = 0; kind < count; kind++) {
        spi_nettrace_define_event(writer, &events[kind]);
    }
}

static bool write_event(spi_event_target target, event_kind kind, uint32_t stack_id,
                        const spi_bytes *payload) {
    spi_event_header header = {
        .timestamp = target.timestamp,
        .metadata_id = kind + 1,
        .thread = kind == THREAD_SAMPLE || stack_id != 0 ? SPI_THREAD_SAMPLES : SPI_THREAD_EVENTS,
        .stack_id = stack_id,
        .payload_size = (uint32_t)payload->size,
    };
    return !payload->has_failed && spi_nettrace_write_event(target.writer, header, payload->data);
}

bool spi_write_sample(spi_event_target target, uint32_t stack_id, bool is_idle) {
    uint8_t storage[sizeof(uint32_t)];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u32(&payload, is_idle ? SAMPLE_EXTERNAL : SAMPLE_MANAGED);
    return write_event(target, THREAD_SAMPLE, stack_id, &payload);
}

bool spi_write_process_info(spi_event_target target, const char *command_line) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_utf16(&payload, command_line, strnlen(command_line, MAX_COMMAND_LINE));
    spi_bytes_u16(&payload, 0);
    spi_bytes_string(&payload, spi_platform_os);
    spi_bytes_string(&payload, spi_platform_architecture);
    return write_event(target, PROCESS_INFO, 0, &payload);
}

bool spi_write_status(spi_event_target target, const spi_session_status *status) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u32(&payload, FORMAT_VERSION);
    spi_bytes_u64(&payload, status->interval_ns);
    spi_bytes_u64(&payload, status->clock_step_ns);
    spi_bytes_u32(&payload, status->is_interrupted);
    spi_bytes_string(&payload, status->callspec);
    spi_bytes_u64(&payload, status->allocation_interval);
    return write_event(target, SESSION_STATUS, 0, &payload);
}

bool spi_write_warning(spi_event_target target, const char *message, uint64_t count) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_string(&payload, message);
    spi_bytes_u64(&payload, count);
    return write_event(target, WARNING, 0, &payload);
}

bool spi_write_label(spi_event_target target, uint32_t slot, const char *key, const char *value) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u32(&payload, slot);
    spi_bytes_string(&payload, key);
    spi_bytes_string(&payload, value);
    return write_event(target, LABEL, 0, &payload);
}

bool spi_write_allocation(spi_event_target target, uint32_t stack_id, const char *type,
                          uint64_t bytes, uint64_t size) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_string(&payload, type);
    spi_bytes_u64(&payload, bytes);
    spi_bytes_u64(&payload, size);
    return write_event(target, ALLOCATION, stack_id, &payload);
}

bool spi_write_survivor(spi_event_target target, uint32_t stack_id, const char *type,
                        uint64_t bytes, uint64_t size, uint64_t time_ns) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_string(&payload, type);
    spi_bytes_u64(&payload, bytes);
    spi_bytes_u64(&payload, size);
    spi_bytes_u64(&payload, time_ns);
    return write_event(target, SURVIVOR, stack_id, &payload);
}

bool spi_write_census(spi_event_target target, bool is_exact) {
    uint8_t storage[sizeof(uint32_t)];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u32(&payload, is_exact);
    return write_event(target, CENSUS, 0, &payload);
}

bool spi_write_cycles(spi_event_target target, const spi_cycles *cycles) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_string(&payload, cycles->kind);
    spi_bytes_u64(&payload, cycles->heap_bytes);
    spi_bytes_u64(&payload, cycles->count);
    spi_bytes_u64(&payload, cycles->max_heap_bytes);
    return write_event(target, COLLECTION, 0, &payload);
}

bool spi_write_module(spi_event_target target, spi_occasion occasion, uint64_t module_id,
                      const char *name) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u64(&payload, module_id);
    spi_bytes_u64(&payload, module_id); /* as the assembly's id */
    spi_bytes_u32(&payload, MODULE_HAS_MANIFEST);
    spi_bytes_u32(&payload, 0); /* reserved */
    spi_bytes_string(&payload, name);
    spi_bytes_string(&payload, NULL); /* native path */
    spi_bytes_u16(&payload, CLR_INSTANCE);
    return write_event(target, occasion == SPI_ON_LOAD ? MODULE_LOAD : MODULE_RUNDOWN, 0, &payload);
}

void spi_append_decimal(spi_bytes *payload, uint32_t value) {
    uint32_t unit = 1;
    while (value / unit >= 10) {
        unit *= 10;
    }
    for (; unit > 0; unit /= 10) {
        spi_bytes_u16(payload, (uint16_t)('0' + value / unit % 10));
    }
}

/*
 * .NET's tools merge frames of equal text, so a script's function carries its line, `update:12`,
 * and where that is taken its column too, `update:12:40`.
 */
static void append_method_name(spi_bytes *payload, const spi_method *method) {
    spi_bytes_utf16(payload, method->name.data, method->name.size);
    if (method->kind == SPI_METHOD_SCRIPT) {
        spi_bytes_u16(payload, ':');
        spi_append_decimal(payload, method->first_line);
        if (method->has_twin) {
            spi_bytes_u16(payload, ':');
            spi_append_decimal(payload, method->first_column);
        }
    }
    spi_bytes_u16(payload, 0);
}

static bool write_method_source(spi_event_target target, const spi_method *method) {
    uint8_t storage[2 * sizeof(uint64_t) + 4 * sizeof(uint32_t)];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u64(&payload, method->address);
    spi_bytes_u32(&payload, method->kind);
    spi_bytes_u32(&payload, method->tier);
    spi_bytes_u32(&payload, method->first_line);
    spi_bytes_u32(&payload, method->first_column);
    spi_bytes_u64(&payload, method->source_hash);
    return write_event(target, METHOD_SOURCE, 0, &payload);
}

bool spi_write_method(spi_event_target target, spi_occasion occasion, uint64_t module_id,
                      const spi_method *method) {
    uint8_t storage[SPI_MAX_PAYLOAD];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u64(&payload, method->address); /* never reused, so it serves as the id */
    spi_bytes_u64(&payload, module_id);
    spi_bytes_u64(&payload, method->address);
    spi_bytes_u32(&payload, method->line_count);
    spi_bytes_u32(&payload, 0); /* metadata token */
    spi_bytes_u32(&payload, METHOD_IS_JITTED);
    spi_bytes_utf16(&payload, method->chunk.data, method->chunk.size);
    spi_bytes_u16(&payload, 0);
    append_method_name(&payload, method);
    spi_bytes_string(&payload, NULL); /* signature */
    spi_bytes_u16(&payload, CLR_INSTANCE);

    if (occasion == SPI_ON_RUNDOWN) {
        return write_event(target, METHOD_RUNDOWN, 0, &payload);
    }
    return write_event(target, METHOD_LOAD, 0, &payload) && write_method_source(target, method);
}

static bool write_rundown_mark(spi_event_target target, event_kind kind) {
    uint8_t storage[sizeof(uint16_t)];
    spi_bytes payload = SPI_BYTES_OVER(storage);
    spi_bytes_u16(&payload, CLR_INSTANCE);
    return write_event(target, kind, 0, &payload);
}

bool spi_write_rundown_begin(spi_event_target target) {
    return write_rundown_mark(target, RUNDOWN_BEGIN);
}

bool spi_write_rundown_end(spi_event_target target) {
    return write_rundown_mark(target, RUNDOWN_END);
}

#include "framing.h"

#include "clock.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    TAG_NULL = 1,
    TAG_BEGIN_OBJECT = 5,
    TAG_END_OBJECT = 6
};
enum {
    TRACE_VERSION = 4,
    BLOCK_VERSION = 2,
    POINTER_SIZE = 4,
    BLOCK_ALIGNMENT = 4
};
enum {
    RECORDS_HEADING_SIZE = 20,
    COMPRESSED_HEADERS = 1
};

#define TICKS_PER_SECOND 1000000000

static void counted_ascii(spi_bytes *out, const char *text) {
    spi_bytes_u32(out, (uint32_t)strlen(text));
    spi_bytes_append(out, text, strlen(text));
}

static void begin_object(spi_bytes *out, const char *type, uint32_t version) {
    spi_bytes_u8(out, TAG_BEGIN_OBJECT);
    spi_bytes_u8(out, TAG_BEGIN_OBJECT);
    spi_bytes_u8(out, TAG_NULL);
    spi_bytes_u32(out, version);
    spi_bytes_u32(out, version); /* the oldest reader that understands it */
    counted_ascii(out, type);
    spi_bytes_u8(out, TAG_END_OBJECT);
}

static void utc_date(spi_bytes *out, uint64_t date_ms) {
    time_t seconds = (time_t)(date_ms / SPI_MS_PER_SECOND);
    struct tm date;
    if (gmtime_r(&seconds, &date) == NULL) {
        /* An impossible date would make the whole file unreadable. */
        date = (struct tm){.tm_year = 70, .tm_mday = 1, .tm_wday = 4};
    }
    const int parts[] = {
        date.tm_year + 1900, date.tm_mon + 1, date.tm_wday, date.tm_mday,
        date.tm_hour,        date.tm_min,     date.tm_sec,  (int)(date_ms % SPI_MS_PER_SECOND),
    };
    for (size_t index = 0; index < sizeof parts / sizeof parts[0]; index++) {
        spi_bytes_u16(out, (uint16_t)parts[index]);
    }
}

void spi_frame_file_header(spi_bytes *out, const spi_file_header *header) {
    static const char magic[] = "Nettrace";
    spi_bytes_append(out, magic, sizeof magic - 1);
    counted_ascii(out, "!FastSerialization.1");

    begin_object(out, "Trace", TRACE_VERSION);
    utc_date(out, header->date_ms);
    /* TraceEvent drops a sample that lies exactly at the start. */
    spi_bytes_u64(out, header->start - 1);
    spi_bytes_u64(out, TICKS_PER_SECOND);
    spi_bytes_u32(out, POINTER_SIZE);
    spi_bytes_u32(out, (uint32_t)getpid());
    spi_bytes_u32(out, 1); /* processors */
    spi_bytes_u32(out, header->interval_ns < INT32_MAX ? (uint32_t)header->interval_ns : INT32_MAX);
    spi_bytes_u8(out, TAG_END_OBJECT);
}

void spi_frame_file_end(spi_bytes *out) {
    spi_bytes_u8(out, TAG_NULL);
}

void spi_frame_block(spi_bytes *out, uint64_t out_offset, const char *type,
                     const spi_bytes *heading, const uint8_t *body, size_t body_size) {
    begin_object(out, type, BLOCK_VERSION);
    spi_bytes_u32(out, (uint32_t)(heading->size + body_size));
    while ((out_offset + out->size) % BLOCK_ALIGNMENT != 0 && !out->has_failed) {
        spi_bytes_u8(out, 0);
    }
    spi_bytes_append(out, heading->data, heading->size);
    spi_bytes_append(out, body, body_size);
    spi_bytes_u8(out, TAG_END_OBJECT);
}

void spi_frame_records_heading(spi_bytes *out, uint64_t first_timestamp, uint64_t last_timestamp) {
    spi_bytes_u16(out, RECORDS_HEADING_SIZE);
    spi_bytes_u16(out, COMPRESSED_HEADERS);
    spi_bytes_u64(out, first_timestamp);
    spi_bytes_u64(out, last_timestamp);
}

static void describe_fields(spi_bytes *out, const sp_field *fields, size_t count) {
    bool is_struct = count > 0 && fields[0].type == SPI_FIELD_STRUCT;
    size_t own_count = is_struct ? 1 : count;
    spi_bytes_u32(out, (uint32_t)own_count);
    for (size_t index = 0; index < own_count; index++) {
        spi_bytes_u32(out, fields[index].type);
        if (is_struct) {
            describe_fields(out, fields + 1, count - 1);
        }
        spi_bytes_string(out, fields[index].name);
    }
}

void spi_frame_metadata(spi_bytes *out, uint32_t metadata_id, const sp_event *event) {
    spi_bytes_u32(out, metadata_id);
    spi_bytes_string(out, event->provider);
    spi_bytes_u32(out, event->id);
    spi_bytes_string(out, event->name);
    spi_bytes_u64(out, event->keywords);
    spi_bytes_u32(out, event->version);
    spi_bytes_u32(out, event->level);
    describe_fields(out, event->fields, event->field_count);
}

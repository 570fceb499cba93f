/* The fixed parts of nettrace format 4: the file header, and what goes around a block. */
#ifndef SPI_FRAMING_H
#define SPI_FRAMING_H

#include "samplepoint/private/bytes.h"
#include "samplepoint/event.h"

/* Field types for our own events alone. A struct holds all the fields that follow it. */
#define SPI_FIELD_STRUCT ((sp_field_type)1)
#define SPI_FIELD_F32 ((sp_field_type)13)

typedef struct spi_file_header {
    uint64_t start;
    uint64_t date_ms; /* of `start` */
    uint64_t interval_ns;
} spi_file_header;

void spi_frame_file_header(spi_bytes *out, const spi_file_header *header);
void spi_frame_file_end(spi_bytes *out);

/* `out_offset` is where `out` begins in the file: a block's body is aligned within the file. */
void spi_frame_block(spi_bytes *out, uint64_t out_offset, const char *type,
                     const spi_bytes *heading, const uint8_t *body, size_t body_size);

/* The heading of an event or metadata block. */
void spi_frame_records_heading(spi_bytes *out, uint64_t first_timestamp, uint64_t last_timestamp);

/* The payload of the metadata record that describes `event`. */
void spi_frame_metadata(spi_bytes *out, uint32_t metadata_id, const sp_event *event);

#endif

#include "event_queue.h"

#include <string.h>

bool spi_event_queue_has_room(const spi_event_queue *queue, size_t payload_size) {
    return queue->size + sizeof(spi_event_header) + payload_size <= sizeof queue->entries;
}

void spi_event_queue_add(spi_event_queue *queue, const spi_event_header *header,
                         const void *payload) {
    spi_bytes entries = SPI_BYTES_OVER(queue->entries);
    entries.size = queue->size;
    spi_bytes_append(&entries, header, sizeof *header);
    spi_bytes_append(&entries, payload, header->payload_size);
    queue->size = entries.size;
    queue->count++;
}

static void write_events(spi_event_queue *queue, spi_nettrace *writer, uint64_t newest_taken,
                         uint64_t newest_written) {
    size_t offset = 0;
    while (offset < queue->size) {
        spi_event_header header;
        memcpy(&header, queue->entries + offset, sizeof header);
        if (header.timestamp > newest_taken) {
            break;
        }
        if (header.timestamp > newest_written) {
            header.timestamp = newest_written;
        }
        /* Rounded up, a mark could lie at the end of the sample that covers it. */
        header.timestamp = spi_nettrace_round_down(writer, header.timestamp);
        if (!spi_nettrace_write_event(writer, header, queue->entries + offset + sizeof header)) {
            spi_nettrace_count_lost(writer, 1);
        }
        offset += sizeof header + header.payload_size;
        queue->count--;
    }
    if (offset > 0) {
        queue->size -= offset;
        memmove(queue->entries, queue->entries + offset, queue->size);
    }
}

void spi_event_queue_write_until(spi_event_queue *queue, spi_nettrace *writer, uint64_t timestamp) {
    write_events(queue, writer, timestamp, timestamp);
}

void spi_event_queue_write_all(spi_event_queue *queue, spi_nettrace *writer, uint64_t timestamp) {
    write_events(queue, writer, UINT64_MAX, timestamp);
}

void spi_event_queue_discard(spi_event_queue *queue, spi_nettrace *writer) {
    spi_nettrace_count_lost(writer, queue->count);
    queue->size = 0;
    queue->count = 0;
}

/*
 * Samples are stamped in the past, and timestamps may not decrease in the file. So a custom event
 * waits here until the samples have caught up with it.
 */
#ifndef SPI_EVENT_QUEUE_H
#define SPI_EVENT_QUEUE_H

#include "nettrace.h"

typedef struct spi_event_queue {
    size_t size;
    uint32_t count;
    uint8_t entries[2 * SPI_MAX_PAYLOAD]; /* each a spi_event_header, then its payload */
} spi_event_queue;

bool spi_event_queue_has_room(const spi_event_queue *queue, size_t payload_size);

/* There must be room. */
void spi_event_queue_add(spi_event_queue *queue, const spi_event_header *header,
                         const void *payload);

/* Writes the events that are no newer than `timestamp`. */
void spi_event_queue_write_until(spi_event_queue *queue, spi_nettrace *writer, uint64_t timestamp);

/* Writes every event, moving those that are newer than `timestamp` back to it. */
void spi_event_queue_write_all(spi_event_queue *queue, spi_nettrace *writer, uint64_t timestamp);

/* Counts every event as lost, without reading any. */
void spi_event_queue_discard(spi_event_queue *queue, spi_nettrace *writer);

#endif

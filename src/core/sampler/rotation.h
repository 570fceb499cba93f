/*
 * Rotation cuts one session into whole traces, one after another. The session goes on unchanged,
 * with its deadlines, its debts and the blocks that it follows, so each sample is in exactly one
 * trace. Only the file starts afresh, and describes again whatever its samples refer to.
 *
 * The host chooses the moment, since between two calls of the guest the heap can be walked. The
 * sink of a rotating session must never refuse.
 */
#ifndef SPI_ROTATION_H
#define SPI_ROTATION_H

#include "samplepoint/session.h"

struct spi_recorder;

/* Zeroed, it means that the session makes one trace. The calls get the sink's context. */
typedef struct spi_rotation_rule {
    uint64_t longest_ns;
    uint64_t largest_bytes;
    /* Follows every sample once either is passed. The session is not entered, so it may rotate. */
    void (*on_due)(void *context, uint64_t now_ns);
    /* The sink has all of a trace that ends at `time_ns`, and nothing of the next. */
    void (*on_end)(void *context, uint64_t time_ns);
} spi_rotation_rule;

typedef struct spi_rotation {
    spi_rotation_rule rule;
    uint64_t start_ns;   /* of the open trace */
    uint64_t start_size; /* what it took to begin it, which no rotation would make less */
    bool is_under_way;
    char command_line[64];
} spi_rotation;

static inline bool spi_is_rotating(const spi_rotation *rotation) {
    return rotation->rule.on_end != NULL;
}

void spi_rotation_begin(struct spi_recorder *recorder, const spi_rotation_rule *rule);

/* For both, the caller holds a reference. */
void spi_rotation_tell_if_due(struct spi_recorder *recorder);
/* Ends the open trace and begins the next. It does nothing inside the session's own sink. */
void spi_rotate(struct spi_recorder *recorder);

#endif

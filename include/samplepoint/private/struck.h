/*
 * Which of an interpreter's instructions the bell has struck in.
 *
 * No estimate knows that one instruction of a run missed the cache, hashed a string or freed an
 * object. So each writes down its position, at an address that depends on the fuel's ceiling. A
 * strike lowers that, and the last position before it then stays. This takes no branch and no
 * call, and the processor does it while it waits for the dispatch.
 */
#ifndef SPI_STRUCK_H
#define SPI_STRUCK_H

#include "samplepoint/runtime.h"

#include <stddef.h>

typedef struct spi_positions {
    const void *after_strike; /* never read */
    const void *before_strike;
} spi_positions;

_Static_assert(offsetof(spi_positions, before_strike) == sizeof(void *),
               "the ceiling picks a field");

extern volatile spi_positions spi_latest_positions;

__attribute__((always_inline)) static inline void spi_note_position(const void *position) {
    size_t offset = spi_fuel_ceiling / (SPI_FUEL_CEILING / sizeof position);
    *(const void *volatile *)((volatile char *)&spi_latest_positions + offset) = position;
}

/*
 * For the frame that is added next, whose code lies from `start` to `end`. Returns the position of
 * the strike if that came in this frame, and otherwise `known`.
 */
const void *spi_walk_position(const sp_walk *walk, const void *start, const void *end,
                              const void *known);

#endif

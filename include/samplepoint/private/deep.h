/* What an adapter needs to know to skip the middle of a deep stack. */
#ifndef SPI_DEEP_H
#define SPI_DEEP_H

#include "samplepoint/runtime.h"

/* A deeper stack keeps this many frames at each end, around [truncated]. */
#define SPI_FRAMES_PER_END ((size_t)512)

/* If so, the frames that are kept may lie anywhere in the stack. */
bool spi_walk_has_callspec(const sp_walk *walk);

#endif

/* The stack walk: from the LMF chain to the frames that one session keeps. */
#ifndef SPI_WALK_H
#define SPI_WALK_H

#include "methods.h"
#include "samplepoint/private/deep.h"

/* Both ends, [truncated] and [excluded]. */
#define SPI_MAX_FRAMES (2 * SPI_FRAMES_PER_END + 2)

typedef struct spi_walked_frame {
    spi_method *method;
    sp_frame frame;
} spi_walked_frame;

struct sp_walk {
    spi_methods *methods;
    const sp_runtime *runtime; /* of the segment being walked */
    spi_walked_frame latest;   /* recursion repeats it, which saves the lookup */
    const spi_method *leaf;    /* whatever the callspec; null for an empty stack */
    uintptr_t struck_address;  /* of the instruction that the bell struck in, or 0 */
    size_t visited;
    size_t included;
    bool is_out_of_memory;
    spi_walked_frame frames[2 * SPI_FRAMES_PER_END]; /* the second half is a ring */
};

/* A stack as the trace will have it, leaf first. */
typedef struct spi_walked_stack {
    size_t count;
    spi_method *methods[SPI_MAX_FRAMES];
    uint32_t line_offsets[SPI_MAX_FRAMES]; /* from the method's first line */
    uint32_t columns[SPI_MAX_FRAMES];
} spi_walked_stack;

/* Walks the current stack, which may be empty. Returns false when out of memory. */
bool spi_walk_current(sp_walk *walk, spi_methods *methods, uintptr_t struck_address,
                      spi_walked_stack *stack);

/* Makes a stack of one bracketed frame. Returns false when out of memory. */
bool spi_walk_named(spi_methods *methods, const char *name, spi_walked_stack *stack);

#endif

/*
 * Which of an interpreter's instructions the bell has struck in.
 *
 * No estimate knows that one instruction of a run missed the cache, hashed a string or freed an
 * object. So each writes down its address, in a place that depends on the fuel's ceiling. A
 * strike lowers that, and the last address before it then stays. This takes no branch and no
 * call, and the processor does it while it waits for the dispatch.
 */
#ifndef SPI_STRUCK_H
#define SPI_STRUCK_H

#include "samplepoint/runtime.h"

#include <stddef.h>

/* The ceiling's only byte that is ever set. Loading that alone spares a shift. */
#define SPI_CEILING_BYTE 2
#define SPI_OFFSET_BEFORE_STRIKE (SPI_FUEL_CEILING >> (8 * SPI_CEILING_BYTE))

typedef struct spi_noted_addresses {
    uintptr_t after_strike[SPI_OFFSET_BEFORE_STRIKE / sizeof(uintptr_t)]; /* never read */
    uintptr_t before_strike;
} spi_noted_addresses;

_Static_assert(offsetof(spi_noted_addresses, before_strike) == (uint8_t)SPI_OFFSET_BEFORE_STRIKE,
               "the ceiling picks a field");

extern volatile spi_noted_addresses spi_noted_instruction;

/* Takes the address of any of its bytes. */
__attribute__((always_inline)) static inline void spi_note_instruction(uintptr_t address) {
    size_t offset = ((volatile uint8_t *)&spi_fuel_ceiling)[SPI_CEILING_BYTE];
    *(volatile uintptr_t *)((volatile char *)&spi_noted_instruction + offset) = address;
}

/*
 * For the frame that is added next, which has `size` bytes of `code`. Returns how many of them come
 * before the one that was struck, or -1 if the sample is not for a strike in this frame.
 */
ptrdiff_t spi_struck_offset(const sp_walk *walk, const void *code, size_t size);

#endif

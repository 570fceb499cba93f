#include "stacks.h"

#include "eventpipe/hash.h"

/* Past this the table starts afresh, which bounds a reader's memory as well as ours. */
#define MEMORY_LIMIT ((size_t)1024 * 1024)

typedef struct spi_stack {
    uint32_t id;
    UT_hash_handle hh;
    uint32_t addresses[];
} spi_stack;

static unsigned hash_addresses(const uint32_t *addresses, size_t count) {
    uint32_t hash = 0;
    for (size_t index = 0; index < count; index++) {
        hash = (hash ^ addresses[index]) * 0x9E3779B1U;
        hash ^= hash >> 15;
    }
    return hash;
}

/* Without memory the stack is merely written again next time. */
static void remember(spi_stacks *stacks, const uint32_t *addresses, size_t size, unsigned hash,
                     uint32_t id) {
    stacks->memory_used += sizeof(spi_stack) + size;
    spi_stack *stack = malloc(sizeof *stack + size);
    if (stack == NULL) {
        return;
    }
    stack->id = id;
    memcpy(stack->addresses, addresses, size);
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, stacks->by_addresses, stack->addresses, size, hash, stack);
    if (!SPI_HASH_WAS_ADDED(stack)) {
        free(stack);
    }
}

uint32_t spi_stacks_id(spi_stacks *stacks, spi_nettrace *writer, const uint32_t *addresses,
                       size_t count) {
    size_t size = count * sizeof addresses[0];
    unsigned hash = hash_addresses(addresses, count);
    const spi_stack *known = NULL;
    HASH_FIND_BYHASHVALUE(hh, stacks->by_addresses, addresses, size, hash, known);
    if (known != NULL) {
        return known->id;
    }

    if (stacks->memory_used > MEMORY_LIMIT) {
        if (!spi_nettrace_forget_stacks(writer)) {
            return 0;
        }
        spi_stacks_clear(stacks);
    }
    uint32_t id = spi_nettrace_define_stack(writer, addresses, count);
    if (id != 0) {
        remember(stacks, addresses, size, hash, id);
    }
    return id;
}

void spi_stacks_clear(spi_stacks *stacks) {
    SPI_HASH_FREE_ALL(spi_stack, stacks->by_addresses);
    stacks->memory_used = 0;
}

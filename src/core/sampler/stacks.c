#include "stacks.h"

#include "samplepoint/private/hash.h"

/* Past this the table starts afresh, which bounds a reader's memory as well as ours. */
#define MEMORY_LIMIT ((size_t)1024 * 1024)

typedef struct spi_stack {
    uint32_t id;
    UT_hash_handle hh;
    uint32_t key[];
} spi_stack;

/* Returns its length in words. */
static size_t make_key(uint32_t *key, const spi_walked_stack *walked) {
    size_t depth = walked->count;
    bool has_columns = false;
    key[0] = (uint32_t)depth;
    key[1 + depth] = 0;
    for (size_t index = 0; index < depth; index++) {
        key[1 + index] = walked->methods[index]->address + walked->line_offsets[index];
        key[2 + depth + index] = walked->columns[index];
        has_columns |= walked->columns[index] != 0;
    }
    return has_columns ? 2 + 2 * depth : 1 + depth;
}

static unsigned hash_key(const uint32_t *key, size_t length) {
    uint32_t hash = 0;
    for (size_t index = 0; index < length; index++) {
        hash = (hash ^ key[index]) * 0x9E3779B1U;
        hash ^= hash >> 15;
    }
    return hash;
}

static uint32_t write_stack(spi_event_target target, const uint32_t *key, size_t length) {
    size_t depth = key[0];
    uint32_t id = spi_nettrace_define_stack(target.writer, key + 1, depth);
    if (id == 0 || length == 1 + depth) {
        return id;
    }
    return spi_nettrace_define_stack(target.writer, key + 1 + depth, 1 + depth) != 0 ? id : 0;
}

/* Without memory the stack is merely written again next time. */
static void remember(spi_stacks *stacks, size_t size, unsigned hash, uint32_t id) {
    stacks->memory_used += sizeof(spi_stack) + size;
    spi_stack *stack = malloc(sizeof *stack + size);
    if (stack == NULL) {
        return;
    }
    stack->id = id;
    memcpy(stack->key, stacks->key, size);
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, stacks->by_key, stack->key, size, hash, stack);
    if (!SPI_HASH_WAS_ADDED(stack)) {
        free(stack);
    }
}

uint32_t spi_stacks_id(spi_stacks *stacks, spi_event_target target,
                       const spi_walked_stack *walked) {
    size_t length = make_key(stacks->key, walked);
    if (stacks->is_frozen) {
        return write_stack(target, stacks->key, length);
    }
    size_t size = length * sizeof stacks->key[0];
    unsigned hash = hash_key(stacks->key, length);
    const spi_stack *known = NULL;
    HASH_FIND_BYHASHVALUE(hh, stacks->by_key, stacks->key, size, hash, known);
    if (known != NULL) {
        return known->id;
    }

    if (stacks->memory_used > MEMORY_LIMIT) {
        if (!spi_nettrace_forget_stacks(target.writer)) {
            return 0;
        }
        spi_stacks_clear(stacks);
    }
    uint32_t id = write_stack(target, stacks->key, length);
    if (id != 0) {
        remember(stacks, size, hash, id);
    }
    return id;
}

void spi_stacks_clear(spi_stacks *stacks) {
    SPI_HASH_FREE_ALL(spi_stack, stacks->by_key);
    stacks->memory_used = 0;
}

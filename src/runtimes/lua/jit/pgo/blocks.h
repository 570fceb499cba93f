/* A function's basic blocks, which PGO profiles count. */
#ifndef SPL_BLOCKS_H
#define SPL_BLOCKS_H

#include <stdbool.h>

#include "lstate.h"

typedef struct spl_block {
    uint32_t offset;
    uint32_t jump;        /* the index of the block that it may jump to, plus 1; or 0 */
    uint32_t goes_onward; /* it may go on to the next block */
    int32_t line;         /* less the line of the function's definition */
    uint64_t arrivals;
    uint64_t jumps;
} spl_block;

typedef struct spl_blocks {
    uint32_t instructions;
    uint32_t count;
    spl_block *all;
    uint32_t *index_at; /* for each instruction */
} spl_blocks;

/* Returns false when out of memory, or for bytecode that Lua's compiler did not make. */
bool spl_blocks_build(spl_blocks *blocks, const Proto *proto);
void spl_blocks_free(spl_blocks *blocks);

static inline spl_block *spl_block_at(const spl_blocks *blocks, int pc) {
    return &blocks->all[blocks->index_at[pc]];
}

#endif

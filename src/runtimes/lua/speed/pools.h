/*
 * Memory for Lua's small blocks, which it makes and frees by the million.
 *
 * A page holds blocks of one size, and has its header at an aligned address, so a block needs none.
 * Each size has a list of blocks that are ready to be handed out. A freed block goes back to its
 * own page, and when the list is empty it takes all that one page has got back. So neighbours are
 * handed out together, and a page that has got back every block is free for any other size. Pages
 * come from malloc in arenas, and go back to it in the same way.
 */
#ifndef SPL_SPEED_POOLS_H
#define SPL_SPEED_POOLS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define SPL_PAGE_BYTES (1U << 14)
#define SPL_SIZE_STEP 8
#define SPL_LARGEST_POOLED 384
#define SPL_POOLS (SPL_LARGEST_POOLED / SPL_SIZE_STEP)
#define SPL_PAGES_IN_MEMORY (UINT32_MAX / SPL_PAGE_BYTES + 1)

typedef struct spl_free_block {
    struct spl_free_block *next;
} spl_free_block;

typedef struct spl_page {
    spl_free_block *returned;
    uint16_t blocks_out; /* in use, or ready to be handed out */
    uint16_t pool;
    /* Among its pool's pages that have got blocks back, or among the spare ones. */
    struct spl_page *next;
    struct spl_page **link;
    struct spl_page *arena;  /* the first of its arena's pages */
    uint32_t spare_in_arena; /* kept in that one */
} spl_page;

extern spl_free_block *spl_ready_blocks[SPL_POOLS];
extern uint8_t spl_pooled_pages[SPL_PAGES_IN_MEMORY / 8];
extern size_t spl_arena_bytes;

/* For a pool that has no block ready. Returns null when out of memory. */
void *spl_take_from_next_page(size_t pool);

/* For a page that has got back its first block, or its last. */
void spl_file_page(spl_page *page);

static inline size_t spl_pool_for(size_t size) {
    return (size - 1) / SPL_SIZE_STEP;
}

static inline bool spl_is_pooled(const void *block) {
    uintptr_t page = (uintptr_t)block / SPL_PAGE_BYTES;
    return spl_pooled_pages[page / 8] >> page % 8 & 1;
}

/* As malloc. Only spl_give_back can free the block. */
static inline void *spl_take(size_t size) {
    size_t pool = spl_pool_for(size);
    if (pool >= SPL_POOLS) {
        return size > 0 ? malloc(size) : NULL;
    }
    spl_free_block *block = spl_ready_blocks[pool];
    if (__builtin_expect(block == NULL, 0)) {
        return spl_take_from_next_page(pool);
    }
    spl_ready_blocks[pool] = block->next;
    return block;
}

/* The block may also be malloc's. */
static inline void spl_give_back(void *memory) {
    if (__builtin_expect(!spl_is_pooled(memory), 0)) {
        free(memory);
        return;
    }
    spl_page *page = (spl_page *)((uintptr_t)memory & ~(SPL_PAGE_BYTES - 1));
    spl_free_block *block = memory;
    block->next = page->returned;
    page->returned = block;
    if (__builtin_expect(--page->blocks_out == 0 || block->next == NULL, 0)) {
        spl_file_page(page);
    }
}

#endif

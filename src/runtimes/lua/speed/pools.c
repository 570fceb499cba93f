#include "pools.h"

#define PAGES_PER_ARENA 16
#define ARENA_BYTES (PAGES_PER_ARENA * SPL_PAGE_BYTES)
/* A heap that swings around an arena's edge must not ask malloc at every swing. */
#define SPARE_PAGES_KEPT PAGES_PER_ARENA

_Static_assert(sizeof(spl_page) % SPL_SIZE_STEP == 0, "blocks are aligned as malloc's are");

spl_free_block *spl_ready_blocks[SPL_POOLS];
uint8_t spl_pooled_pages[SPL_PAGES_IN_MEMORY / 8];
size_t spl_arena_bytes;

static spl_page *pages_with_blocks[SPL_POOLS];
static spl_page *spare_pages;
static size_t spare_count;

static void link_page(spl_page **list, spl_page *page) {
    page->next = *list;
    page->link = list;
    if (page->next != NULL) {
        page->next->link = &page->next;
    }
    *list = page;
}

static void unlink_page(spl_page *page) {
    *page->link = page->next;
    if (page->next != NULL) {
        page->next->link = page->link;
    }
}

/* ---- Arenas ---- */

static spl_page *page_in(spl_page *arena, size_t index) {
    return (spl_page *)((char *)arena + index * SPL_PAGE_BYTES);
}

static void flip_is_pooled(const spl_page *page) {
    uintptr_t number = (uintptr_t)page / SPL_PAGE_BYTES;
    spl_pooled_pages[number / 8] ^= (uint8_t)(1 << number % 8);
}

static bool open_arena(void) {
    spl_page *arena = aligned_alloc(SPL_PAGE_BYTES, ARENA_BYTES);
    if (arena == NULL) {
        return false;
    }
    for (size_t index = PAGES_PER_ARENA; index-- > 0;) {
        spl_page *page = page_in(arena, index);
        page->arena = arena;
        link_page(&spare_pages, page);
        flip_is_pooled(page);
    }
    arena->spare_in_arena = PAGES_PER_ARENA;
    spare_count += PAGES_PER_ARENA;
    spl_arena_bytes += ARENA_BYTES;
    return true;
}

static void close_arena(spl_page *arena) {
    for (size_t index = 0; index < PAGES_PER_ARENA; index++) {
        unlink_page(page_in(arena, index));
        flip_is_pooled(page_in(arena, index));
    }
    spare_count -= PAGES_PER_ARENA;
    spl_arena_bytes -= ARENA_BYTES;
    free(arena);
}

/* ---- Pages ---- */

static size_t block_size_of(size_t pool) {
    return (pool + 1) * SPL_SIZE_STEP;
}

static uint16_t blocks_per_page(size_t pool) {
    return (uint16_t)((SPL_PAGE_BYTES - sizeof(spl_page)) / block_size_of(pool));
}

static void cut_into_blocks(spl_page *page, size_t pool) {
    page->pool = (uint16_t)pool;
    spl_free_block *block = (spl_free_block *)(page + 1);
    page->returned = block;
    for (int left = blocks_per_page(pool); left > 1; left--) {
        block->next = (spl_free_block *)((char *)block + block_size_of(pool));
        block = block->next;
    }
    block->next = NULL;
}

void *spl_take_from_next_page(size_t pool) {
    spl_page *page = pages_with_blocks[pool];
    if (page == NULL) {
        if (spare_pages == NULL && !open_arena()) {
            return malloc(block_size_of(pool)); /* which may still have a gap of that size */
        }
        page = spare_pages;
        page->arena->spare_in_arena--;
        spare_count--;
        cut_into_blocks(page, pool);
    }
    unlink_page(page);
    spl_free_block *block = page->returned;
    page->returned = NULL;
    page->blocks_out = blocks_per_page(pool);
    spl_ready_blocks[pool] = block->next;
    return block;
}

void spl_file_page(spl_page *page) {
    if (page->blocks_out > 0) {
        link_page(&pages_with_blocks[page->pool], page);
        return;
    }
    unlink_page(page);
    link_page(&spare_pages, page);
    spare_count++;
    bool is_arena_spare = ++page->arena->spare_in_arena == PAGES_PER_ARENA;
    if (is_arena_spare && spare_count >= PAGES_PER_ARENA + SPARE_PAGES_KEPT) {
        close_arena(page->arena);
    }
}

/*
 * Which memory a state uses: the pools, unless its host has given it an allocator of its own. A
 * host may do that at any time, and its allocator must never be handed a block of the pools.
 */
#include "lprefix.h"

#include "bytes.h"
#include "lstate.h"
#include "pools.h"

#define MOST_ARENAS_OVER_LIMIT 2

static void *move_block(void *block, size_t old_size, size_t new_size) {
    if (!spl_is_pooled(block)) {
        if (new_size > SPL_LARGEST_POOLED) {
            return realloc(block, new_size);
        }
    } else if (spl_pool_for(new_size) == spl_pool_for(old_size)) {
        return block;
    }
    void *moved = spl_take(new_size);
    if (moved != NULL) {
        spl_copy(moved, block, old_size < new_size ? old_size : new_size);
        spl_give_back(block);
    }
    return moved;
}

static SPL_INLINED void *reallocate_in_pools(void *block, size_t old_size, size_t new_size) {
    if (block == NULL) {
        return spl_take(new_size);
    }
    if (new_size == 0) {
        spl_give_back(block);
        return NULL;
    }
    return move_block(block, old_size, new_size);
}

static void *move_out_of_pools(global_State *global, void *block, size_t old_size,
                               size_t new_size) {
    void *moved = NULL;
    if (new_size > 0) {
        moved = global->frealloc(global->ud, NULL, 0, new_size);
        if (moved == NULL) {
            return NULL;
        }
        spl_copy(moved, block, old_size < new_size ? old_size : new_size);
    }
    spl_give_back(block);
    global->spl_limiter.used_bytes -= (int64_t)old_size;
    return moved;
}

/*
 * One block keeps its whole page from every other size, so a script could hold nearly its limit in
 * each pool. One that is on the way there goes on with malloc, whose gaps serve any size.
 */
static bool has_too_many_pages(const global_State *global) {
    const int64_t page_for_each_pool = (int64_t)SPL_POOLS * SPL_PAGE_BYTES;
    int64_t limit = (int64_t)global->spl_limiter.limits.memory_bytes;
    return global->spl_arena_growth > MOST_ARENAS_OVER_LIMIT * limit + page_for_each_pool;
}

static void note_arena_growth(global_State *global, int64_t growth) {
    int64_t sum = global->spl_arena_growth + growth;
    global->spl_arena_growth = sum > 0 ? sum : 0; /* it may free an arena that another opened */
    spl_choose_memory(global);
}

static void *reallocate_in_limited_pools(global_State *global, void *block, size_t old_size,
                                         size_t new_size) {
    int64_t growth = spl_growth_of(block, old_size, new_size);
    if (!spl_may_grow(global, growth)) {
        return NULL;
    }
    size_t old_arena_bytes = spl_arena_bytes;
    void *moved = reallocate_in_pools(block, old_size, new_size);
    if (moved != NULL || new_size == 0) {
        global->spl_limiter.used_bytes += growth;
    }
    if (spl_arena_bytes != old_arena_bytes) {
        note_arena_growth(global, (int64_t)spl_arena_bytes - (int64_t)old_arena_bytes);
    }
    return moved;
}

SPL_OUT_OF_LINE static void *reallocate_otherwise(global_State *global, void *block,
                                                  size_t old_size, size_t new_size) {
    if (global->spl_memory == SPL_LIMITED_POOLS) {
        return reallocate_in_limited_pools(global, block, old_size, new_size);
    }
    return spl_is_pooled(block) ? move_out_of_pools(global, block, old_size, new_size)
                                : global->frealloc(global->ud, block, old_size, new_size);
}

SPL_INLINED void *spl_reallocate(global_State *global, void *block, size_t old_size,
                                 size_t new_size) {
    return luai_likely(global->spl_memory == SPL_POOLS_ALONE)
               ? reallocate_in_pools(block, old_size, new_size)
               : reallocate_otherwise(global, block, old_size, new_size);
}

void spl_choose_memory(global_State *global) {
    if (global->frealloc == spl_stock_allocate) {
        global->spl_memory = SPL_POOLS_ALONE;
    } else if (spl_limits_stock_allocator(global) && !has_too_many_pages(global)) {
        global->spl_memory = SPL_LIMITED_POOLS;
    } else {
        global->spl_memory = SPL_NO_POOLS;
    }
}

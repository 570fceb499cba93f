/*
 * Which memory a state uses: the pools, unless its host has given it an allocator of its own. A
 * host may do that at any time, and its allocator must never be handed a block of the pools.
 */
#include "lprefix.h"

#include "bytes.h"
#include "lstate.h"
#include "pools.h"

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

SPL_OUT_OF_LINE static void *reallocate_otherwise(global_State *global, void *block,
                                                  size_t old_size, size_t new_size) {
    if (global->spl_memory == SPL_LIMITED_POOLS) {
        int64_t growth = spl_growth_of(block, old_size, new_size);
        if (!spl_may_grow(global, growth)) {
            return NULL;
        }
        void *moved = reallocate_in_pools(block, old_size, new_size);
        global->spl_limiter.used_bytes += moved != NULL || new_size == 0 ? growth : 0;
        return moved;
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
    } else {
        global->spl_memory = spl_limits_stock_allocator(global) ? SPL_LIMITED_POOLS : SPL_NO_POOLS;
    }
}

/*
 * Fuel for work that has no tick in it. Both builds pay: the sampler blames by it, and a limit of
 * time would otherwise be checked too late.
 */
#ifndef SPL_HOOKS_FUEL_H
#define SPL_HOOKS_FUEL_H

#include "adapter/metering.h"

/* After small work. The second is for places that may raise an error. */
#define SPL_SPEND(cost) spl_spend(SPL_NOTED(cost))
#define SPL_SPEND_OR_STOP(L, cost) spl_spend_or_stop(L, SPL_NOTED(cost))
#define SPL_SPEND_ON(count, cost_each) SPL_SPEND(spl_cost_of(count, cost_each))
#define SPL_SPEND_ON_FLOAT(cost, number) spl_spend_on_float(SPL_NOTED(cost), number)

/* Unwinding takes microseconds, and is paid for while the frame that threw is still current. */
#define SPL_TRY_ENDS(jump) ((jump)->status != LUA_OK ? SPL_SPEND(SPL_COST_UNWINDING) : (void)0)

/* The pattern matcher. */
#define SPL_MATCH_FIELDS spl_match_meter spl_meter;
#define SPL_MATCH_BEGINS(match, pattern_size) spl_match_begins(&(match)->spl_meter, pattern_size)
#define SPL_MATCH_MOVES(match, position) spl_match_moves((match)->L, &(match)->spl_meter, position)
#define SPL_MATCH_BRANCHES(match) SPL_SPEND_OR_STOP((match)->L, (match)->spl_meter.step_cost)
#define SPL_SPEND_ON_SCAN(match, bytes) \
    SPL_SPEND_OR_STOP((match)->L, spl_cost_of(bytes, (match)->spl_meter.step_cost / 2))

/* A long set takes long at each byte, so it cannot wait for the scan's end. */
#define SPL_SCAN_LONG_SET(match, set_size, is_match, count)                    \
    while (l_unlikely((set_size) > SPL_LONGEST_USUAL_PATTERN) && (is_match)) { \
        SPL_MATCH_BRANCHES(match);                                             \
        (count)++;                                                             \
    }

/* In work too hot for a check. The next hook makes it, and is still in the same frame. */
#define SPL_DEBIT(cost) ((void)(SPL_FUEL -= SPL_NOTED(cost)))

/* One link of __index is too common for a check, but a longer chain's line would lose its time. */
#define SPL_PAY_FOR_LINK(earlier_links) \
    ((earlier_links) > 0 ? SPL_SPEND(SPL_COST_CHAIN_LINK) : SPL_DEBIT(SPL_COST_CHAIN_LINK))

/* Lua's own hook after each instruction that makes an object, whose line gets its time. */
#define luai_threadyield(L) SPL_SETTLE()

/*
 * Before work of a known size. SPL_SETTLE, any spend or the builtin's return must follow it. It
 * only debits, since spending would end the timing of earlier work too soon.
 */
#define SPL_EXPECT(count, cost_each) \
    ((void)spl_debit(SPL_NOTED(spl_time_if_long((int64_t)(count), cost_each))))
#define SPL_EXPECT_COPY(bytes) SPL_EXPECT((bytes) / SPL_BYTES_COPIED_PER_FUEL, 1)
#define SPL_SETTLE() spl_spend(0)
#define SPL_WORK(count, cost_each, call) (SPL_EXPECT(count, cost_each), (call), SPL_SETTLE())

/* These may stop at the first byte or run for megabytes. */
#define SPL_STRLEN spl_strlen
#define SPL_MEMCHR spl_memchr
#define SPL_MEMCMP spl_memcmp
#define SPL_COLLATE spl_collate

#endif

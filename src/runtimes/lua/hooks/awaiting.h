/* For adapter/awaiting.c, in the library of coroutines. */
#ifndef SPL_HOOKS_AWAITING_H
#define SPL_HOOKS_AWAITING_H

#include <stdbool.h>

struct lua_State;

/* Yields the value on top to the host, which resumes with a boolean and a result or an error. */
int spl_await(struct lua_State *L);

bool spl_is_awaiting(const struct lua_State *thread);

/* The coroutine whose await `thread` has passed on, or null. */
struct lua_State *spl_awaited_through(const struct lua_State *thread);

/* Allows the next resume of a thread that is awaiting. */
void spl_end_await(struct lua_State *thread);

/* Makes `L` await what `inner` does. It returns, as lua_resume does, only if `L` cannot yield. */
int spl_pass_on_await(struct lua_State *L, struct lua_State *inner, int *result_count);

/* To a script, such a coroutine is still running. */
#define SPL_IS_AWAITING(thread) spl_is_awaiting(thread)

#define SPL_PASS_ON_AWAIT(L, inner, status, result_count)      \
    while (spl_is_awaiting(inner)) {                           \
        (status) = spl_pass_on_await(L, inner, &result_count); \
    }

#endif

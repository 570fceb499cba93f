/*
 * Yields and errors that return their way to the catcher, since a longjmp takes microseconds in
 * wasm.
 *
 * Every call from C counts in the thread's nCcalls. While that is what the catcher's own call left,
 * only the two tiers lie between it and the builtin that runs. They look at SPL_IS_UNWINDING after
 * each call, and leave Lua's stacks just as a longjmp would. A few calls from C look at it too, and
 * add themselves to the catcher's count: those of iterators, __index, __newindex and pcall.
 *
 * An instruction's own error about an operand returns too. The patch renames the functions that
 * raise one from luaG_ to spl_, so no caller can take them for ones that never return. Each caller
 * must return at once and change nothing. The frame's trap is set, which makes the interpreter look
 * before its next instruction, and sends generated code out.
 */
#ifndef SPL_HOOKS_UNWINDING_H
#define SPL_HOOKS_UNWINDING_H

#include <stdbool.h>
#include <stdint.h>

struct lua_State;
union StackValue;

/* The innermost luaD_rawrunprotected. */
typedef struct spl_catcher {
    const struct lua_State *thread; /* null if it needs a longjmp */
    uint32_t c_calls;
    uint8_t status;    /* that is on its way to it, or 0 */
    bool is_in_resume; /* it, or one further out, is lua_resume's */
} spl_catcher;

extern spl_catcher spl_innermost_catcher;

#define SPL_IS_UNWINDING __builtin_expect(spl_innermost_catcher.status != 0, 0)

#define SPL_LEAVE_IF_UNWINDING() \
    if (SPL_IS_UNWINDING) {      \
        return SPL_INTERPRET;    \
    }

#define SPL_CATCHER_BEGINS()                                     \
    const int spl_outer_nesting = spl_nesting;                   \
    const spl_catcher spl_outer_catcher = spl_innermost_catcher; \
    spl_innermost_catcher = (spl_catcher) {                      \
        .is_in_resume = spl_outer_catcher.is_in_resume           \
    }

/* A stop that was thrown on the way wins. */
#define SPL_CATCHER_ENDS(jump)                                                                  \
    ((jump)->status = (jump)->status != LUA_OK ? (jump)->status : spl_innermost_catcher.status, \
     spl_innermost_catcher = spl_outer_catcher, spl_nesting = spl_outer_nesting)

/* In a protected function that does nothing after its call, which adds `own_calls` to nCcalls. */
#define SPL_CATCHES_RETURNS(L, own_calls) \
    (spl_innermost_catcher.thread = (L), spl_innermost_catcher.c_calls = (L)->nCcalls + (own_calls))

#define SPL_RESUME_CATCHES_RETURNS(L) \
    (SPL_CATCHES_RETURNS(L, 0), spl_innermost_catcher.is_in_resume = true)

/* Around a call from C after which the code unwinds too. The trap makes the interpreter look. */
#define SPL_PASSES_RETURNS(L, call)                                     \
    do {                                                                \
        CallInfo *spl_caller = (L)->ci;                                 \
        const bool spl_own_calls = spl_innermost_catcher.thread == (L); \
        spl_innermost_catcher.c_calls += spl_own_calls;                 \
        call;                                                           \
        spl_innermost_catcher.c_calls -= spl_own_calls;                 \
        if (SPL_IS_UNWINDING && isLua(spl_caller)) {                    \
            spl_caller->u.l.trap = 1;                                   \
        }                                                               \
    } while (0)

void spl_call_passing_returns(struct lua_State *L, union StackValue *function, int results);

/* It passes returns only for Lua's own pcall and xpcall, since a host's function would not look. */
void spl_call_in_yieldable_pcall(struct lua_State *L, union StackValue *function, int results);

/* As luaG_runerror, but within an instruction it may return, with the frame's trap set. */
void spl_operand_error(struct lua_State *L, const char *format, ...);

/* For coroutine.yield, and for error and assert. After true, the builtin must return at once. */
bool spl_yield_by_returning(struct lua_State *L);
bool spl_raise_by_returning(struct lua_State *L);

#endif

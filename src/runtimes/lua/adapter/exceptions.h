/*
 * Makes Lua's errors C++ exceptions, in a program built with Emscripten's -fexceptions. There, a
 * longjmp is lost in the first frame that has a destructor. engine.c includes this first.
 */
#ifndef SPL_LUA_EXCEPTIONS_H
#define SPL_LUA_EXCEPTIONS_H

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* The spl_try that was given the same `jump` returns. */
__attribute__((noreturn)) void spl_throw(const void *jump);

void spl_try(const void *jump, void (*body)(struct lua_State *, void *), struct lua_State *L,
             void *data);

#ifdef __cplusplus
}
#endif

/* The action is always luaD_rawrunprotected's call of `f` with `ud`. */
#define LUAI_TRY(L, jump, action) spl_try(jump, f, L, ud);
#define LUAI_THROW(L, jump) spl_throw(jump)
#define luai_jmpbuf int

#endif

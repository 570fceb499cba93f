/* What is known about C functions: their names, and whether they are metered or timed. */
#ifndef SPL_BUILTINS_H
#define SPL_BUILTINS_H

#include "samplepoint/runtime.h"

struct lua_State;
struct luaL_Reg;

typedef int (*spl_c_function)(struct lua_State *L);

typedef enum spl_naming {
    SPL_NAMED_AT_REGISTRATION,
    SPL_NAMED_BY_UPVALUE, /* the closure's last upvalue is its name */
    SPL_NO_FRAME          /* an implementation detail, whose time is its caller's */
} spl_naming;

/* In place of a cost: the function may take any time, so the clock is read around it. */
#define SPL_IS_TIMED 0

typedef struct spl_builtin {
    spl_c_function function;
    int32_t cost;
    spl_naming naming;
    const char *prefix;
    const char *name;
} spl_builtin;

/* Open addressing. In wasm a function pointer is a small index, so nothing collides. */
#define SPL_BUILTIN_SLOTS 1024
extern spl_builtin spl_builtins[SPL_BUILTIN_SLOTS];

void spl_register(spl_c_function function, spl_naming naming, int32_t cost);
void spl_register_builtin(const char *prefix, const char *name, spl_c_function function);
void spl_register_library(const char *prefix, const struct luaL_Reg *functions);

/* Null for a function that was never registered. */
const spl_builtin *spl_find_builtin(spl_c_function function);

int spl_call_c_slowly(struct lua_State *L, spl_c_function function);

static inline size_t spl_home_slot(spl_c_function function) {
    return (uintptr_t)function % SPL_BUILTIN_SLOTS;
}

/* Settles the function's time while its frame is still on the stack. */
static inline int spl_call_c(struct lua_State *L, spl_c_function function) {
    const spl_builtin *builtin = &spl_builtins[spl_home_slot(function)];
    if (__builtin_expect(builtin->function != function || builtin->cost == SPL_IS_TIMED, 0)) {
        return spl_call_c_slowly(L, function);
    }
    int results = function(L);
    sp_fuel_spend(builtin->cost);
    return results;
}

#endif

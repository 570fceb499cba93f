/* Lua as the sampler sees it: its frames, and the LMF records between them. */
#ifndef SPL_FRAMES_H
#define SPL_FRAMES_H

#include "samplepoint/runtime.h"

struct lua_State;
union StackValue;

extern const sp_runtime spl_runtime;

/* Takes a CallInfo, whose function's slot may hold something else for a moment. */
#define spl_is_lua_frame(ci) (isLua(ci) && ttisLclosure(s2v((ci)->func.p)))

typedef void (*spl_call)(struct lua_State *L, union StackValue *function, int results);

/* Makes the call with a record that says `L` is running. */
void spl_call_under_record(spl_call call, struct lua_State *L, union StackValue *function,
                           int results);

/* `os.exit(code, true)` closes a state that is running, and frees the frames under its records. */
void spl_drop_records_of(const struct lua_State *L);

#endif

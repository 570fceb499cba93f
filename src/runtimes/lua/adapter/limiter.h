/*
 * Stops a call that has passed its state's limit of time or memory.
 *
 * Time is read where the fuel runs out, so a limit adds no check to generated code. Fuel can run
 * out where an error would corrupt the state, as in the collector. So passing a limit is only noted
 * at first, and the fuel is emptied. The stop is raised at the next place that may raise an error:
 * a tick of either tier, a C function's return, or a step of a builtin's loop.
 *
 * The note stays until the outermost call has ended. Whoever catches the stop meets it again at the
 * next such place, and no function is entered meanwhile, be it a handler or a finalizer.
 */
#ifndef SPL_LIMITER_H
#define SPL_LIMITER_H

#include "samplepoint/limits.h"

struct global_State;
struct lua_State;
struct TValue;
union StackValue;

/* Part of every state. */
typedef struct spl_limiter {
    sp_limits limits;
    bool is_in_call;
    sp_limit passed;
    double deadline_ms;
    struct TString *time_message;

    char *traceback; /* from malloc */
    int traceback_frames;
    const struct lua_State *traced_thread; /* the latest; it is only ever compared */

    /* The rest is for a limit of memory. */
    void *(*allocate)(void *data, void *block, size_t old_size, size_t new_size);
    void *allocator_data;
    int64_t used_bytes;
    int64_t script_bytes; /* how much of the limit a script may have now */
    bool has_refused;     /* the latest request to grow */
} spl_limiter;

/* The allocator of luaL_newstate. */
void *spl_stock_allocate(void *data, void *block, size_t old_size, size_t new_size);

/* Of the state whose call is the innermost, and whether that has any limit. */
extern spl_limiter *spl_running_limiter;
extern bool spl_is_limited;

void spl_open_limiter(struct lua_State *L);
void spl_close_limiter(struct lua_State *L);

/* ---- Memory ---- */

static inline int64_t spl_growth_of(const void *block, size_t old_size, size_t new_size) {
    /* For a new block, `old_size` is the type of its object. */
    return (int64_t)new_size - (block != NULL ? (int64_t)old_size : 0);
}

/* For a state with a limit of memory. The caller adds to `used_bytes` what it then takes. */
bool spl_may_grow(struct global_State *global, int64_t growth);

/* Whether the state has a limit of memory, and no allocator of its host's. */
bool spl_limits_stock_allocator(const struct global_State *global);

/* ---- Calls ---- */

typedef struct spl_limited_call {
    spl_limiter *outer;
    bool is_outermost; /* in its own state */
} spl_limited_call;

spl_limited_call spl_call_begins(struct lua_State *L);
void spl_call_ends(struct lua_State *L, spl_limited_call call);

/* ---- Noting, which may be done anywhere ---- */

static inline bool spl_is_stopping(void) {
    return __builtin_expect(spl_is_limited, 0) && spl_running_limiter->passed != SP_LIMIT_NONE;
}

/* Reads the clock, if a limit of time holds. */
void spl_note_time(void);

/* Lua has given up on an allocation, which the limit may have refused. */
void spl_note_no_memory(struct lua_State *L);

/* The host's copy of a value has outgrown the limit of memory. */
void spl_note_too_large_copy(struct lua_State *L);

void spl_note_throw(struct lua_State *L, int status);

/* ---- Stopping ---- */

/* Another state that the stopped call has called into goes on. */
bool spl_must_stop(const struct lua_State *L);

/* Raises the stop, if there is one. */
void spl_stop_if_passed(struct lua_State *L);

/* Before a call from C. */
void spl_stop_before_call(struct lua_State *L, union StackValue *function);

/* After a C function that may have taken any time. */
void spl_stop_after_call(struct lua_State *L);

/* Whether a __gc or __close is left out. The host's own still have to free what they hold. */
bool spl_is_dropped(const struct lua_State *L, const struct TValue *method,
                    const struct TValue *object);

/* ---- The collector ---- */

/* Where the next cycle should begin, which Lua would put at `usual` bytes. */
ptrdiff_t spl_collection_threshold(const struct global_State *global, ptrdiff_t usual);

/* Lua collects before it gives up on an allocation, except for those of a luaL_Buffer. */
bool spl_collect_for_buffer(struct lua_State *L);

#endif

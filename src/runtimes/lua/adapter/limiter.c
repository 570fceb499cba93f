#include "lprefix.h"

#include "samplepoint/lua.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "samplepoint/private/platform.h"
#include "ldebug.h"
#include "ldo.h"
#include "lgc.h"
#include "lstring.h"

#define MOST_RESERVED_BYTES (128 << 10)
#define RESERVED_PART 32

#define MOST_TRACEBACK_FRAMES 20
#define MOST_FRAME_TEXT 256
/* With a line each for the heading and for what is left out. */
#define TRACEBACK_CAPACITY ((MOST_TRACEBACK_FRAMES + 2) * MOST_FRAME_TEXT)

spl_limiter *spl_running_limiter;
bool spl_is_limited;

static spl_limiter *limiter_of(const lua_State *L) {
    return &G(L)->spl_limiter;
}

static void pass(spl_limiter *limiter, sp_limit limit) {
    if (limiter->passed == SP_LIMIT_NONE) {
        limiter->passed = limit;
    }
    spl_tick_soon();
}

/* ---- Memory ---- */

/*
 * A script that fills the heap may leave it full. So it cannot have a reserve at the limit's end:
 * half is always the host's, to load and call the code that cleans up, and the other half is given
 * out little by little to the calls after each stop.
 */
static int64_t reserved_bytes(const spl_limiter *limiter) {
    size_t part = limiter->limits.memory_bytes / RESERVED_PART;
    return part < MOST_RESERVED_BYTES ? (int64_t)part : MOST_RESERVED_BYTES;
}

static int64_t usual_script_bytes(const spl_limiter *limiter) {
    return (int64_t)limiter->limits.memory_bytes - reserved_bytes(limiter);
}

static void share_reserve(spl_limiter *limiter) {
    int64_t usual = usual_script_bytes(limiter);
    int64_t most = usual + reserved_bytes(limiter) / 2;
    if (limiter->passed == SP_LIMIT_MEMORY) {
        limiter->script_bytes += (most - limiter->script_bytes) / 2;
    } else if (limiter->used_bytes < usual - reserved_bytes(limiter)) {
        limiter->script_bytes = usual;
    }
}

static bool may_use(const global_State *global, int64_t bytes) {
    const spl_limiter *limiter = &global->spl_limiter;
    if (bytes <= limiter->script_bytes) {
        return true;
    }
    bool is_for_host = global->mainthread->ci == &global->mainthread->base_ci &&
                       !spl_innermost_catcher.is_in_resume;
    return is_for_host && bytes <= (int64_t)limiter->limits.memory_bytes;
}

bool spl_may_grow(global_State *global, int64_t growth) {
    spl_limiter *limiter = &global->spl_limiter;
    if (growth <= 0) {
        return true;
    }
    limiter->has_refused = !may_use(global, limiter->used_bytes + growth);
    return !limiter->has_refused;
}

static void *allocate_within_limit(void *state, void *block, size_t old_size, size_t new_size) {
    global_State *global = state;
    spl_limiter *limiter = &global->spl_limiter;
    int64_t growth = spl_growth_of(block, old_size, new_size);
    if (!spl_may_grow(global, growth)) {
        return NULL;
    }
    void *moved = limiter->allocate(limiter->allocator_data, block, old_size, new_size);
    if (moved != NULL || new_size == 0) {
        limiter->used_bytes += growth;
    }
    return moved;
}

bool spl_limits_stock_allocator(const global_State *global) {
    return global->frealloc == allocate_within_limit &&
           global->spl_limiter.allocate == spl_stock_allocate;
}

static void wrap_allocator(lua_State *L) {
    spl_limiter *limiter = limiter_of(L);
    if (limiter->allocate == NULL) {
        limiter->allocate = lua_getallocf(L, &limiter->allocator_data);
        limiter->used_bytes = gettotalbytes(G(L));
        lua_setallocf(L, allocate_within_limit, G(L));
    }
    limiter->script_bytes = usual_script_bytes(limiter);
}

static void unwrap_allocator(lua_State *L) {
    spl_limiter *limiter = limiter_of(L);
    if (limiter->allocate != NULL) {
        lua_setallocf(L, limiter->allocate, limiter->allocator_data);
        limiter->allocate = NULL;
        limiter->has_refused = false;
    }
}

void spl_note_too_large_copy(lua_State *L) {
    pass(limiter_of(L), SP_LIMIT_MEMORY);
}

void spl_note_no_memory(lua_State *L) {
    if (limiter_of(L)->has_refused) {
        pass(limiter_of(L), SP_LIMIT_MEMORY);
    }
}

/* The emergency collection at the limit runs no finalizers, so it cannot free what has one. */
ptrdiff_t spl_collection_threshold(const global_State *global, ptrdiff_t usual) {
    const spl_limiter *limiter = &global->spl_limiter;
    if (limiter->allocate == NULL) {
        return usual;
    }
    int64_t halfway = ((int64_t)gettotalbytes(global) + (int64_t)limiter->limits.memory_bytes) / 2;
    return halfway < usual ? (ptrdiff_t)halfway : usual;
}

bool spl_collect_for_buffer(lua_State *L) {
    if (G(L)->gcstopem) {
        return false;
    }
    luaC_fullgc(L, true);
    return true;
}

size_t sp_lua_memory_usage(lua_State *L) {
    const spl_limiter *limiter = limiter_of(L);
    return limiter->allocate != NULL ? (size_t)limiter->used_bytes : gettotalbytes(G(L));
}

/* ---- Time ---- */

static void set_deadline(spl_limiter *limiter) {
    if (limiter->limits.time_ms > 0) {
        limiter->deadline_ms = spi_platform_now_ms() + limiter->limits.time_ms;
    }
}

void spl_note_time(void) {
    spl_limiter *limiter = spl_running_limiter;
    if (spl_is_stopping() || (spl_is_limited && limiter->limits.time_ms > 0 &&
                              spi_platform_now_ms() > limiter->deadline_ms)) {
        pass(limiter, SP_LIMIT_TIME);
    }
}

/* ---- Calls ---- */

static void run_under(spl_limiter *limiter) {
    spl_running_limiter = limiter;
    spl_is_limited =
        limiter != NULL && (limiter->limits.time_ms > 0 || limiter->limits.memory_bytes > 0);
}

static void forget_stop(spl_limiter *limiter) {
    free(limiter->traceback);
    limiter->traceback = NULL;
    limiter->traceback_frames = 0;
    limiter->traced_thread = NULL;
    limiter->passed = SP_LIMIT_NONE;
}

spl_limited_call spl_call_begins(lua_State *L) {
    spl_limiter *limiter = limiter_of(L);
    const spl_limited_call call = {spl_running_limiter, !limiter->is_in_call};
    run_under(limiter);
    limiter->is_in_call = true;
    if (call.is_outermost && spl_is_limited) {
        share_reserve(limiter);
        forget_stop(limiter);
        set_deadline(limiter);
        if (spl_debit(0)) {
            spl_tick_soon(); /* the host's own work may have wrapped the fuel around */
        }
    }
    return call;
}

void spl_call_ends(lua_State *L, spl_limited_call call) {
    limiter_of(L)->is_in_call = !call.is_outermost;
    run_under(call.outer);
    if (spl_is_stopping()) {
        spl_tick_soon();
    }
}

void sp_lua_set_limits(lua_State *L, const sp_limits *limits) {
    spl_limiter *limiter = limiter_of(L);
    limiter->limits = limits != NULL ? *limits : (sp_limits){0};
    if (limiter->limits.memory_bytes > 0) {
        wrap_allocator(L);
    } else {
        unwrap_allocator(L);
    }
    forget_stop(limiter);
    set_deadline(limiter);
    run_under(spl_running_limiter);
}

sp_limit sp_lua_passed_limit(lua_State *L) {
    return limiter_of(L)->passed;
}

void spl_open_limiter(lua_State *L) {
    TString *message = luaS_newliteral(L, "the script passed its time limit");
    luaC_fix(L, obj2gco(message));
    limiter_of(L)->time_message = message;
}

void spl_close_limiter(lua_State *L) {
    unwrap_allocator(L);
    forget_stop(limiter_of(L));
    if (spl_running_limiter == limiter_of(L)) {
        run_under(NULL); /* os.exit closes a state that is running */
    }
}

/* ---- The traceback. luaL_traceback would need room in Lua's heap. ---- */

static void describe_frame(lua_State *L, lua_Debug *frame, char *text) {
    lua_getinfo(L, "Sln", frame);
    const CallInfo *ci = frame->i_ci;
    if (!isLua(ci)) {
        (void)snprintf(text, MOST_FRAME_TEXT, "\n\t[C]: in function '%s'",
                       frame->name != NULL ? frame->name : "?");
    } else if (frame->linedefined == 0) {
        (void)snprintf(text, MOST_FRAME_TEXT, "\n\t%s:%d: in main chunk", frame->short_src,
                       frame->currentline);
    } else {
        (void)snprintf(text, MOST_FRAME_TEXT, "\n\t%s:%d: in function '%s'", frame->short_src,
                       frame->currentline, spl_identify(ci_func(ci)->p).name);
    }
}

/* The stop is raised in the coroutine that ran, and then in each that resumed it. */
static void add_to_traceback(spl_limiter *limiter, lua_State *L) {
    limiter->traced_thread = L;
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        if (limiter->traceback == NULL && (limiter->traceback = malloc(TRACEBACK_CAPACITY))) {
            (void)snprintf(limiter->traceback, MOST_FRAME_TEXT, "stack traceback:");
        }
        if (limiter->traceback == NULL || limiter->traceback_frames > MOST_TRACEBACK_FRAMES) {
            return;
        }
        char *end = strchr(limiter->traceback, '\0');
        if (limiter->traceback_frames++ < MOST_TRACEBACK_FRAMES) {
            describe_frame(L, &frame, end);
        } else {
            (void)snprintf(end, MOST_FRAME_TEXT, "\n\t...");
        }
    }
}

const char *sp_lua_limit_traceback(lua_State *L) {
    return limiter_of(L)->traceback != NULL ? limiter_of(L)->traceback : "";
}

/* ---- Stopping ---- */

bool spl_must_stop(const lua_State *L) {
    return spl_is_stopping() && spl_running_limiter == limiter_of(L);
}

void spl_note_throw(lua_State *L, int status) {
    if (status == LUA_ERRMEM) {
        spl_note_no_memory(L);
    }
    spl_note_time(); /* a slow C function may end this way, and never return */
    if (spl_must_stop(L) && limiter_of(L)->traced_thread != L) {
        add_to_traceback(limiter_of(L), L);
    }
}

void spl_stop_if_passed(lua_State *L) {
    if (!spl_must_stop(L)) {
        return;
    }
    if (isLua(L->ci) && L->top.p < L->ci->top.p) {
        L->top.p = L->ci->top.p; /* so that the error overwrites no register */
    }
    if (limiter_of(L)->passed == SP_LIMIT_MEMORY) {
        luaD_throw(L, LUA_ERRMEM);
    }
    setsvalue2s(L, L->top.p, limiter_of(L)->time_message);
    L->top.p++; /* into Lua's spare slots, if need be */
    luaD_throw(L, LUA_ERRRUN);
}

bool spl_is_dropped(const lua_State *L, const TValue *method, const TValue *object) {
    bool is_hosts_own = (ttislcf(method) || ttisCclosure(method)) && ttisfulluserdata(object);
    return spl_must_stop(L) && !is_hosts_own;
}

void spl_stop_before_call(lua_State *L, StkId function) {
    spl_check_time();
    if (function + 1 == L->top.p || spl_is_dropped(L, s2v(function), s2v(function + 1))) {
        spl_stop_if_passed(L);
    }
}

void spl_stop_after_call(lua_State *L) {
    spl_note_time();
    /* The collector would only turn the stop into a warning, for each of the host's finalizers. */
    if (!(L->ci->previous->callstatus & CIST_FIN)) {
        spl_stop_if_passed(L);
    }
}

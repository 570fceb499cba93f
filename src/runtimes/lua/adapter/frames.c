#include "lprefix.h"

#include <string.h>

#include "jit/base/code.h"
#include "jit/base/dispatch.h"
#include "jit/base/intrinsics.h"
#include "ldebug.h"
#include "lstate.h"
#include "samplepoint/private/deep.h"

/* What `describe` needs to know of the frame that is being added, besides a Lua function. */
static struct {
    const lua_State *thread;
    const CallInfo *ci; /* null for an intrinsic */
    lua_CFunction c_function;
    sp_tier tier;
} adding;

/* What a traceback would call it. */
static const char *name_at_call(const CallInfo *ci) {
    lua_Debug call = {.i_ci = (CallInfo *)ci};
    lua_getinfo((lua_State *)adding.thread, "n", &call);
    return call.name != NULL && strcmp(call.name, "?") != 0 ? call.name : "<C function>";
}

static void describe_c_function(sp_function_info *info) {
    const CallInfo *ci = adding.ci;
    const spl_builtin *builtin = spl_find_builtin(adding.c_function);

    if (builtin->naming == SPL_NAMED_BY_UPVALUE && ci != NULL && ttisCclosure(s2v(ci->func.p))) {
        const CClosure *closure = clCvalue(s2v(ci->func.p));
        const TValue *name = &closure->upvalue[closure->nupvalues - 1];
        if (ttisstring(name)) { /* debug.setupvalue can put anything there */
            info->name = getstr(tsvalue(name));
            info->name_size = tsslen(tsvalue(name));
            return;
        }
    }
    if (builtin->naming == SPL_NAMED_STATICALLY) {
        info->name = spl_name_of_stock(adding.c_function);
    } else if (builtin->own_name != NULL && builtin->naming != SPL_NAMED_BY_CALLER) {
        info->name = builtin->own_name;
    } else {
        info->name = ci != NULL ? name_at_call(ci) : "<C function>";
    }
    info->name_size = strlen(info->name);
}

static void describe_lua_function(const Proto *proto, sp_function_info *info) {
    spl_identity identity = spl_identify(proto);
    /* A main function has no `end`, but its closing return is on the chunk's last line. */
    int last_line = proto->linedefined > 0 ? proto->lastlinedefined
                                           : luaG_getfuncline(proto, proto->sizecode - 1);
    *info = (sp_function_info){
        .name = identity.name,
        .name_size = identity.name_size,
        .chunk = identity.chunk,
        .chunk_size = strlen(identity.chunk),
        .first_line = (uint32_t)proto->linedefined,
        .last_line = last_line > 0 ? (uint32_t)last_line : 0,
        .first_column = identity.column,
        .source_hash = identity.source_hash,
    };
}

/* A frame's `function` is its Proto, or null for a C function. */
static void describe(const void *function, sp_function_info *info) {
    if (function != NULL) {
        describe_lua_function(function, info);
        info->tier = adding.tier;
    } else {
        describe_c_function(info);
    }
}

/* It depends on the description alone, so a chunk that is loaded again adds nothing to a trace. */
static uint64_t id_of(Proto *proto) {
    uint64_t *cache = spl_function_id_cache(proto);
    if (cache != NULL && *cache != 0) {
        return *cache;
    }
    sp_function_info info;
    describe_lua_function(proto, &info);
    const uint32_t place[] = {info.first_line, info.last_line, info.first_column};
    uint64_t id = sp_frame_id(0, info.name, info.name_size);
    id = sp_frame_id(id, info.chunk, info.chunk_size);
    id = sp_frame_id(id, place, sizeof place);
    id = sp_frame_id(id, &info.source_hash, sizeof info.source_hash);
    if (cache != NULL) {
        *cache = id;
    }
    return id;
}

static void add_c_frame(sp_walk *walk, lua_CFunction function, const CallInfo *ci) {
    spl_naming naming = spl_find_builtin(function)->naming;
    if (naming == SPL_NO_FRAME) {
        return;
    }
    adding.ci = ci;
    adding.c_function = function;
    sp_frame frame = {.id = (uintptr_t)function};
    if (naming != SPL_NAMED_STATICALLY) {
        sp_function_info info = {0};
        describe_c_function(&info);
        frame.id = sp_frame_id(0, info.name, info.name_size);
    }
    sp_walk_add(walk, &frame);
}

static void add_lua_frame(sp_walk *walk, const Proto *proto, const void *position, sp_tier tier) {
    adding.tier = tier;
    sp_walk_add(walk, &(sp_frame){id_of((Proto *)proto) + tier, proto, position});
}

static void add_running_frame(sp_walk *walk, const CallInfo *ci, const void *position) {
    const Proto *proto = ci_func(ci)->p;
    if (ci->callstatus & SPL_CIST_COMPILED) {
        add_lua_frame(walk, proto, position, SP_TIER_COMPILED);
    } else {
        ptrdiff_t struck =
            spi_struck_offset(walk, proto->code, proto->sizecode * sizeof(Instruction));
        position = struck >= 0 ? proto->code + struck / sizeof(Instruction) + 1 : position;
        add_lua_frame(walk, proto, position, SP_TIER_INTERPRETER);
    }
}

/* The collector may have run since the site did. Returns the outermost inlinee that it took. */
static const spl_node *collected_inlinee(const spl_site *site) {
    const spl_node *collected = NULL;
    for (const spl_node *node = site->node; node != NULL; node = node->parent) {
        collected = spl_code_is_garbage(node->code) ? node : collected;
    }
    return collected;
}

/* Adds the frames that have no CallInfo, and returns where the compiled function itself is. */
static const Instruction *add_inlined_frames(sp_walk *walk, const spl_site *site) {
    const spl_node *node = site->node;
    const Instruction *position = site->position;
    const spl_node *collected = collected_inlinee(site);
    if (collected != NULL) {
        node = collected->parent;
        position = collected->call;
    } else if (site->kind == SITE_INTRINSIC) {
        add_c_frame(walk, spl_intrinsic_functions[site->intrinsic], NULL);
    }
    for (; node != NULL; node = node->parent) {
        add_lua_frame(walk, node->proto, position, SP_TIER_COMPILED);
        position = node->call;
    }
    return position;
}

/* Where a walk that has reached `ci` goes on. One frame too many makes the stack [truncated]. */
static const CallInfo *skip_to_outer_end(const CallInfo *ci, const CallInfo *base) {
    const CallInfo *outer = base;
    for (size_t count = 0; outer != ci && count <= SPI_FRAMES_PER_END;) {
        outer = outer->next;
        count += spl_is_lua_frame(outer);
    }
    return outer;
}

static void walk_segment(sp_walk *walk, const sp_stack_segment *segment) {
    const lua_State *L = segment->thread;
    const void *position = segment->position;
    adding.thread = L;
    if (spl_position_as_site(position) != NULL && segment->top != segment->base) {
        position = add_inlined_frames(walk, spl_position_as_site(position));
    }
    size_t lua_frames = 0;
    for (const CallInfo *ci = segment->top != NULL ? segment->top : L->ci;
         ci != segment->base && ci != &L->base_ci; ci = ci->previous) {
        if (lua_frames == SPI_FRAMES_PER_END && !spi_walk_has_callspec(walk)) {
            ci = skip_to_outer_end(ci, segment->base);
        }
        const TValue *slot = s2v(ci->func.p);
        if (spl_is_lua_frame(ci)) {
            add_running_frame(walk, ci, position != NULL ? position : ci->u.l.savedpc);
            lua_frames++;
        } else if (!isLua(ci) && spl_is_c_function(slot)) {
            add_c_frame(walk, spl_c_function_in(slot), ci);
        }
        position = NULL;
    }
}

static uint32_t line_of(const sp_frame *frame) {
    const Proto *proto = frame->function;
    int instruction = pcRel((const Instruction *)frame->position, proto);
    int line = instruction < proto->sizecode ? luaG_getfuncline(proto, instruction) : 0;
    return line > 0 ? (uint32_t)line : 0;
}

static size_t heap_size(const void *instance) {
    const global_State *global = instance;
    return gettotalbytes(global);
}

const sp_runtime spl_runtime = {
    .name = "lua",
    .walk = walk_segment,
    .describe = describe,
    .line = line_of,
    .heap_size = heap_size,
    .has_compiler = true,
    .heap_walker = &spl_heap_walker,
};

/* Kept out of line, so that other calls need no room on the C stack for a record. */
SPL_OUT_OF_LINE void spl_call_under_record(spl_call call, lua_State *L, StkId function,
                                           int results) {
    sp_lmf record;
    sp_lmf_push_guest(&record, &spl_runtime, L, L->ci, NULL);
    call(L, function, results);
    sp_lmf_pop(&record);
}

void spl_drop_records_of(const lua_State *L) {
    sp_lmf *below = sp_lmf_newest();
    for (const sp_lmf *record = sp_lmf_newest(); record != NULL; record = record->previous) {
        const lua_State *thread = record->thread;
        if (record->runtime == &spl_runtime && G(thread) == G(L)) {
            below = record->previous;
        }
    }
    sp_lmf_unwind(below);
}

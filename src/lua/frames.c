#include "lprefix.h"

#include <stdio.h>
#include <string.h>

#include "ldebug.h"
#include "lstate.h"

/* A frame's `function` is the stack slot that holds it. */
static lua_CFunction c_function_in(const TValue *slot) {
    return ttislcf(slot) ? fvalue(slot) : clCvalue(slot)->f;
}

static void describe_c_function(const TValue *slot, sp_function_info *info) {
    static char joined[64];
    const spl_builtin *builtin = spl_find_builtin(c_function_in(slot));

    info->name = "<C function>";
    if (builtin != NULL && builtin->naming == SPL_NAMED_AT_REGISTRATION) {
        (void)snprintf(joined, sizeof joined, "%s%s", builtin->prefix, builtin->name);
        info->name = joined;
    } else if (builtin != NULL && ttisCclosure(slot)) {
        const TValue *name = &clCvalue(slot)->upvalue[clCvalue(slot)->nupvalues - 1];
        if (ttisstring(name)) { /* debug.setupvalue can put anything there */
            info->name = getstr(tsvalue(name));
            info->name_size = tsslen(tsvalue(name));
            return;
        }
    }
    info->name_size = strlen(info->name);
}

static void describe(const void *function, sp_function_info *info) {
    const TValue *slot = function;
    if (ttisLclosure(slot)) {
        spl_function_describe(clLvalue(slot)->p, info);
    } else {
        describe_c_function(slot, info);
    }
}

static void add_c_frame(sp_walk *walk, const TValue *slot) {
    const spl_builtin *builtin = spl_find_builtin(c_function_in(slot));
    sp_frame frame = {.function = slot};
    if (builtin == NULL || builtin->naming == SPL_NAMED_BY_UPVALUE) {
        sp_function_info info = {0};
        describe_c_function(slot, &info);
        frame.id = sp_frame_id(0, info.name, info.name_size);
    } else if (builtin->naming == SPL_NAMED_AT_REGISTRATION) {
        frame.id = (uintptr_t)builtin;
    } else {
        return;
    }
    sp_walk_add(walk, &frame);
}

static void walk_segment(sp_walk *walk, const sp_stack_segment *segment) {
    const lua_State *L = segment->thread;
    const void *position = segment->position;
    for (const CallInfo *ci = segment->top != NULL ? segment->top : L->ci;
         ci != segment->base && ci != &L->base_ci; ci = ci->previous) {
        const TValue *slot = s2v(ci->func.p);
        if (isLua(ci) && ttisLclosure(slot)) {
            sp_frame frame = {
                .id = spl_function_id(clLvalue(slot)->p),
                .function = slot,
                .position = position != NULL ? position : ci->u.l.savedpc,
            };
            sp_walk_add(walk, &frame);
        } else if (ttislcf(slot) || ttisCclosure(slot)) {
            add_c_frame(walk, slot);
        }
        position = NULL;
    }
}

static uint32_t line_of(const sp_frame *frame) {
    const Proto *proto = clLvalue((const TValue *)frame->function)->p;
    int instruction = pcRel((const Instruction *)frame->position, proto);
    int line = instruction < proto->sizecode ? luaG_getfuncline(proto, instruction) : 0;
    return line > 0 ? (uint32_t)line : 0;
}

const sp_runtime spl_runtime = {
    .name = "lua", .walk = walk_segment, .describe = describe, .line = line_of};

/* Kept out of line, so that other calls need no room on the C stack for a record. */
SPL_OUT_OF_LINE void spl_call_under_record(spl_call call, lua_State *L, StkId function,
                                           int results) {
    sp_lmf record;
    sp_lmf_push_guest(&record, &spl_runtime, L, L->ci, NULL);
    call(L, function, results);
    sp_lmf_pop(&record);
}

void spl_drop_records_of(const lua_State *L) {
    sp_lmf *below = sp_lmf_head;
    for (const sp_lmf *record = sp_lmf_head; record != NULL; record = record->previous) {
        const lua_State *thread = record->thread;
        if (record->runtime == &spl_runtime && G(thread) == G(L)) {
            below = record->previous;
        }
    }
    sp_lmf_unwind(below);
}

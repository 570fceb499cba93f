/* Helpers for what a frame owns: closures, varargs and loops. */
#include "lprefix.h"

#include "helpers.h"

#include "jit/base/decode.h"
#include "ldebug.h"
#include "lfunc.h"
#include "lgc.h"
#include "ltm.h"

int spl_helper_closure(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    LClosure *outer = spl_closure_of(&frame);
    Proto *proto = outer->p->p[GETARG_Bx(frame.instruction)];
    spl_vm_push_closure(L, proto, outer->upvals, frame.base, frame.a);
    L->top.p = frame.a + 1;
    luaC_checkGC(L);
    return frame.ci->u.l.trap;
}

int spl_helper_close(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    if (L->tbclist.p < frame.a) {
        luaF_closeupval(L, frame.a);
        return false;
    }
    luaF_close(L, frame.a, LUA_OK, true);
    return frame.ci->u.l.trap;
}

/* Also for a generic `for`, whose fourth value is closed. It runs no Lua and moves no stack. */
int spl_helper_mark_to_close(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    luaF_newtbcupval(L, GET_OPCODE(frame.instruction) == OP_TBC ? frame.a
                                                                : frame.a + ITERATOR_CLOSING);
    return false;
}

int spl_helper_keep_varargs(lua_State *L, spl_frame frame) {
    const Proto *proto = spl_closure_of(&frame)->p;
    SPL_INLINING luaT_adjustvarargs(L, GETARG_A(frame.instruction), frame.ci, proto);
    return frame.ci->u.l.trap;
}

int spl_helper_varargs(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    SPL_INLINING luaT_getvarargs(L, frame.ci, frame.a, GETARG_C(frame.instruction) - 1);
    return frame.ci->u.l.trap;
}

int spl_helper_for_prepare(lua_State *L, spl_frame frame) {
    spl_reset_top(L, &frame);
    return spl_vm_prepare_for(L, frame.a);
}

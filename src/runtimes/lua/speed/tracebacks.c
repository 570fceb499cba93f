/*
 * For each line of a traceback, and each bad argument, Lua searches every loaded module for the
 * function's name. This looks in the same order, but at the tables' nodes and not through the API.
 */
#include "lprefix.h"

#include "lapi.h"
#include "lstate.h"
#include "ltable.h"
#include "lvm.h"

static bool is_named(const Node *node) {
    return !isempty(gval(node)) && novariant(keytt(node)) == LUA_TSTRING;
}

static bool holds(const Node *node, const TValue *function) {
    return rawtt(gval(node)) == rawtt(function) && luaV_rawequalobj(gval(node), function);
}

static const Node *field_that_holds(const Table *module, const TValue *function) {
    SPL_SPEND_ON(sizenode(module), SPL_COST_BYTE);
    for (int index = 0; index < sizenode(module); index++) {
        const Node *field = gnode(module, index);
        if (holds(field, function) && is_named(field)) {
            return field;
        }
    }
    return NULL;
}

static void push_key(lua_State *L, const Node *node) {
    getnodekey(L, s2v(L->top.p), node);
    api_incr_top(L);
}

bool spl_push_loaded_name(lua_State *L, int function_index) {
    if (!lua_istable(L, -1)) {
        return false;
    }
    const TValue *function = s2v(L->ci->func.p + function_index);
    const Table *loaded = hvalue(s2v(L->top.p - 1));
    for (int index = 0; index < sizenode(loaded); index++) {
        const Node *module = gnode(loaded, index);
        if (!is_named(module)) {
            continue;
        }
        if (holds(module, function)) {
            push_key(L, module);
            return true;
        }
        const TValue *value = gval(module);
        const Node *field = ttistable(value) ? field_that_holds(hvalue(value), function) : NULL;
        if (field != NULL) {
            push_key(L, module);
            push_key(L, field);
            lua_pushliteral(L, ".");
            lua_insert(L, -2);
            lua_concat(L, 3);
            return true;
        }
    }
    return false;
}

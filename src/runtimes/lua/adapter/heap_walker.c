/* What each of Lua's objects refers to, as lgc.c has it, but with names. */
#include "lprefix.h"

#include <stdio.h>
#include <string.h>

#include "ldebug.h"
#include "lfunc.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "ltm.h"

enum {
    NODE_STATE,
    NODE_OBJECT
};

static sp_heap_text text_of(const char *text) {
    return (sp_heap_text){text, text != NULL ? strlen(text) : 0, SP_UTF8};
}

static sp_heap_text text_of_string(const TString *string) {
    return (sp_heap_text){getstr(string), tsslen(string), SP_UTF8};
}

static sp_heap_edge internal(const char *name) {
    return (sp_heap_edge){SP_EDGE_INTERNAL, .name = text_of(name)};
}

static void add_object(sp_heap_walk *walk, sp_heap_edge edge, const void *object) {
    if (object != NULL) {
        sp_heap_add_edge(walk, &edge, (sp_heap_node){object, NODE_OBJECT});
    }
}

static void add_value(sp_heap_walk *walk, sp_heap_edge edge, const TValue *value) {
    if (iscollectable(value)) {
        add_object(walk, edge, gcvalue(value));
    }
}

/* ---- Tables ---- */

/* No table lets go of a string. */
static bool can_be_cleared(const TValue *value) {
    return iscollectable(value) && !ttisstring(value);
}

static sp_heap_edge weakened(sp_heap_edge edge, bool is_weak) {
    edge.type = is_weak ? SP_EDGE_WEAK : edge.type;
    return edge;
}

/* The registry's numbers are those of luaL_ref. */
static sp_heap_edge edge_of_index(const global_State *global, const Table *table, uint32_t index) {
    bool is_handle = table == hvalue(&global->l_registry) && index > LUA_RIDX_LAST;
    return (sp_heap_edge){is_handle ? SP_EDGE_HANDLE : SP_EDGE_PROPERTY, .index = index};
}

static sp_heap_edge edge_of_key(const global_State *global, const Table *table, const TValue *key) {
    if (ttisstring(key)) {
        return (sp_heap_edge){SP_EDGE_PROPERTY, .name = text_of_string(tsvalue(key))};
    }
    if (ttisinteger(key) && l_castS2U(ivalue(key)) <= UINT32_MAX) {
        return edge_of_index(global, table, (uint32_t)ivalue(key));
    }
    return internal("value");
}

static bool has_mode(const global_State *global, const Table *table, char letter) {
    if (table->metatable == NULL) {
        return false;
    }
    const TValue *mode = luaH_getshortstr(table->metatable, global->tmname[TM_MODE]);
    return ttisshrstring(mode) && strchr(getstr(tsvalue(mode)), letter) != NULL;
}

static void visit_table(sp_heap_walk *walk, const global_State *global, const Table *table) {
    bool has_weak_keys = has_mode(global, table, 'k');
    bool has_weak_values = has_mode(global, table, 'v');
    add_object(walk, internal("metatable"), table->metatable);

    for (unsigned index = 0, size = luaH_realasize(table); index < size; index++) {
        const TValue *value = &table->array[index];
        sp_heap_edge edge = edge_of_index(global, table, index + 1);
        add_value(walk, weakened(edge, has_weak_values && can_be_cleared(value)), value);
    }
    for (int index = 0; index < allocsizenode(table); index++) {
        const Node *node = gnode(table, index);
        const TValue *value = gval(node);
        if (isempty(value)) {
            continue;
        }
        const TValue key = {.value_ = keyval(node), .tt_ = keytt(node)};
        bool is_key_weak = has_weak_keys && can_be_cleared(&key);
        bool is_value_weak = has_weak_values && can_be_cleared(value);
        add_value(walk, weakened(internal("key"), is_key_weak), &key);
        add_value(walk, weakened(edge_of_key(global, table, &key), is_key_weak || is_value_weak),
                  value);
        if (is_key_weak && !is_value_weak && iscollectable(value)) {
            sp_heap_add_weak_entry(walk, table, gcvalue(&key),
                                   (sp_heap_node){gcvalue(value), NODE_OBJECT});
        }
    }
}

/* ---- Functions, threads and userdata ---- */

static void visit_lua_function(sp_heap_walk *walk, const LClosure *closure) {
    add_object(walk, internal("code"), closure->p);
    for (int index = 0; index < closure->nupvalues; index++) {
        const UpVal *upvalue = closure->upvals[index];
        if (upvalue == NULL) {
            continue;
        }
        const TString *name = closure->p->upvalues[index].name;
        sp_heap_edge edge = {SP_EDGE_VARIABLE, name != NULL ? text_of_string(name) : text_of(NULL),
                             (uint32_t)index + 1};
        /* Straight to the value, which spares a path of retainers one step. */
        add_value(walk, edge, upvalue->v.p);
        add_object(walk, internal("upvalue"), upvalue);
    }
}

static void visit_c_function(sp_heap_walk *walk, const CClosure *closure) {
    for (int index = 0; index < closure->nupvalues; index++) {
        sp_heap_edge edge = {SP_EDGE_VARIABLE, .index = (uint32_t)index + 1};
        add_value(walk, edge, &closure->upvalue[index]);
    }
}

static void visit_proto(sp_heap_walk *walk, const Proto *proto) {
    add_object(walk, internal("source"), proto->source);
    for (int index = 0; index < proto->sizek; index++) {
        add_value(walk, internal("constant"), &proto->k[index]);
    }
    for (int index = 0; index < proto->sizep; index++) {
        add_object(walk, internal("code"), proto->p[index]);
    }
    for (int index = 0; index < proto->sizeupvalues; index++) {
        add_object(walk, internal("name"), proto->upvalues[index].name);
    }
    for (int index = 0; index < proto->sizelocvars; index++) {
        add_object(walk, internal("name"), proto->locvars[index].varname);
    }
}

static sp_heap_edge edge_of_slot(const CallInfo *ci, StkId slot) {
    if (slot == ci->func.p) {
        return internal("function");
    }
    const char *name = NULL;
    if (spl_is_lua_frame(ci)) {
        const Proto *proto = clLvalue(s2v(ci->func.p))->p;
        name = luaF_getlocalname(proto, (int)(slot - ci->func.p), pcRel(ci->u.l.savedpc, proto));
    }
    return name != NULL ? (sp_heap_edge){SP_EDGE_VARIABLE, .name = text_of(name)}
                        : internal("stack");
}

static void visit_thread(sp_heap_walk *walk, const lua_State *thread) {
    StkId end = thread->top.p;
    for (const CallInfo *ci = thread->stack.p != NULL ? thread->ci : NULL; ci != NULL;
         ci = ci->previous) {
        for (StkId slot = ci->func.p; slot < end; slot++) {
            if (iscollectable(s2v(slot))) {
                add_value(walk, edge_of_slot(ci, slot), s2v(slot));
            }
        }
        end = ci->func.p;
    }
    for (const UpVal *open = thread->openupval; open != NULL; open = open->u.open.next) {
        add_object(walk, internal("upvalue"), open);
    }
}

static void visit_userdata(sp_heap_walk *walk, const Udata *userdata) {
    add_object(walk, internal("metatable"), userdata->metatable);
    for (int index = 0; index < userdata->nuvalue; index++) {
        add_value(walk, internal("user value"), &userdata->uv[index].uv);
    }
}

static void visit_state(sp_heap_walk *walk, const global_State *global) {
    sp_heap_add_block(walk, global, sizeof *global + global->strt.size * sizeof(TString *));
    add_value(walk, (sp_heap_edge){SP_EDGE_PROPERTY, .name = text_of("_G")},
              luaH_getint(hvalue(&global->l_registry), LUA_RIDX_GLOBALS));
    add_value(walk, internal("registry"), &global->l_registry);
    add_object(walk, internal("main thread"), global->mainthread);
    for (int type = 0; type < LUA_NUMTYPES; type++) {
        add_object(walk, internal("metatable"), global->mt[type]);
    }
}

static void visit(sp_heap_walk *walk, const void *instance, sp_heap_node node) {
    if (node.kind == NODE_STATE) {
        visit_state(walk, instance);
        return;
    }
    const GCObject *object = node.address;
    sp_heap_add_block(walk, object, spl_object_size(object));
    switch (object->tt) {
    case LUA_VTABLE:
        visit_table(walk, instance, gco2t(object));
        break;
    case LUA_VLCL:
        visit_lua_function(walk, gco2lcl(object));
        break;
    case LUA_VCCL:
        visit_c_function(walk, gco2ccl(object));
        break;
    case LUA_VPROTO:
        visit_proto(walk, gco2p(object));
        break;
    case LUA_VTHREAD:
        visit_thread(walk, gco2th(object));
        break;
    case LUA_VUSERDATA:
        visit_userdata(walk, gco2u(object));
        break;
    default:
        break;
    }
}

/* ---- Names ---- */

static sp_heap_text class_name_of(const Table *metatable, const char *otherwise) {
    const char *name = metatable != NULL ? spl_class_name_of(metatable) : NULL;
    return text_of(name != NULL ? name : otherwise);
}

static sp_heap_text name_of_function(const Proto *proto) {
    static char name[1024];
    spl_identity identity = spl_identify(proto);
    (void)snprintf(name, sizeof name, "%.256s (%s:%d)", identity.name, identity.chunk,
                   proto->linedefined);
    return text_of(name);
}

static sp_node_info info_of(const GCObject *object) {
    switch (object->tt) {
    case LUA_VTABLE:
        return (sp_node_info){SP_NODE_OBJECT, class_name_of(gco2t(object)->metatable, "table")};
    case LUA_VUSERDATA:
        return (sp_node_info){SP_NODE_OBJECT, class_name_of(gco2u(object)->metatable, "userdata")};
    case LUA_VTHREAD:
        return (sp_node_info){SP_NODE_OBJECT, text_of("thread")};
    case LUA_VLCL:
        return (sp_node_info){SP_NODE_FUNCTION, gco2lcl(object)->p != NULL
                                                    ? name_of_function(gco2lcl(object)->p)
                                                    : text_of("<main>")};
    case LUA_VCCL:
        return (sp_node_info){SP_NODE_FUNCTION, text_of("<C function>")};
    case LUA_VPROTO:
        return (sp_node_info){SP_NODE_CODE, name_of_function(gco2p(object))};
    case LUA_VUPVAL:
        return (sp_node_info){SP_NODE_INTERNAL, text_of("upvalue")};
    default:
        return (sp_node_info){SP_NODE_STRING, text_of_string(gco2ts(object))};
    }
}

static void describe(const void *instance, sp_heap_node node, sp_node_info *info) {
    (void)instance;
    *info = node.kind == NODE_STATE ? (sp_node_info){SP_NODE_OBJECT, text_of("Lua state")}
                                    : info_of(node.address);
}

static uintptr_t place(const void *thread) {
    const CallInfo *ci = ((const lua_State *)thread)->ci;
    while (ci != NULL && !isLua(ci)) {
        ci = ci->previous;
    }
    return ci != NULL ? (uintptr_t)ci->u.l.savedpc : 0;
}

const sp_heap_walker spl_heap_walker = {.visit = visit, .describe = describe, .place = place};

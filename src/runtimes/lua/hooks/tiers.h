/* How the interpreter and the jiterpreter hand frames to each other. Both builds have this. */
#ifndef SPL_HOOKS_TIERS_H
#define SPL_HOOKS_TIERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct CallInfo;
struct LClosure;
struct lua_State;
struct luaL_Reg;
struct Proto;
struct UpVal;
union StackValue;

/* What a tier says when it stops. The last two are about the current frame, at its saved place. */
typedef enum spl_outcome {
    SPL_RETURNED, /* the frame that generated code was given has returned */
    SPL_FINISHED, /* in the interpreter, a frame marked CIST_FRESH has returned */
    SPL_INTERPRET,
    SPL_RUN_COMPILED
} spl_outcome;

typedef spl_outcome (*spl_compiled_code)(struct lua_State *L, struct CallInfo *ci);

spl_outcome spl_interpret(struct lua_State *L, struct CallInfo *ci);

/* ---- Hotness ---- */

typedef enum spl_hotness {
    SPL_HOT_BY_CALLS,
    SPL_HOT_BY_LOOP
} spl_hotness;

/* The heat of a new function. */
extern int32_t spl_first_heat;

/* For a function whose heat has fallen below zero. It may compile. */
spl_outcome spl_way_when_hot(struct lua_State *L, struct Proto *proto, spl_hotness hotness);
void spl_tiering_freed(struct Proto *proto);

#define SPL_PROTO_FIELDS           \
    int32_t heat;                  \
    spl_compiled_code compiled;    \
    struct spl_code *tiering;      \
    struct spl_function *function; \
    SPL_TRAINING_FIELDS            \
    bool is_looked_up; /* in the PGO profile */

#define SPL_PROTO_CREATED(proto)                                                        \
    ((proto)->heat = spl_first_heat, (proto)->compiled = NULL, (proto)->tiering = NULL, \
     (proto)->function = NULL, (proto)->is_looked_up = false, SPL_TRAINING_CREATED(proto))

#define SPL_PROTO_FREED(proto) (spl_tiering_freed(proto), spl_function_freed(proto))

/*
 * For a frame that has just been pushed, if its function is hot or the bell has struck. Returns
 * whether generated code has run it.
 */
bool spl_enter_slowly(struct lua_State *L, struct CallInfo *callee);

/*
 * The interpreter waits for such a call, since leaving it and coming back takes longer. A strike
 * takes the same way out, since a second one would cost the interpreter's loop its registers.
 */
#define SPL_BREAK_IF_RUN_COMPILED(callee)                                      \
    if (l_unlikely(--ci_func(callee)->p->heat < 0 || SPL_HAS_BELL_STRUCK()) && \
        spl_enter_slowly(L, callee)) {                                         \
        SPL_LEAVE_IF_UNWINDING();                                              \
        updatetrap(ci);                                                        \
        vmbreak;                                                               \
    }

/* As luaD_poscall. That takes long enough to show, so a strike meanwhile goes to the callee. */
void spl_move_results(struct lua_State *L, struct CallInfo *callee, struct LClosure *function,
                      int count);

#define SPL_COUNT_TAIL_CALL()                                                        \
    do {                                                                             \
        Proto *spl_callee = ci_func(ci)->p;                                          \
        if (l_unlikely(--spl_callee->heat < 0) &&                                    \
            spl_way_when_hot(L, spl_callee, SPL_HOT_BY_CALLS) == SPL_RUN_COMPILED) { \
            return SPL_RUN_COMPILED;                                                 \
        }                                                                            \
    } while (0)

#define SPL_COUNT_LOOP(head)                                                   \
    do {                                                                       \
        if (l_unlikely(--cl->p->heat < 0) &&                                   \
            spl_way_when_hot(L, cl->p, SPL_HOT_BY_LOOP) == SPL_RUN_COMPILED) { \
            ci->u.l.savedpc = (head);                                          \
            return SPL_RUN_COMPILED;                                           \
        }                                                                      \
    } while (0)

/* ---- Feedback and guards ---- */

/* Where Lua stops for a debug hook, and has none. Returns whether to stop again. */
int spl_observe(struct lua_State *L, const uint32_t *pc);

/* Generated code may have the local in a register of its own. */
#define SPL_LOCAL_SET(L) settraps((L)->ci)

/* ---- Builtins, of which generated code runs some itself ---- */

void spl_announce_builtin(const char *prefix, const char *name,
                          int (*function)(struct lua_State *));
void spl_announce_library(const char *prefix, const struct luaL_Reg *functions);

/* Strings that are made once and kept. Before these come the names of Lua's types. */
typedef enum spl_kept_name {
    SPL_NAME_EMPTY = 9,
    SPL_NAME_METATABLE,
    SPL_NAME_PAIRS,
    SPL_NAME_TOSTRING,
    SPL_NAME_COUNT
} spl_kept_name;

void spl_keep_names(struct lua_State *L);

#define SPL_LIBRARY(prefix, functions) spl_announce_library(prefix, functions)
#define SPL_BUILTIN(prefix, name, function) spl_announce_builtin(prefix, name, function)
#define SPL_NAME_FIELDS struct TString *spl_names[SPL_NAME_COUNT];

/* ---- How deep generated code has nested calls on the wasm stack ---- */

extern int spl_nesting;

/* ---- Private functions of Lua's, which generated code needs as well ---- */

int spl_vm_prepare_for(struct lua_State *L, union StackValue *first);
void spl_vm_push_closure(struct lua_State *L, struct Proto *proto, struct UpVal **enclosing,
                         union StackValue *base, union StackValue *to);

#define SPL_SHARE_WITH_JITERPRETER(prepare_for, push_closure)                           \
    int spl_vm_prepare_for(lua_State *L, StkId first) {                                 \
        return prepare_for(L, first);                                                   \
    }                                                                                   \
    void spl_vm_push_closure(lua_State *L, Proto *proto, UpVal **enclosing, StkId base, \
                             StkId to) {                                                \
        push_closure(L, proto, enclosing, base, to);                                    \
    }

#endif

/*
 * For engine.c alone: which of Lua's functions to inline, where the compiler would choose wrongly.
 *
 * A browser runs a function slowly until it has optimised it, and that takes longer than in
 * proportion to its size. So rare work stays out of line, above all out of the interpreter.
 */
#ifndef SPL_SPEED_INLINING_H
#define SPL_SPEED_INLINING_H

#include "lauxlib.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "lmem.h"
#include "ltable.h"
#include "lvm.h"

// NOLINTBEGIN(readability-redundant-declaration)

/* Each caller knows the size, and so the pool. */
SPL_INLINED void *luaM_malloc_(lua_State *L, size_t size, int tag);
SPL_INLINED void luaM_free_(lua_State *L, void *block, size_t osize);
SPL_INLINED GCObject *luaC_newobj(lua_State *L, int tt, size_t sz);
SPL_INLINED GCObject *luaC_newobjdt(lua_State *L, int tt, size_t sz, size_t offset);

SPL_INLINED Table *luaH_new(lua_State *L);
SPL_INLINED void luaH_free(lua_State *L, Table *t);
SPL_INLINED static void freehash(lua_State *L, Table *t);

SPL_INLINED const TValue *luaH_getint(Table *t, lua_Integer key);
SPL_INLINED static TValue *index2value(lua_State *L, int idx);

/* For keys that are objects. */
SPL_INLINED static Node *mainpositionTV(const Table *t, const TValue *key);
SPL_INLINED static int equalkey(const TValue *k1, const Node *n2, int deadok);
SPL_INLINED static const TValue *getgeneric(Table *t, const TValue *key, int deadok);

/* For calls from C, as of a metamethod. */
SPL_INLINED CallInfo *luaD_precall(lua_State *L, StkId func, int nResults);
SPL_INLINED void luaV_execute(lua_State *L, CallInfo *ci);
SPL_INLINED static void ccall(lua_State *L, StkId func, int nResults, l_uint32 inc);

#define SPL_APART __attribute__((noinline))

SPL_APART int luaD_pretailcall(lua_State *L, CallInfo *ci, StkId func, int narg1, int delta);
SPL_APART void luaD_call(lua_State *L, StkId func, int nResults);
SPL_APART void luaD_poscall(lua_State *L, CallInfo *ci, int nres);
SPL_APART StkId luaF_close(lua_State *L, StkId level, int status, int yy);
SPL_APART void luaF_newtbcupval(lua_State *L, StkId level);
SPL_APART void luaH_resizearray(lua_State *L, Table *t, unsigned int nasize);
SPL_APART void luaT_adjustvarargs(lua_State *L, int nfixparams, CallInfo *ci, const Proto *p);
SPL_APART void luaT_getvarargs(lua_State *L, CallInfo *ci, StkId where, int wanted);
SPL_APART void luaT_trybinTM(lua_State *L, const TValue *p1, const TValue *p2, StkId res,
                             TMS event);
SPL_APART int luaT_callorderiTM(lua_State *L, const TValue *p1, int v2, int flip, int isfloat,
                                TMS event);
SPL_APART void luaV_finishget(lua_State *L, const TValue *t, TValue *key, StkId val,
                              const TValue *slot);
SPL_APART lua_Number luaV_modf(lua_State *L, lua_Number m, lua_Number n);
SPL_APART void luaV_objlen(lua_State *L, StkId ra, const TValue *rb);
SPL_APART int luaV_tointeger(const TValue *obj, lua_Integer *p, F2Imod mode);
SPL_APART int luaV_tonumber_(const TValue *obj, lua_Number *n);
SPL_APART int luaV_flttointeger(lua_Number n, lua_Integer *p, F2Imod mode);

SPL_APART static int forprep(lua_State *L, StkId ra);
SPL_APART static int lessequalothers(lua_State *L, const TValue *l, const TValue *r);
SPL_APART static int lessthanothers(lua_State *L, const TValue *l, const TValue *r);
SPL_APART static void pushclosure(lua_State *L, Proto *p, UpVal **encup, StkId base, StkId ra);
SPL_APART static void rehash(lua_State *L, Table *t, const TValue *ek);
SPL_APART static int str_find_aux(lua_State *L, int find);
SPL_APART static void *tryagain(lua_State *L, void *block, size_t osize, size_t nsize);

/* Errors. */
SPL_APART int luaL_argerror(lua_State *L, int arg, const char *extramsg);
SPL_APART int luaL_typeerror(lua_State *L, int arg, const char *tname);
SPL_APART static void interror(lua_State *L, int arg);
SPL_APART static void tag_error(lua_State *L, int arg, int tag);

// NOLINTEND(readability-redundant-declaration)

#endif

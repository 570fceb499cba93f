/* What became of each function that got warm. */
#ifndef SPL_CODE_H
#define SPL_CODE_H

#include "feedback.h"
#include "lgc.h"
#include "sites.h"

typedef struct spl_code_module {
    uint32_t id;
    uint32_t live_functions;
} spl_code_module;

/*
 * Feedback and generated code know a callee by the address of this, so it outlives its function
 * while they refer to it. Then no other function can be taken for that one.
 */
typedef struct spl_code {
    struct spl_code **link; /* what points to it, in one of the two lists */
    struct spl_code *next;
    uint32_t references;
    uint32_t id;
    Proto *proto;            /* null once it is freed */
    const global_State *lua; /* one module may hold several Lua states */
    const char *given_up;    /* why it is not compiled, or null */

    spl_observation *observations; /* one for each instruction; null if it is not to be observed */
    struct spl_guide *guide;   /* from a PGO profile, until the observations take it in; or null */
    int32_t rounds_to_observe; /* calls and loop rounds */
    int32_t steps_to_observe;  /* instructions of the current round */

    spl_version *version; /* the newest, or null */
    int version_count;
} spl_code;

/* Newest first: those that wait for a batch, and those that were compiled or given up on. */
extern spl_code *spl_warm_codes;
extern spl_code *spl_settled_codes;

/* It starts out warm, and belongs to `proto`. Returns null when out of memory. */
spl_code *spl_code_create(lua_State *L, Proto *proto, bool is_observed);
void spl_code_settle(spl_code *code);
void spl_code_forget_function(spl_code *code);

/* Both accept null. */
spl_code *spl_code_retain(spl_code *code);
void spl_code_release(spl_code *code);

/* In tiering.c. Makes a callee warm, unless it could never be inlined: then it returns null. */
spl_code *spl_code_of_callee(lua_State *L, Proto *proto);

/* A function that waits to be swept may have lost its constants and its source already. */
static inline bool spl_code_is_garbage(const spl_code *code) {
    return code->proto == NULL || isdead(code->lua, code->proto);
}

/* The first has the code's own id. Returns null when out of memory. */
spl_version *spl_version_create(const spl_code *code, const char *trigger);
void spl_version_free(spl_version *version);

size_t spl_live_modules(void);
uint32_t spl_created_modules(void);

/* Returns null when out of memory. It is freed with its last function, or by spl_module_abandon. */
spl_code_module *spl_module_create(void);
void spl_module_abandon(spl_code_module *module);

#endif

/*
 * The hooks that feed a PGO profile; see src/runtimes/lua/jit/pgo. They would slow
 * every branch of the interpreter, so only a build of their own has them: the training build.
 */
#ifndef SPL_HOOKS_INSTRUMENTING_H
#define SPL_HOOKS_INSTRUMENTING_H

#include <stdbool.h>
#include <stdint.h>

struct CallInfo;
struct lua_State;
struct Proto;
struct spl_code;
struct spl_site;

enum {
    SPL_INSTRUMENT_COUNTS = 1,
    SPL_INSTRUMENT_BRANCHES = 2
};

/* The block that holds the instruction before `position` ends: by its jump or return, or onward. */
void spl_note_branch(struct Proto *proto, const uint32_t *position, bool has_jumped);

#ifdef SPL_TRAINING
#include "jit/pgo/branch_records.h"

#define SPL_TRAINING_FIELDS                \
    struct spl_instrumented *instrumented; \
    uint64_t record_base;                  \
    bool is_left_out;
#define SPL_TRAINING_CREATED(proto) \
    ((proto)->instrumented = NULL, (proto)->record_base = 0, (proto)->is_left_out = false)

extern int spl_instruments;
#define SPL_IS_INSTRUMENTING(ways) __builtin_expect((spl_instruments & (ways)) != 0, 0)
#define SPL_IF_INSTRUMENTING(ways, call) (SPL_IS_INSTRUMENTING(ways) ? (call) : (void)0)

/* A function has a `record_base` once it is known that a branch needs only its record. */
#define SPL_BRANCH_AT(proto, position, has_jumped)                                         \
    (__builtin_expect((proto)->record_base != 0, 1)                                        \
         ? spl_record_branch((proto)->record_base + spl_place_of(position) + (has_jumped)) \
         : spl_note_branch(proto, position, has_jumped))
#else
#define SPL_TRAINING_FIELDS
#define SPL_TRAINING_CREATED(proto) ((void)0)
#define SPL_IS_INSTRUMENTING(ways) false
#define SPL_IF_INSTRUMENTING(ways, call) ((void)0)
#define SPL_BRANCH_AT(proto, position, has_jumped) ((void)0)
#endif

#define SPL_INSTRUMENT_ANY (~0)
#define SPL_IS_COUNTING SPL_IS_INSTRUMENTING(SPL_INSTRUMENT_COUNTS)
#define SPL_BRANCH(has_jumped) SPL_BRANCH_AT(cl->p, pc, has_jumped)

/* While counting, the interpreter stops before every instruction, as it would for a debug hook. */
void spl_count_step(struct lua_State *L, const uint32_t *position);
#define SPL_STEP(L, position) \
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_COUNTS, spl_count_step(L, position))
#define SPL_TRAP_OF(ci) (SPL_IS_COUNTING ? ((ci)->u.l.trap = 1) : (ci)->u.l.trap)

/* The frames above `survivor` will never return. */
void spl_record_abandoned(const struct lua_State *L, const struct CallInfo *survivor);
#define SPL_FRAMES_ABANDONED(L, survivor) \
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_BRANCHES, spl_record_abandoned(L, survivor))

/* Nor will those of a coroutine that has failed, or that is closed or freed while it waits. */
void spl_note_resume_ended(struct lua_State *L, int status);
void spl_record_never_resumed(struct lua_State *L);
#define SPL_RESUME_ENDED(L, status) \
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_BRANCHES, spl_note_resume_ended(L, status))
#define SPL_NEVER_RESUMED(L) \
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_BRANCHES, spl_record_never_resumed(L))

/* Generated code leaves the instruction at `site` to the interpreter. */
void spl_count_exit(const struct spl_site *site);

/* Stores the observations that a function is being compiled or inlined from. */
void spl_keep_hints(const struct spl_code *code);

/* With a sample. `random` is from 0 to 2^32. */
void spl_write_burst(uint32_t random);

/* Counts can be repeated only if hashes, random numbers and pivots can. */
#define SPL_SEED(seed) (SPL_IS_COUNTING ? 1 : (seed))

#endif

/* Paths that part and meet again, and what is known along each. */
#ifndef SPL_EMIT_PATHS_H
#define SPL_EMIT_PATHS_H

#include "emitter.h"

/* ---- Merges ---- */

/* Opens a block, at whose end the paths meet. */
spl_merge *emit_open_merge(spl_emitter *emitter, int height);
void emit_goto(spl_emitter *emitter, spl_merge *merge);
void emit_goto_if(spl_emitter *emitter, spl_merge *merge);
void emit_close_merge(spl_emitter *emitter, spl_merge *merge);

/* Widens `merged` to hold for `arriving` too. Returns whether it changed. */
bool spl_join(spl_state *merged, const spl_state *arriving, int slot_count);

/* Saves what `target` does not know the type of, and guards what only `target` knows. */
void emit_conform(spl_emitter *emitter, const spl_state *target);

/* A path that is taken if the i32 on top is not 0, and that does not come back. */
void emit_when(spl_emitter *emitter, spl_state *before);
void emit_when_ends(spl_emitter *emitter, const spl_state *before);

/*
 * ---- Attempts ----
 *
 *     emit_try(emitter, &attempt);
 *     ... checks that may fail, then the work ...
 *     if (emit_else(emitter, &attempt)) { ... from the state before the attempt ... }
 *     emit_end_try(emitter, &attempt);
 */

void emit_try(spl_emitter *emitter, spl_attempt *attempt);
bool emit_else(spl_emitter *emitter, spl_attempt *attempt);
void emit_end_try(spl_emitter *emitter, spl_attempt *attempt);

/* For a branch that leaves the state alone. */
spl_landing spl_failure(spl_emitter *emitter);
void emit_fail(spl_emitter *emitter);

static inline void emit_fail_if(spl_emitter *emitter) {
    emit_br_if(emitter, spl_failure(emitter));
}

static inline void emit_fail_unless(spl_emitter *emitter) {
    emit_br_unless(emitter, spl_failure(emitter));
}

#endif

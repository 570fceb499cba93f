#include "lprefix.h"

#include "paths.h"

#include <stdlib.h>

#include "sites.h"
#include "values.h"

/* ---- Merges ---- */

/* The final pass repeats the last trial, so it meets each merge with that one's findings. */
static spl_merge *next_merge(spl_emitter *emitter) {
    spl_merge *last = emitter->last_merge;
    if (last->next == NULL) {
        last->next = calloc(1, sizeof *last);
    }
    if (last->next == NULL) {
        emitter->wasm->has_failed = true;
        return last;
    }
    emitter->last_merge = last->next;
    return last->next;
}

spl_merge *emit_open_merge(spl_emitter *emitter, int height) {
    spl_merge *merge = next_merge(emitter);
    merge->landing = emit_block(emitter);
    merge->height = height;
    if (emitter->pass != PASS_FINAL) {
        merge->state.is_reachable = false;
        merge->splits_run = false;
    }
    return merge;
}

bool spl_join(spl_state *merged, const spl_state *arriving, int slot_count) {
    if (!merged->is_reachable) {
        *merged = *arriving;
        return true;
    }
    bool has_changed = false;
    for (int slot = 0; slot < slot_count; slot++) {
        if (merged->types[slot] == TYPES_ANY) {
            continue;
        }
        if (merged->types[slot] != arriving->types[slot]) {
            merged->types[slot] = TYPES_ANY;
            merged->unsaved[slot] = UNSAVED_NOTHING;
            has_changed = true;
        } else if (merged->unsaved[slot] < arriving->unsaved[slot]) {
            merged->unsaved[slot] = arriving->unsaved[slot];
            has_changed = true;
        }
    }
    return has_changed;
}

void emit_conform(spl_emitter *emitter, const spl_state *target) {
    for (int slot = 0; slot < emitter->plan->slot_count; slot++) {
        if (target->types[slot] == emitter->state.types[slot]) {
            continue;
        }
        if (target->types[slot] == TYPES_ANY) {
            emit_save_slot(emitter, slot);
        } else {
            emit_expect(emitter, spl_register_operand(slot - emitter->at.unit->base),
                        target->types[slot]);
        }
    }
}

static void emit_arrival(spl_emitter *emitter, spl_merge *merge) {
    spl_forget(emitter, merge->height, SPL_ALL_ABOVE);
    /* Without memory the pass is cut short, and no longer repeats the last trial. */
    if (emitter->pass != PASS_FINAL || emitter->wasm->has_failed) {
        merge->splits_run |= merge->state.is_reachable && merge->state.run != emitter->state.run;
        spl_join(&merge->state, &emitter->state, emitter->plan->slot_count);
        return;
    }
    emit_conform(emitter, &merge->state);
    if (merge->splits_run) {
        emit_pay(emitter);
    }
    merge->state.run = emitter->state.run;
}

void emit_goto(spl_emitter *emitter, spl_merge *merge) {
    if (emitter->state.is_reachable) {
        emit_arrival(emitter, merge);
        emit_br(emitter, merge->landing);
        emitter->state.is_reachable = false;
    }
}

void emit_goto_if(spl_emitter *emitter, spl_merge *merge) {
    spl_state before;
    emit_when(emitter, &before);
    emit_goto(emitter, merge);
    emit_when_ends(emitter, &before);
}

void emit_close_merge(spl_emitter *emitter, spl_merge *merge) {
    if (emitter->state.is_reachable) {
        emit_arrival(emitter, merge);
    }
    emit_close(emitter);
    if (merge->state.is_reachable) {
        emitter->state = merge->state;
        emitter->state.run = merge->splits_run ? NULL : merge->state.run;
    }
}

void emit_when(spl_emitter *emitter, spl_state *before) {
    *before = emitter->state;
    emit_if(emitter);
}

void emit_when_ends(spl_emitter *emitter, const spl_state *before) {
    emit_close(emitter);
    emitter->state = *before;
}

/* ---- Attempts ---- */

void emit_try(spl_emitter *emitter, spl_attempt *attempt) {
    attempt->outer = emitter->attempt;
    attempt->done = emit_open_merge(emitter, SPL_ALL_ABOVE);
    attempt->failure = emit_block(emitter);
    attempt->can_fail = false;
    attempt->start = emitter->state;
    attempt->site = emitter->at.site;
    emitter->attempt = attempt;
}

bool emit_else(spl_emitter *emitter, spl_attempt *attempt) {
    emitter->attempt = attempt->outer;
    if (attempt->can_fail) {
        emit_goto(emitter, attempt->done);
        emitter->state = attempt->start;
        emitter->at.site = attempt->site;
    }
    emit_close(emitter);
    return attempt->can_fail;
}

void emit_end_try(spl_emitter *emitter, spl_attempt *attempt) {
    emit_close_merge(emitter, attempt->done);
    emitter->at.site = attempt->site;
}

spl_landing spl_failure(spl_emitter *emitter) {
    emitter->attempt->can_fail |= emitter->state.is_reachable;
    return emitter->attempt->failure;
}

void emit_fail(spl_emitter *emitter) {
    emit_br(emitter, spl_failure(emitter));
    emitter->state.is_reachable = false;
}

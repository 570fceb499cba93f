/*
 * The ways into a loop and around it. Types are guarded on the way in, so that a round keeps its
 * registers in locals. A frame that comes from the interpreter passes through the heads of any
 * outer loops, since wasm cannot jump into one.
 */
#include "lprefix.h"

#include "emit.h"

#define FAILURES_TO_FORGET_TYPES 2
#define FAILURES_TO_DROP_HINTS 3

static const spl_flow *flow_of(const spl_emitter *emitter) {
    return &emitter->plan->units[0]->flow;
}

static void forget_dead_at(spl_emitter *emitter, int pc) {
    spl_forget(emitter, emitter->at.unit->liveness.heights[pc], SPL_ALL_ABOVE);
}

static void start_from_lua_stack(spl_emitter *emitter) {
    emitter->state = (spl_state){.is_reachable = true};
    spl_forget(emitter, 0, SPL_ALL_ABOVE);
}

static void emit_entry_guards(spl_emitter *emitter, const spl_loop *loop) {
    spl_attempt attempt;
    emitter->at.site = spl_add_site(emitter, SITE_LOOP_ENTRY, 0);
    emit_try(emitter, &attempt);
    if (!loop->head.state.is_reachable) {
        emit_fail(emitter);
    } else {
        emit_conform(emitter, &loop->head.state);
    }
    emit_exit_on_failure(emitter, &attempt);
}

/* ---- From the interpreter ---- */

static int outermost_around(const spl_flow *flow, int loop) {
    while (flow->points[loop].loop != SPL_OUTSIDE) {
        loop = flow->points[loop].loop;
    }
    return loop;
}

static void emit_entry_to(spl_emitter *emitter, int head) {
    spl_state before;
    spl_move_cursor(emitter, head);
    emit_get(emitter, LOCAL_POINTER);
    emit_address(emitter, emitter->at.unit->proto->code + head);
    emit(emitter, WASM_I32_EQ);
    emit_when(emitter, &before);
    emit_entry_guards(emitter, emitter->loops[head]);

    int outermost = outermost_around(flow_of(emitter), head);
    if (outermost != head) {
        emit_i32(emitter, head);
        emit_set(emitter, LOCAL_ENTERED_LOOP);
    }
    emit_br(emitter, emitter->loops[outermost]->entry);
    emit_when_ends(emitter, &before);
}

void emit_entries(spl_emitter *emitter) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, u.l.savedpc));
    emit_tee(emitter, LOCAL_POINTER);
    emit_address(emitter, emitter->at.unit->proto->code);
    emit(emitter, WASM_I32_NE);
    emit_if(emitter);
    for (int pc = 1; pc < flow_of(emitter)->size; pc++) {
        if (emitter->loops[pc] != NULL) {
            emit_entry_to(emitter, pc);
        }
    }
    emit_br(emitter, emitter->to_interpreter);
    emit_close(emitter);
}

static void emit_passing_to(spl_emitter *emitter, int inner) {
    emit_get(emitter, LOCAL_ENTERED_LOOP);
    emit_with_i32(emitter, WASM_I32_LE_S, flow_of(emitter)->points[inner].loop_end);
    emit_if(emitter);
    emit_get(emitter, LOCAL_ENTERED_LOOP);
    emit_get(emitter, LOCAL_ENTERED_LOOP);
    emit_with_i32(emitter, WASM_I32_NE, inner);
    emit(emitter, WASM_I32_MUL); /* to 0 once it has arrived */
    emit_set(emitter, LOCAL_ENTERED_LOOP);
    emit_br(emitter, emitter->loops[inner]->entry);
    emit_close(emitter);
}

void emit_passing_inwards(spl_emitter *emitter) {
    const spl_flow *flow = flow_of(emitter);
    int head = emitter->at.pc;
    bool has_inner_loop = false;
    for (int pc = head + 1; pc <= flow->points[head].loop_end; pc++) {
        if (emitter->loops[pc] == NULL || flow->points[pc].loop != head) {
            continue;
        }
        if (!has_inner_loop) {
            emit_get(emitter, LOCAL_ENTERED_LOOP);
            emit_if(emitter);
            has_inner_loop = true;
        }
        emit_passing_to(emitter, pc);
    }
    if (has_inner_loop) {
        emit_close(emitter);
    }
}

/* ---- From above ---- */

/*
 * A frame that has waited in the loop, as a coroutine's does, may have types that the code above no
 * longer sees. Observing cannot mend that, so such a loop assumes less after each failure.
 */
static int entry_failures(const spl_emitter *emitter) {
    const spl_observation *observations = emitter->at.unit->observations;
    return observations != NULL ? observations[emitter->at.pc].entry_failures : 0;
}

/* The head gets the types that are known here, and for the rest those that a round leaves. */
static void join_into_head(spl_emitter *emitter, spl_loop *loop) {
    spl_state hoped = emitter->state;
    bool takes_hints = emitter->pass != PASS_HINTS && loop->hints.is_reachable &&
                       !emitter->at.unit->observations[emitter->at.pc].have_hints_failed &&
                       entry_failures(emitter) < FAILURES_TO_DROP_HINTS;
    for (int slot = 0; takes_hints && slot < emitter->plan->slot_count; slot++) {
        if (hoped.types[slot] == TYPES_ANY) {
            hoped.types[slot] = loop->hints.types[slot];
        }
    }
    emitter->needs_another_pass |= spl_join(&loop->head.state, &hoped, emitter->plan->slot_count);
}

void emit_loop_head(spl_emitter *emitter) {
    spl_loop *loop = emitter->loops[emitter->at.pc];
    const spl_observation *observations = emitter->at.unit->observations;
    if (emitter->state.is_reachable) {
        forget_dead_at(emitter, emitter->at.pc);
        emit_save_all(emitter); /* once, and not at every call in the loop */
        if (entry_failures(emitter) >= FAILURES_TO_FORGET_TYPES) {
            spl_forget(emitter, 0, SPL_ALL_ABOVE);
        }
        join_into_head(emitter, loop);
        emit_entry_guards(emitter, loop);
        emitter->at.site->is_from_above = true;
        emit_pay(emitter);
    } else if (!emitter->plan->omits_unseen || (observations[emitter->at.pc].seen & SEEN_RUNNING)) {
        /* The loop was running already when the function got warm. */
        start_from_lua_stack(emitter);
        join_into_head(emitter, loop);
    }
    emit_close(emitter);
    loop->head.landing = emit_open(emitter, WASM_LOOP, WASM_VOID);
    emitter->state = loop->head.state;
    emitter->state.run = NULL;
}

/* ---- From below ---- */

void emit_jump_back(spl_emitter *emitter, int head) {
    spl_loop *loop = emitter->loops[head];
    int slot_count = emitter->plan->slot_count;
    forget_dead_at(emitter, head);
    if (emitter->pass == PASS_HINTS) {
        spl_join(&loop->hints, &emitter->state, slot_count);
    }
    emitter->needs_another_pass |= spl_join(&loop->head.state, &emitter->state, slot_count);
    emit_conform(emitter, &loop->head.state);

    /* A running wasm function is never optimised, so a loop is left and entered again. */
    emit_pay_and_check(emitter, true);
    emit_get(emitter, LOCAL_FUEL);
    emit_with_i32(emitter, WASM_I32_GE_S, SPL_LEAST_FUEL_TO_REENTER);
    emit_if(emitter);
    emit_leave_at(emitter, head, SPL_RUN_COMPILED);
    emit_close(emitter);
    emit_close(emitter);
    emit_forget_runs(emitter);
    emit_br(emitter, loop->head.landing);
}

#include "lprefix.h"

#include "sites.h"

#include "paths.h"
#include "tolls.h"

spl_site *spl_add_site(spl_emitter *emitter, spl_site_kind kind, int cost) {
    const spl_site *previous = emitter->state.run;
    spl_site *site = &emitter->sites[emitter->site_count++];
    *site = (spl_site){
        .position = emitter->at.unit->proto->code + emitter->at.pc + 1,
        .instruction = emitter->at.instruction,
        .node = emitter->at.unit->node,
        .previous = previous,
        .run_cost = cost + (previous != NULL ? previous->run_cost : 0),
        .kind = kind,
    };
    emitter->state.run = site;
    emit_toll_if_due(emitter, site);
    /* A toll waits for the work before it, so native tools too must count it there. */
    site->wasm_offset = (uint32_t)emitter->wasm->size;
    return site;
}

/* ---- Fuel ---- */

void emit_load_fuel(spl_emitter *emitter) {
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_LOAD, (uintptr_t)&SPL_FUEL);
    emit_set(emitter, LOCAL_FUEL);
}

void emit_store_fuel(spl_emitter *emitter) {
    emit_i32(emitter, 0);
    emit_get(emitter, LOCAL_FUEL);
    emit_access(emitter, WASM_I32_STORE, (uintptr_t)&SPL_FUEL);
}

static void emit_debit(spl_emitter *emitter, int32_t cost) {
    emit_get(emitter, LOCAL_FUEL);
    emit_with_i32(emitter, WASM_I32_SUB, cost);
}

/* SPL_IS_OUT, of the fuel on the stack. */
static void emit_is_out(spl_emitter *emitter, bool ends_round) {
#ifdef SAMPLEPOINT_PERF
    if (ends_round) {
        emit_i32(emitter, 0); /* the frame stays, so this check may run ahead */
        emit_access(emitter, WASM_I32_LOAD, (uintptr_t)&spi_fuel_ceiling);
    } else {
        emit_ceiling_once_computed(emitter);
    }
    emit(emitter, WASM_I32_GE_U);
#else
    (void)ends_round;
    emit_with_i32(emitter, WASM_I32_LT_S, 0);
#endif
}

/* A toll that was missing from the trail would make a check count back too far. */
static bool belongs_in_trail(const spl_site *run) {
    while (run != NULL && run->run_cost == 0 && !run->has_toll) {
        run = run->previous;
    }
    return run != NULL;
}

/* With no branch and no call, either of which would cost a tight loop its registers. */
void emit_pay(spl_emitter *emitter) {
    const spl_site *run = emitter->state.run;
    if (belongs_in_trail(run)) {
        emit_i32(emitter, 0);
        emit_get(emitter, LOCAL_DUE);
        emit_access(emitter, WASM_I32_STORE, (uintptr_t)&run->earlier_run);
        emit_address(emitter, run);
        emit_set(emitter, LOCAL_DUE);
        emit_debit(emitter, run->run_cost);
        emit_set(emitter, LOCAL_FUEL);
    }
    emitter->state.run = NULL;
}

void emit_forget_runs(spl_emitter *emitter) {
    emit_i32(emitter, 0);
    emit_set(emitter, LOCAL_DUE);
}

void emit_pay_and_check(spl_emitter *emitter, bool ends_round) {
    const spl_site *run = emitter->state.run;
    if (run == NULL) {
        run = spl_add_site(emitter, SITE_REJOINED, SPL_COST_COMPILED_STEP);
    }
    emit_debit(emitter, run->run_cost);
    emit_tee(emitter, LOCAL_FUEL);
    emit_is_out(emitter, ends_round);
    emit_if(emitter);
    if (ends_round) {
        emit_save_all(emitter);
    }
    emit_get(emitter, LOCAL_STATE);
    emit_address(emitter, run);
    emit_get(emitter, LOCAL_FUEL);
    emit_get(emitter, LOCAL_DUE);
    emit_get(emitter, LOCAL_BASE);
    emit_call_import(emitter, IMPORT_tick);
    emit(emitter, WASM_DROP);
    emit_load_fuel(emitter);
    emitter->state.run = NULL;
}

/* ---- Upvalues ---- */

static bool is_captured(const spl_emitter *emitter, int slot) {
    return slot <= UINT8_MAX && emitter->plan->units[0]->liveness.is_captured[slot];
}

void emit_save_captured(spl_emitter *emitter) {
    for (int slot = 0; slot < emitter->plan->slot_count; slot++) {
        if (is_captured(emitter, slot)) {
            emit_save_slot(emitter, slot);
        }
    }
}

void spl_forget_captured(spl_emitter *emitter) {
    for (int slot = 0; slot < emitter->plan->slot_count; slot++) {
        if (is_captured(emitter, slot)) {
            spl_forget(emitter, slot, slot + 1);
        }
    }
}

/* ---- Ways out ---- */

/* Outside any unit there is no instruction, and the helpers there do not ask. */
static void emit_register_a(spl_emitter *emitter) {
    int slot = emitter->at.unit != NULL ? spl_slot_of(emitter, spl_above_a(emitter, 0)) : 0;
    emit_get(emitter, LOCAL_BASE);
    emit_with_i32(emitter, WASM_I32_ADD, (int32_t)spl_address_of_slot(slot).offset);
}

void emit_coming_back(spl_emitter *emitter) {
    emit_load_fuel(emitter);
    emit_forget_runs(emitter);

    int base = emitter->at.unit->base;
    spl_range written = spl_written_by(emitter->at.instruction);
    spl_forget(emitter, base + written.first, base + written.end);
    spl_forget_captured(emitter);
}

void emit_call_out_for_result(spl_emitter *emitter, spl_import helper) {
    emit_save_all(emitter);
    emit_get(emitter, LOCAL_STATE);
    emit_address(emitter, emitter->at.site);
    emit_get(emitter, LOCAL_FUEL);
    emit_get(emitter, LOCAL_DUE);
    emit_register_a(emitter);
    emit_call_import(emitter, helper);
    emit_coming_back(emitter);
    if (helper >= IMPORT_call) {
        emitter->state.run = NULL; /* it is one of those that pay */
    }
}

void emit_call_out(spl_emitter *emitter, spl_import helper) {
    emit_call_out_for_result(emitter, helper);
    emit_br_if(emitter, emitter->to_interpreter);
}

void emit_last_call_out(spl_emitter *emitter, spl_import helper) {
    emit_get(emitter, LOCAL_STATE);
    emit_get(emitter, LOCAL_SCRATCH);
    emit_get(emitter, LOCAL_FUEL);
    emit_get(emitter, LOCAL_DUE);
    emit_register_a(emitter);
    emit_call_import(emitter, helper);
    emit(emitter, WASM_RETURN);
}

void emit_exit(spl_emitter *emitter) {
    emit_save_all(emitter);
    emit_address(emitter, emitter->at.site);
    emit_br(emitter, emitter->to_exit);
    emitter->state.is_reachable = false;
}

void emit_leave_at(spl_emitter *emitter, int pc, spl_outcome outcome) {
    emit_save_all(emitter);
    emit_store_fuel(emitter);
    emit_get(emitter, LOCAL_FRAME);
    emit_address(emitter, emitter->at.unit->proto->code + pc);
    emit_access(emitter, WASM_I32_STORE, offsetof(CallInfo, u.l.savedpc));
    emit_i32(emitter, outcome);
    emit(emitter, WASM_RETURN);
    emitter->state.is_reachable = false;
}

void emit_exit_on_failure(spl_emitter *emitter, spl_attempt *attempt) {
    if (emit_else(emitter, attempt)) {
        emit_exit(emitter);
    }
    emit_end_try(emitter, attempt);
}

bool emit_else_call(spl_emitter *emitter, spl_attempt *attempt, bool may_exit) {
    if (!emit_else(emitter, attempt)) {
        return false;
    }
    if (may_exit) {
        emit_exit(emitter);
        return false;
    }
    emitter->at.site = spl_add_site(emitter, SITE_FALLBACK, SPL_COST_COMPILED_CALL);
    return true;
}

void emit_fallback(spl_emitter *emitter, spl_attempt *attempt, spl_import helper) {
    if (emitter->at.may_exit) {
        emit_exit_on_failure(emitter, attempt);
        return;
    }
    if (emit_else(emitter, attempt)) {
        emit_call_out(emitter, helper);
    }
    emit_end_try(emitter, attempt);
}

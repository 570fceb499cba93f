/* The passes over a function, and the code around its instructions. */
#include "lprefix.h"

#include "emit.h"

#include <stdlib.h>

/* On average: a call may rejoin three times, and a loop has three instructions for its many. */
#define MAX_SITES_PER_INSTRUCTION 8

void emit_load_base(spl_emitter *emitter) {
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, func));
    emit_with_i32(emitter, WASM_I32_ADD, sizeof(StackValue));
    emit_set(emitter, LOCAL_BASE);
}

/* Lua has made room for the function's own registers alone. */
void emit_check_room(spl_emitter *emitter) {
    if (emitter->plan->unit_count == 1) {
        return;
    }
    emit_get(emitter, LOCAL_BASE);
    emit_with_i32(emitter, WASM_I32_ADD, emitter->plan->slot_count * (int32_t)sizeof(StackValue));
    emit_load(emitter, WASM_I32_LOAD, LOCAL_STATE, offsetof(lua_State, stack_last));
    emit(emitter, WASM_I32_GE_U);
    emit_if(emitter);
    emit_last_call_out(emitter, IMPORT_make_room);
    emit_close(emitter);
}

static void emit_prologue(spl_emitter *emitter) {
    emit_load_base(emitter);
    emit_load(emitter, WASM_I32_LOAD, LOCAL_FRAME, offsetof(CallInfo, func));
    emit_access(emitter, WASM_I32_LOAD, 0);
    emit_set(emitter, LOCAL_CLOSURE);
    emit_load_fuel(emitter);
    emit_check_room(emitter);

    /* No hook is set and the base is fresh, so whatever the flag holds is stale. */
    emit_get(emitter, LOCAL_FRAME);
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_STORE, offsetof(CallInfo, u.l.trap));
}

static void emit_pass(spl_emitter *emitter, spl_pass pass) {
    emitter->pass = pass;
    emitter->needs_another_pass = false;
    emitter->wasm->size = 0;
    emitter->site_count = 0;
    emitter->toll_count = 0;
    emitter->last_merge = &emitter->first_merge;
    emitter->state = (spl_state){.is_reachable = true};
    spl_forget(emitter, 0, SPL_ALL_ABOVE);

    emit_prologue(emitter);
    emitter->to_interpreter = emit_block(emitter);
    emitter->to_exit = emit_open(emitter, WASM_BLOCK, WASM_I32);
    emit_unit(emitter, emitter->plan->units[0], NULL);
    emit(emitter, WASM_UNREACHABLE);
    emit_close(emitter);
    emit_set(emitter, LOCAL_SCRATCH);
    emit_last_call_out(emitter, IMPORT_miss);
    emit_close(emitter);
    emit_i32(emitter, SPL_INTERPRET);
    emit(emitter, WASM_END);
}

static void find_types(spl_emitter *emitter) {
    const spl_flow *flow = &emitter->plan->units[0]->flow;
    if (flow->has_loops && emitter->plan->may_speculate) {
        emit_pass(emitter, PASS_HINTS);
        for (int pc = 0; pc < flow->size; pc++) {
            if (emitter->loops[pc] != NULL) {
                emitter->loops[pc]->head.state.is_reachable = false;
            }
        }
    }
    do {
        emit_pass(emitter, PASS_TYPES);
    } while (emitter->needs_another_pass && !emitter->wasm->has_failed);
}

static bool allocate_tables(spl_emitter *emitter) {
    const spl_flow *flow = &emitter->plan->units[0]->flow;
    size_t most_sites = (size_t)emitter->plan->instruction_count * MAX_SITES_PER_INSTRUCTION;
    emitter->sites = malloc(most_sites * sizeof(spl_site));
    emitter->loops = calloc((size_t)flow->size, sizeof(spl_loop *));
    bool has_memory = emitter->sites != NULL && emitter->loops != NULL;
    for (int pc = 0; has_memory && pc < flow->size; pc++) {
        if (spl_flow_is_loop(flow, pc)) {
            emitter->loops[pc] = calloc(1, sizeof(spl_loop));
            has_memory = emitter->loops[pc] != NULL;
        }
    }
    return has_memory;
}

static void free_emitter(spl_emitter *emitter) {
    for (int pc = 0; emitter->loops != NULL && pc < emitter->plan->units[0]->flow.size; pc++) {
        free(emitter->loops[pc]);
    }
    while (emitter->first_merge.next != NULL) {
        spl_merge *merge = emitter->first_merge.next;
        emitter->first_merge.next = merge->next;
        free(merge);
    }
    free(emitter->loops);
    free(emitter->sites);
    free(emitter);
}

/* The code has its sites' addresses built in, so they get their lasting place first. */
static bool emit_final(spl_emitter *emitter, spl_version *version, spi_bytes *body) {
    version->sites = malloc(emitter->site_count * sizeof(spl_site));
    if (version->sites == NULL || emitter->wasm->has_failed) {
        return false;
    }
    spl_site *trial_sites = emitter->sites;
    emitter->sites = version->sites;
    emit_pass(emitter, PASS_FINAL);
    emitter->sites = trial_sites;

    spl_write_locals(emitter, body);
    version->site_count = emitter->site_count;
    for (size_t index = 0; index < version->site_count; index++) {
        version->sites[index].wasm_offset += body->size;
    }
    spi_bytes_append(body, emitter->wasm->data, emitter->wasm->size);
    return !emitter->wasm->has_failed;
}

void spl_emit_function(const global_State *lua, const spl_plan *plan, spl_version *version,
                       spi_bytes *body) {
    spi_bytes instructions = {0};
    spl_emitter *emitter = calloc(1, sizeof *emitter);
    bool is_emitted = false;
    if (emitter != NULL) {
        emitter->wasm = &instructions;
        emitter->plan = plan;
        emitter->lua = lua;
        emitter->own_index = version->function_index;
        emitter->version_id = version->id;
        if (allocate_tables(emitter)) {
            find_types(emitter);
            is_emitted = emit_final(emitter, version, body);
        }
        free_emitter(emitter);
    }
    body->has_failed |= !is_emitted;
    spi_bytes_free(&instructions);
}

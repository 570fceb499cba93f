/* Counters and branch records. An inlinee has the same counters as the function's own code. */
#include "lprefix.h"

#include "emit.h"

#include "jit/pgo/branch_records.h"
#include "jit/pgo/counters.h"

static const spl_instrumented *counted_function(const spl_emitter *emitter) {
    return spl_instruments & SPL_INSTRUMENT_COUNTS ? spl_instrument(emitter->at.unit->proto) : NULL;
}

static void emit_increment(spl_emitter *emitter, const uint64_t *counter) {
    emit_i32(emitter, 0);
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I64_LOAD, (uintptr_t)counter);
    emit_with_i64(emitter, WASM_I64_ADD, 1);
    emit_access(emitter, WASM_I64_STORE, (uintptr_t)counter);
}

static void emit_probe(spl_emitter *emitter, const spl_probe *probe) {
    spl_operand operand = spl_register_operand(probe->operand);
    spl_types known = spl_known_type(emitter, operand);
    if (known != TYPES_ANY && probe->role != PROBE_CALLEE) {
        emit_increment(emitter, &probe->counts[__builtin_ctz(known)]);
        return;
    }
    emit_get(emitter, LOCAL_STATE);
    emit_address(emitter, probe);
    emit_address_of(emitter, operand, 0);
    emit_call_import(emitter, IMPORT_count_value);
}

static void emit_branch_record(spl_emitter *emitter, bool has_jumped) {
    int site = spl_site_base(emitter->at.unit->node) + emitter->at.pc;
    emit_i32(emitter, 0);
    emit_access(emitter, WASM_I32_LOAD, (uintptr_t)&spl_branches.taken);
    emit_tee(emitter, LOCAL_SCRATCH);
    emit_with_i32(emitter, WASM_I32_AND, SPL_RING_SIZE - 1);
    emit_with_i32(emitter, WASM_I32_MUL, sizeof spl_branches.records[0]);
    emit_i64(emitter, (int64_t)spl_branch_record((int32_t)emitter->version_id, site, has_jumped));
    emit_access(emitter, WASM_I64_STORE, (uintptr_t)spl_branches.records);

    emit_i32(emitter, 0);
    emit_get(emitter, LOCAL_SCRATCH);
    emit_with_i32(emitter, WASM_I32_ADD, 1);
    emit_access(emitter, WASM_I32_STORE, (uintptr_t)&spl_branches.taken);
}

void emit_instrumented_branch(spl_emitter *emitter, bool has_jumped) {
    if (!emitter->state.is_reachable) {
        return;
    }
    const spl_instrumented *function = counted_function(emitter);
    if (function != NULL && has_jumped) {
        emit_increment(emitter, &spl_block_at(&function->blocks, emitter->at.pc)->jumps);
    }
    if (spl_instruments & SPL_INSTRUMENT_BRANCHES) {
        emit_branch_record(emitter, has_jumped);
    }
}

void emit_instrumented_step(spl_emitter *emitter) {
    OpCode opcode = spl_opcode(emitter);
    if ((spl_instruments & SPL_INSTRUMENT_BRANCHES) && opcode >= OP_TAILCALL &&
        opcode <= OP_RETURN1) {
        emit_branch_record(emitter, true);
    }
    const spl_instrumented *function = counted_function(emitter);
    if (function == NULL) {
        return;
    }
    int pc = emitter->at.pc;
    const spl_block *block = spl_block_at(&function->blocks, pc);
    if (block->offset == (uint32_t)pc) {
        emit_increment(emitter, &block->arrivals);
    }
    for (const spl_probe *probe = spl_first_probe_at(function, pc);
         probe < spl_first_probe_at(function, pc + 1); probe++) {
        emit_probe(emitter, probe);
    }
}

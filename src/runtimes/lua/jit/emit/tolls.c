#include "lprefix.h"

#include "tolls.h"

/* More could wrap the fuel around. The rest of so long a function goes by its costs. */
#define MOST_TOLLS (INT32_MAX / SPL_TOLL - 1)

void emit_define_computed(spl_emitter *emitter, spl_types single) {
    spl_operand target = spl_above_a(emitter, 0);
    emit_define(emitter, target, single);
    if (single & TYPES_NUMBER) {
        emit_payload(emitter, target, single);
        if (single == TYPE_FLOAT) {
            emit(emitter, WASM_I64_REINTERPRET_F64);
        }
        emit(emitter, WASM_I32_WRAP_I64);
        emit_set(emitter, LOCAL_COMPUTED);
    }
}

/* The offset is always 0, since a state's address is even. */
void emit_ceiling_once_computed(spl_emitter *emitter) {
    emit_get(emitter, LOCAL_COMPUTED);
    emit_with_i32(emitter, WASM_I32_AND, 1);
    emit_get(emitter, LOCAL_STATE);
    emit(emitter, WASM_I32_AND);
    emit_access(emitter, WASM_I32_LOAD, (uintptr_t)&spi_fuel_ceiling);
}

static bool is_set_apart(const spl_emitter *emitter, const spl_site *site) {
    return site->kind == SITE_INTRINSIC || spl_own_cost(site) > SPL_COST_COMPILED_CALL ||
           (site->kind == SITE_INSTRUCTION && emitter->at.searches);
}

/* The order of the code will do, since an inlinee or an intrinsic lies whole where it is called. */
static bool needs_toll(const spl_emitter *emitter, const spl_site *site) {
    if (site == emitter->sites || site->kind == SITE_UNSEEN || spl_blamed_for(site) != site) {
        return false;
    }
    const spl_site *before = site - 1;
    while (before > emitter->sites &&
           (before->kind == SITE_FALLBACK || before->kind == SITE_REJOINED)) {
        before--; /* the way here need not lead through it */
    }
    return site->node != before->node || site->is_set_apart || before->is_set_apart;
}

void emit_toll_if_due(spl_emitter *emitter, spl_site *site) {
    site->is_set_apart = is_set_apart(emitter, site);
    if (emitter->toll_count == MOST_TOLLS || !needs_toll(emitter, site)) {
        return;
    }
    site->has_toll = true;
    emitter->toll_count++;
    emit_ceiling_once_computed(emitter);
    emit(emitter, WASM_I32_EQZ);
    emit_if(emitter);
    emit_get(emitter, LOCAL_FUEL);
    emit_with_i32(emitter, WASM_I32_SUB, SPL_TOLL);
    emit_set(emitter, LOCAL_FUEL);
    emit_close(emitter);
    emit_forget_computed(emitter);
}

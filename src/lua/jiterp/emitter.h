/*
 * The state of emitting one function, and the small steps that every emit_*.c is written in.
 *
 * Lua's registers stay in the Lua stack, so that a frame can go back to the interpreter between
 * any two instructions.
 */
#ifndef SPL_EMITTER_H
#define SPL_EMITTER_H

#include <stddef.h>

#include "decode.h"
#include "flow.h"
#include "helpers.h"
#include "wasm.h"

/* The parameters, then the i32 locals, then the i64 and the f64 one. */
typedef enum spl_local {
    LOCAL_STATE,
    LOCAL_FRAME,
    LOCAL_BASE,
    LOCAL_CLOSURE,
    LOCAL_PASSED_JUMP, /* the position that loop heads are to pass a jump on to, or 0 */
    LOCAL_TABLE,
    LOCAL_POINTER,
    LOCAL_SCRATCH,
    LOCAL_INTEGER,
    LOCAL_FLOAT
} spl_local;

/* How deep a block is nested, counted from the outside, which stays true inside it. */
typedef int spl_label;

/* Where a TValue is. */
typedef struct spl_slot {
    spl_local base;
    size_t offset;
} spl_slot;

typedef struct spl_point_labels {
    spl_label block;
    spl_label loop;
} spl_point_labels;

typedef struct spl_emitter {
    spl_wasm *wasm;
    const Proto *proto;
    const spl_flow *flow;
    const TString *index_event; /* "__index" */
    spl_point_labels *labels;   /* one for each instruction */
    spl_label depth;
    spl_label to_interpreter;
    int pc;
    Instruction instruction;
    int run_start; /* the first instruction whose fuel is not yet paid */
} spl_emitter;

/* ---- Plain wasm ---- */

static inline void emit(spl_emitter *emitter, spl_wasm_opcode opcode) {
    spl_wasm_byte(emitter->wasm, opcode);
}

static inline void emit_get(spl_emitter *emitter, spl_local local) {
    spl_wasm_indexed(emitter->wasm, WASM_LOCAL_GET, local);
}

static inline void emit_set(spl_emitter *emitter, spl_local local) {
    spl_wasm_indexed(emitter->wasm, WASM_LOCAL_SET, local);
}

static inline void emit_tee(spl_emitter *emitter, spl_local local) {
    spl_wasm_indexed(emitter->wasm, WASM_LOCAL_TEE, local);
}

static inline void emit_i32(spl_emitter *emitter, int32_t value) {
    spl_wasm_i32(emitter->wasm, value);
}

static inline void emit_i64(spl_emitter *emitter, int64_t value) {
    spl_wasm_i64(emitter->wasm, value);
}

static inline void emit_address(spl_emitter *emitter, const void *address) {
    emit_i32(emitter, (int32_t)(uintptr_t)address);
}

/* Applies `opcode` to the i32 on top and `value`. */
static inline void emit_with_i32(spl_emitter *emitter, spl_wasm_opcode opcode, int32_t value) {
    emit_i32(emitter, value);
    emit(emitter, opcode);
}

static inline void emit_with_i64(spl_emitter *emitter, spl_wasm_opcode opcode, int64_t value) {
    emit_i64(emitter, value);
    emit(emitter, opcode);
}

/* A load or store whose address is already pushed. */
static inline void emit_access(spl_emitter *emitter, spl_wasm_opcode opcode, size_t offset) {
    spl_wasm_memory(emitter->wasm, opcode, offset);
}

static inline void emit_load(spl_emitter *emitter, spl_wasm_opcode opcode, spl_local base,
                             size_t offset) {
    emit_get(emitter, base);
    emit_access(emitter, opcode, offset);
}

/* Opens a block, a loop or an if. */
spl_label emit_open(spl_emitter *emitter, spl_wasm_opcode opcode, spl_wasm_type result);
void emit_close(spl_emitter *emitter);

static inline spl_label emit_block(spl_emitter *emitter) {
    return emit_open(emitter, WASM_BLOCK, WASM_VOID);
}

static inline spl_label emit_if(spl_emitter *emitter) {
    return emit_open(emitter, WASM_IF, WASM_VOID);
}

static inline void emit_br(spl_emitter *emitter, spl_label label) {
    spl_wasm_indexed(emitter->wasm, WASM_BR, (uint32_t)(emitter->depth - label));
}

static inline void emit_br_if(spl_emitter *emitter, spl_label label) {
    spl_wasm_indexed(emitter->wasm, WASM_BR_IF, (uint32_t)(emitter->depth - label));
}

static inline void emit_br_unless(spl_emitter *emitter, spl_label label) {
    emit(emitter, WASM_I32_EQZ);
    emit_br_if(emitter, label);
}

/* ---- Lua values ---- */

static inline spl_slot spl_register_slot(int index) {
    return (spl_slot){LOCAL_BASE, (size_t)index * sizeof(StackValue)};
}

static inline spl_slot spl_slot_a(const spl_emitter *emitter, int above) {
    return spl_register_slot(GETARG_A(emitter->instruction) + above);
}

static inline spl_slot spl_slot_b(const spl_emitter *emitter) {
    return spl_register_slot(GETARG_B(emitter->instruction));
}

#define SPL_POINTED_SLOT ((spl_slot){LOCAL_POINTER, 0})

static inline void emit_value(spl_emitter *emitter, spl_wasm_opcode load, spl_slot slot) {
    emit_load(emitter, load, slot.base, slot.offset);
}

void emit_tag(spl_emitter *emitter, spl_slot slot);
void emit_has_tag(spl_emitter *emitter, spl_slot slot, int tag);
void emit_unless_tag(spl_emitter *emitter, spl_slot slot, int tag, spl_label otherwise);
/* Pushes the basic type, which is 0 for every kind of nil. */
void emit_type(spl_emitter *emitter, spl_slot slot);
void emit_is_false(spl_emitter *emitter, spl_slot slot);

void emit_store_tag(spl_emitter *emitter, spl_slot slot, int tag);
/* Stores the number on top, below which `slot.base` was pushed. */
void emit_store_integer(spl_emitter *emitter, spl_slot slot);
void emit_store_float(spl_emitter *emitter, spl_slot slot);
void emit_copy(spl_emitter *emitter, spl_slot to, spl_slot from);
void emit_store_operand(spl_emitter *emitter, spl_slot to, const spl_operand *from);

/* Whether a constant has the tag, and the check that a register has. */
bool spl_may_have_tag(const spl_operand *operand, int tag);
void emit_unless_operand_tag(spl_emitter *emitter, const spl_operand *operand, int tag,
                             spl_label otherwise);
void emit_integer(spl_emitter *emitter, const spl_operand *operand);
/* A register must hold a float; a constant is converted. */
void emit_float(spl_emitter *emitter, const spl_operand *operand);

/* Points LOCAL_POINTER at the value of an upvalue. */
void emit_find_upvalue(spl_emitter *emitter, int index);

/* ---- Helpers ---- */

/* Leaves the helper's result. */
void emit_helper_at(spl_emitter *emitter, spl_helper helper, int pc);

/* For the current instruction, leaving for the interpreter if the helper says so. */
void emit_helper(spl_emitter *emitter, spl_helper helper);

/*
 * An instruction's inline paths go between these two. They branch to `slow` for the helper to do
 * the instruction, and branch to `done` or fall through when they have done it themselves.
 */
typedef struct spl_paths {
    spl_label done;
    spl_label slow;
} spl_paths;

spl_paths emit_paths_begin(spl_emitter *emitter);
void emit_paths_end(spl_emitter *emitter, spl_paths paths, spl_helper helper);

#endif

/*
 * The state of emitting one function, and the small steps that every emit_*.c is written in.
 *
 * The emitter follows the type of each register along the code. It goes over the function several
 * times: trial passes find the types that hold where paths merge, and the final one uses them.
 */
#ifndef SPL_EMITTER_H
#define SPL_EMITTER_H

#include <stddef.h>

#include "jit/base/decode.h"
#include "imports.h"
#include "plan.h"
#include "wasm.h"

/* The parameters, then the i32 locals, an i64 and an f64. Those for Lua's registers follow. */
typedef enum spl_local {
    LOCAL_STATE,
    LOCAL_FRAME,
    LOCAL_BASE,
    LOCAL_CLOSURE,
    LOCAL_ENTERED_LOOP, /* the inner loop that the outer ones are to pass control on to, or 0 */
    LOCAL_FUEL,
    LOCAL_DUE,      /* the last run that has paid since the fuel was checked, or null */
    LOCAL_COMPUTED, /* bits of the latest number that was computed, or 0: see tolls.h */
    LOCAL_TABLE,
    LOCAL_KEY,
    LOCAL_POINTER,
    LOCAL_CONDITION,
    LOCAL_SCRATCH,
    LOCAL_INTEGER,
    LOCAL_FLOAT,
    LOCAL_FIRST_REGISTER
} spl_local;

/* How deep a block is nested, counted from the outside, which stays true inside it. */
typedef int spl_landing;

/* How much of a register the Lua stack lacks. */
typedef enum spl_unsaved {
    UNSAVED_NOTHING,
    UNSAVED_VALUE,
    UNSAVED_TAG_AND_VALUE
} spl_unsaved;

/*
 * What is known at one point. A register of a single type has its value in a wasm local, and any
 * other is in the Lua stack alone. Slots number the registers of the function and of its inlinees.
 */
typedef struct spl_state {
    bool is_reachable;
    const spl_site *run; /* the last site that is not yet paid for, or null */
    spl_types types[SPL_MAX_SLOTS];
    uint8_t unsaved[SPL_MAX_SLOTS];
} spl_state;

/* Where paths meet. */
typedef struct spl_merge {
    struct spl_merge *next; /* in the order in which every pass opens them */
    spl_landing landing;
    int height;      /* the slots from here up are dead */
    bool splits_run; /* the paths have different runs, so each pays for its own */
    spl_state state;
} spl_merge;

typedef struct spl_loop {
    spl_landing entry; /* for a frame that comes from the interpreter */
    spl_merge head;
    spl_state hints; /* the types that a round leaves, which are worth a guard on the way in */
} spl_loop;

/* The inline path of an instruction, which may fail before it has changed anything. */
typedef struct spl_attempt {
    struct spl_attempt *outer;
    spl_merge *done;
    spl_landing failure;
    bool can_fail;
    spl_state start;
    spl_site *site; /* at the start, and again at each end */
} spl_attempt;

/* The instruction that is being emitted. */
typedef struct spl_cursor {
    const spl_unit *unit;
    spl_merge **targets; /* one for each of the unit's instructions */
    spl_merge *returned; /* of an inlinee */
    int pc;
    Instruction instruction;
    const spl_observation *seen;
    bool may_exit; /* a failed attempt leaves for the interpreter, and does not call out */
    bool searches; /* so its time depends on a table or a text, and may be many times its cost */
    spl_site *site;
} spl_cursor;

typedef enum spl_pass {
    PASS_HINTS,
    PASS_TYPES,
    PASS_FINAL
} spl_pass;

/* The three kinds of local that a register can have. */
enum {
    SPL_LOCAL_KINDS = 3
};

typedef struct spl_emitter {
    spi_bytes *wasm;
    const spl_plan *plan;
    const global_State *lua;
    uint32_t own_index; /* as a wasm function */
    uint32_t version_id;
    spl_pass pass;
    bool needs_another_pass;

    spl_landing depth;
    spl_landing to_interpreter;
    spl_landing to_exit; /* takes the site whose guard failed */

    spl_cursor at;
    spl_state state;
    spl_attempt *attempt;
    spl_loop **loops; /* one for each instruction of the function itself that heads a loop */
    spl_merge first_merge;
    spl_merge *last_merge;
    spl_site *sites;
    size_t site_count;
    int toll_count;

    uint16_t locals[SPL_MAX_SLOTS][SPL_LOCAL_KINDS]; /* 0 until it is needed */
    size_t register_local_count;
    uint8_t register_local_types[SPL_MAX_SLOTS * SPL_LOCAL_KINDS];
} spl_emitter;

/* ---- Plain wasm ---- */

static inline void emit(spl_emitter *emitter, spl_wasm_opcode opcode) {
    spi_bytes_u8(emitter->wasm, opcode);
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
static inline spl_landing emit_open(spl_emitter *emitter, spl_wasm_opcode opcode,
                                    spl_wasm_type result) {
    emit(emitter, opcode);
    spi_bytes_u8(emitter->wasm, result);
    return ++emitter->depth;
}

static inline void emit_close(spl_emitter *emitter) {
    emit(emitter, WASM_END);
    emitter->depth--;
}

static inline spl_landing emit_block(spl_emitter *emitter) {
    return emit_open(emitter, WASM_BLOCK, WASM_VOID);
}

static inline spl_landing emit_if(spl_emitter *emitter) {
    return emit_open(emitter, WASM_IF, WASM_VOID);
}

static inline void emit_br(spl_emitter *emitter, spl_landing landing) {
    spl_wasm_indexed(emitter->wasm, WASM_BR, (uint32_t)(emitter->depth - landing));
}

static inline void emit_br_if(spl_emitter *emitter, spl_landing landing) {
    spl_wasm_indexed(emitter->wasm, WASM_BR_IF, (uint32_t)(emitter->depth - landing));
}

static inline void emit_br_unless(spl_emitter *emitter, spl_landing landing) {
    emit(emitter, WASM_I32_EQZ);
    emit_br_if(emitter, landing);
}

/* So that LOCAL_COMPUTED need not be kept across a call. */
static inline void emit_forget_computed(spl_emitter *emitter) {
#ifdef SAMPLEPOINT_PERF
    emit_i32(emitter, 0);
    emit_set(emitter, LOCAL_COMPUTED);
#else
    (void)emitter;
#endif
}

static inline void emit_call_import(spl_emitter *emitter, spl_import import) {
    spl_wasm_indexed(emitter->wasm, WASM_CALL, import);
    emit_forget_computed(emitter);
}

/* ---- The current instruction ---- */

static inline spl_operand spl_above_a(const spl_emitter *emitter, int above) {
    return spl_register_operand(GETARG_A(emitter->at.instruction) + above);
}

static inline spl_operand spl_operand_b(const spl_emitter *emitter) {
    return spl_register_operand(GETARG_B(emitter->at.instruction));
}

static inline OpCode spl_opcode(const spl_emitter *emitter) {
    return GET_OPCODE(emitter->at.instruction);
}

#endif

/* Lua's values, whether they are constants, in wasm locals, in the Lua stack or in the heap. */
#ifndef SPL_EMIT_VALUES_H
#define SPL_EMIT_VALUES_H

#include "emitter.h"

/* Where a TValue is. */
typedef struct spl_address {
    spl_local base;
    size_t offset;
} spl_address;

#define SPL_POINTED_VALUE ((spl_address){LOCAL_POINTER, 0})

static inline int spl_slot_of(const spl_emitter *emitter, spl_operand operand) {
    return emitter->at.unit->base + operand.index;
}

static inline spl_address spl_address_of_slot(int slot) {
    return (spl_address){LOCAL_BASE, (size_t)slot * sizeof(StackValue)};
}

/* ---- What is known ---- */

/* A single type, or TYPES_ANY. */
spl_types spl_known_type(const spl_emitter *emitter, spl_operand operand);

/* The known type if there is one, and else `seen`. */
spl_types spl_likely_types(const spl_emitter *emitter, spl_operand operand, spl_types seen);

/* For slots that are dead, or that the Lua stack is right about. The range may overshoot. */
void spl_forget(spl_emitter *emitter, int first_slot, int end_slot);

/* ---- Reading. A payload is an i64, an f64, a pointer, or nothing for nil and booleans. ---- */

void emit_tag_at(spl_emitter *emitter, spl_address address);
/* Pushes the basic type, which is 0 for every kind of nil. */
void emit_basic_type_at(spl_emitter *emitter, spl_address address);

void emit_has_type(spl_emitter *emitter, spl_operand operand, spl_types single);
void emit_is_falsy(spl_emitter *emitter, spl_operand operand);

/* The operand must have that type. An integer constant may be asked for as a float. */
void emit_payload(spl_emitter *emitter, spl_operand operand, spl_types single);

/* Takes note of a type that has been checked. */
void emit_assume(spl_emitter *emitter, spl_operand operand, spl_types single);

/* Fails the attempt unless the operand has the type, which is then known. */
void emit_expect(spl_emitter *emitter, spl_operand operand, spl_types single);

/* For either kind of string. A guard for one would soon fail, as their length decides. */
void emit_expect_string(spl_emitter *emitter, spl_operand operand);

/* Pushes the address of a TValue that is equal to the operand. Up to two are in use at a time. */
void emit_address_of(spl_emitter *emitter, spl_operand operand, int which);

/* ---- Writing ---- */

/* Sets a register to the payload on top. */
void emit_define(spl_emitter *emitter, spl_operand target, spl_types single);

/* Sets a register from memory. If one type is `expected`, any other fails the attempt. */
void emit_define_from(spl_emitter *emitter, spl_operand target, spl_address source,
                      spl_types expected);

/* The same, once the type has been checked. */
void emit_define_checked(spl_emitter *emitter, spl_operand target, spl_address source,
                         spl_types expected);

void emit_move(spl_emitter *emitter, spl_operand target, spl_operand source);
void emit_store(spl_emitter *emitter, spl_address target, spl_operand source);

/* Brings the Lua stack up to date. */
void emit_save_slot(spl_emitter *emitter, int slot);
void emit_save_all(spl_emitter *emitter);

/* Sets the stack's top to just above the registers below `end`. */
void emit_set_top(spl_emitter *emitter, spl_operand end);

/* Declares the locals, once the final pass has found them all. */
void spl_write_locals(const spl_emitter *emitter, spi_bytes *to);

#endif

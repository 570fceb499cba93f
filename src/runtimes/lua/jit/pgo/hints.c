#include "lprefix.h"

#include "hints.h"

#include <string.h>

#include "jit/base/intrinsics.h"

#define MOST_FAILURES 3

typedef struct packed_hint {
    uint32_t seen : 8;
    uint32_t intrinsic : 8;
    uint32_t arguments : 8;
    uint32_t failures : 2;
    uint32_t entry_failures : 2;
    uint32_t have_hints_failed : 1;
    uint32_t needs_observing : 1;
    uint32_t : 0;

    uint32_t left : 14;
    uint32_t right : 14;
    uint32_t : 0;

    uint32_t result : 14;
    uint32_t has_many_field_shapes : 1;
    uint32_t has_many_index_shapes : 1;
    uint32_t has_many_inherited_shapes : 1;
} packed_hint;

_Static_assert(sizeof(packed_hint) == SPL_HINT_WORDS * sizeof(uint32_t), "a hint is whole words");

static uint32_t capped(uint8_t failures) {
    return failures < MOST_FAILURES ? failures : MOST_FAILURES;
}

static bool needs_observing(const spl_observation *observation) {
    return observation->callees[0] != NULL || spl_follows_chains(observation) ||
           observation->field_shape.variety == SHAPE_ONE ||
           observation->inherited_shape.variety == SHAPE_ONE;
}

void spl_pack_hint(const spl_observation *observation, uint32_t *words) {
    packed_hint packed;
    memset(&packed, 0, sizeof packed);
    packed.seen = observation->seen;
    packed.intrinsic = observation->intrinsic;
    packed.arguments = observation->arguments;
    packed.failures = capped(observation->failures);
    packed.entry_failures = capped(observation->entry_failures);
    packed.have_hints_failed = observation->have_hints_failed;
    packed.needs_observing = needs_observing(observation);
    packed.left = observation->left;
    packed.right = observation->right;
    packed.result = observation->result;
    packed.has_many_field_shapes = observation->field_shape.variety == SHAPE_MANY;
    packed.has_many_index_shapes = observation->index_shape.variety == SHAPE_MANY;
    packed.has_many_inherited_shapes = observation->inherited_shape.variety == SHAPE_MANY;
    memcpy(words, &packed, sizeof packed);
}

static spl_shape shape_of(bool has_many) {
    return (spl_shape){.variety = has_many ? SHAPE_MANY : SHAPE_UNSEEN};
}

/* Generated code guards the builtin, but takes a fixed count of arguments on trust. */
static void unpack_call(spl_observation *call, const packed_hint *packed, Instruction instruction) {
    OpCode opcode = GET_OPCODE(instruction);
    if (opcode != OP_CALL && opcode != OP_TAILCALL && opcode != OP_TFORCALL) {
        return;
    }
    call->intrinsic = packed->intrinsic < INTRINSIC_COUNT ? packed->intrinsic : INTRINSIC_NONE;
    if (opcode != OP_TFORCALL) {
        int b = GETARG_B(instruction);
        call->arguments = b != 0 ? (uint8_t)(b - 1) : packed->arguments;
    }
}

spl_hint spl_unpack_hint(const uint32_t *words, Instruction instruction) {
    packed_hint packed;
    memcpy(&packed, words, sizeof packed);
    spl_observation observation = {
        .seen = packed.seen,
        .failures = packed.failures,
        .entry_failures = packed.entry_failures,
        .have_hints_failed = packed.have_hints_failed,
        .left = packed.left,
        .right = packed.right,
        .result = packed.result,
        .field_shape = shape_of(packed.has_many_field_shapes),
        .index_shape = shape_of(packed.has_many_index_shapes),
        .inherited_shape = shape_of(packed.has_many_inherited_shapes),
    };
    unpack_call(&observation, &packed, instruction);
    return (spl_hint){observation, packed.needs_observing};
}

#include "lprefix.h"

#include "guide.h"

#include <stdlib.h>

#include "hints.h"
#include "jit/base/flow.h"
#include "schema.h"

/* js/runtimes/lua/pgo/guide.ts has the same enumerations and the same layout. */
typedef enum question {
    ASK_WHETHER_HOT,
    ASK_FOR_ADVICE,
    TELL_OF_NO_MEMORY
} question;

typedef enum temperature {
    UNKNOWN,
    COLD,
    WARM,
    HOT
} temperature;

typedef struct advice {
    uint32_t temperature;
    uint32_t has_many_callees;
    /* The types that are common, or 0. */
    uint32_t left;
    uint32_t right;
    uint32_t hint[SPL_HINT_WORDS];
} advice;

struct spl_guide {
    bool is_hot;
    advice instructions[];
};

/* In guide.js. Returns the function's temperature. */
temperature spl_ask_pgo_profile(question asked, advice *answers, const char *schema,
                                const char *name, const char *chunk, int defined_line,
                                uint32_t defined_column, int instructions);

bool spl_has_pgo_profile;

static temperature ask(question asked, const Proto *proto, advice *answers) {
    spl_identity identity = spl_identify(proto);
    spl_schema schema = spl_schema_of(proto);
    return spl_ask_pgo_profile(asked, answers, schema.digits, identity.name, identity.chunk,
                               proto->linedefined, identity.column, proto->sizecode);
}

bool spl_is_hot_in_pgo_profile(const Proto *proto) {
    return ask(ASK_WHETHER_HOT, proto, NULL) == HOT;
}

spl_guide *spl_guide_load(const Proto *proto) {
    if (!spl_has_pgo_profile) {
        return NULL;
    }
    spl_guide *guide = calloc(1, sizeof *guide + (size_t)proto->sizecode * sizeof(advice));
    temperature answer = guide != NULL ? ask(ASK_FOR_ADVICE, proto, guide->instructions)
                                       : ask(TELL_OF_NO_MEMORY, proto, NULL);
    if (guide == NULL || answer == UNKNOWN) {
        free(guide);
        return NULL;
    }
    guide->is_hot = answer == HOT;
    return guide;
}

bool spl_guide_is_hot(const spl_guide *guide) {
    return guide != NULL && guide->is_hot;
}

static bool has_run(const spl_observation *observation) {
    return observation->seen & SEEN_RUNNING;
}

/* Code from the hint alone would be slower for ever, so it is better to observe it first. */
static bool awaits_observing(const advice *advised, const spl_hint *hint) {
    return advised->temperature == HOT && (hint->needs_observing || !has_run(&hint->observation));
}

bool spl_guide_has_seen_enough(const spl_code *code) {
    const Proto *proto = code->proto;
    bool has_hints = false;
    for (int pc = 0; code->guide != NULL && pc < proto->sizecode; pc += spl_width_at(proto, pc)) {
        const advice *advised = &code->guide->instructions[pc];
        spl_hint hint = spl_unpack_hint(advised->hint, proto->code[pc]);
        bool is_return = GET_OPCODE(proto->code[pc]) == OP_RETURN; /* as after a tail call */
        if (!has_run(&code->observations[pc]) && awaits_observing(advised, &hint) && !is_return) {
            return false;
        }
        has_hints |= has_run(&hint.observation);
    }
    return has_hints;
}

static void merge_shape(spl_shape *shape, spl_shape hinted) {
    if (hinted.variety == SHAPE_MANY) {
        shape->variety = SHAPE_MANY;
    }
}

static void merge(spl_observation *observed, const spl_observation *hinted) {
    if (!has_run(observed)) {
        observed->intrinsic = hinted->intrinsic;
        observed->arguments = hinted->arguments;
    }
    observed->seen |= hinted->seen;
    observed->left |= hinted->left;
    observed->right |= hinted->right;
    observed->result |= hinted->result;
    merge_shape(&observed->field_shape, hinted->field_shape);
    merge_shape(&observed->index_shape, hinted->index_shape);
    merge_shape(&observed->inherited_shape, hinted->inherited_shape);
}

static void follow(spl_observation *observed, const advice *advised, Instruction instruction) {
    spl_hint hint = spl_unpack_hint(advised->hint, instruction);
    observed->failures = hint.observation.failures;
    observed->entry_failures = hint.observation.entry_failures;
    observed->have_hints_failed = hint.observation.have_hints_failed;

    if (advised->temperature == COLD) {
        spl_forget_callees(observed);
        *observed = (spl_observation){0}; /* so that it gets no code but an exit */
        return;
    }
    if (has_run(&hint.observation) && (has_run(observed) || !awaits_observing(advised, &hint))) {
        merge(observed, &hint.observation);
    }
    if (has_run(observed)) {
        observed->left |= advised->left & TYPES_ANY;
        observed->right |= advised->right & TYPES_ANY;
        observed->seen |= advised->has_many_callees ? SEEN_MANY_CALLS : 0;
        observed->has_other_callees |= advised->has_many_callees && observed->callees[1] == NULL;
    }
}

void spl_guide_apply(spl_code *code) {
    for (int pc = 0; code->guide != NULL && pc < code->proto->sizecode; pc++) {
        follow(&code->observations[pc], &code->guide->instructions[pc], code->proto->code[pc]);
    }
    free(code->guide);
    code->guide = NULL;
}

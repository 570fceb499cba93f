#include "lprefix.h"

#include "plan.h"

#include <stdlib.h>

#include "jit/base/decode.h"
#include "jit/pgo/guide.h"

#define MAX_INLINEE_INSTRUCTIONS 80
/* Where a call goes to several functions, each is worth less room. */
#define MAX_ALTERNATIVE_INSTRUCTIONS 40
#define MAX_INLINED_INSTRUCTIONS 400
#define MAX_DEPTH 4
#define SPARE_SLOTS 4
/* A function that keeps finding new paths must not use up its versions on them. */
#define VERSIONS_THAT_OMIT_UNSEEN 6

/* An inlinee has no frame to keep a loop, extra arguments or an open upvalue in. */
bool spl_is_inlinable(const Proto *proto) {
    if (proto->is_vararg || proto->sizep > 0 || proto->sizecode > MAX_INLINEE_INSTRUCTIONS) {
        return false;
    }
    for (int pc = 0; pc < proto->sizecode; pc++) {
        OpCode opcode = GET_OPCODE(proto->code[pc]);
        bool jumps_back = opcode == OP_JMP && GETARG_sJ(proto->code[pc]) < 0;
        if (jumps_back || opcode == OP_TBC || opcode == OP_FORPREP || opcode == OP_TFORPREP) {
            return false;
        }
    }
    return true;
}

static spl_flow_result add_unit(spl_plan *plan, spl_code *code, const spl_node *node) {
    spl_guide_apply(code);
    SPL_IF_INSTRUMENTING(SPL_INSTRUMENT_COUNTS, spl_keep_hints(code));
    const Proto *proto = code->proto;
    spl_unit *unit = calloc(1, sizeof *unit);
    if (unit == NULL) {
        return SPL_FLOW_NO_MEMORY;
    }
    plan->units[plan->unit_count++] = unit;
    unit->proto = proto;
    unit->observations = code->observations;
    unit->node = node;
    unit->base = node != NULL ? node->base : 0;
    plan->instruction_count += proto->sizecode;

    spl_flow_result result = spl_flow_build(&unit->flow, proto);
    if (result != SPL_FLOW_OK) {
        return result;
    }
    unit->inlinees = calloc((size_t)proto->sizecode, sizeof(spl_unit *));
    bool has_memory = unit->inlinees != NULL && spl_liveness_build(&unit->liveness, proto);
    return has_memory ? SPL_FLOW_OK : SPL_FLOW_NO_MEMORY;
}

/* A tail call takes over the frame of its caller. */
static spl_node node_for_call(const spl_unit *caller, int pc) {
    Instruction call = caller->proto->code[pc];
    spl_node node = {
        .parent = caller->node,
        .call = caller->proto->code + pc + 1,
        .base = (uint16_t)(caller->base + GETARG_A(call) + 1),
        .results = (int16_t)(GETARG_C(call) - 1),
    };
    if (GET_OPCODE(call) == OP_TAILCALL) {
        node = *caller->node;
        node.is_tail_call = true;
    }
    return node;
}

static bool is_recursive_or_too_deep(const spl_plan *plan, const spl_unit *caller,
                                     const Proto *callee) {
    int depth = 1;
    for (const spl_unit *outer = caller; outer != plan->units[0]; outer = outer->caller) {
        if (outer->proto == callee || ++depth > MAX_DEPTH) {
            return true;
        }
    }
    return plan->units[0]->proto == callee;
}

/* Its calls of itself are quicker from its own code. */
static bool calls_itself(const spl_code *code) {
    for (int pc = 0; pc < code->proto->sizecode; pc++) {
        if (code->observations[pc].callees[0] == code) {
            return true;
        }
    }
    return false;
}

static bool suits_call(const spl_unit *caller, int pc, const spl_code *callee) {
    Instruction call = caller->proto->code[pc];
    bool is_call =
        GET_OPCODE(call) == OP_CALL || (GET_OPCODE(call) == OP_TAILCALL && caller->node != NULL);
    if (!is_call || spl_code_is_garbage(callee)) {
        return false;
    }
    /* It may have been the count of arguments that varied. */
    if ((caller->observations[pc].seen & SEEN_MANY_CALLS) &&
        (GETARG_B(call) == 0 || callee->proto->sizecode > MAX_ALTERNATIVE_INSTRUCTIONS)) {
        return false;
    }
    bool has_run = callee->observations != NULL && (callee->observations[0].seen & SEEN_RUNNING);
    return has_run && !calls_itself(callee);
}

/* A tail call moves the callee down, but its arguments are first where any call has them. */
static int slots_for_call(const spl_unit *caller, int pc, const Proto *callee) {
    int first_argument = caller->base + GETARG_A(caller->proto->code[pc]) + 1;
    return first_argument + callee->maxstacksize + SPARE_SLOTS;
}

static bool has_room(const spl_plan *plan, int slots, const Proto *callee) {
    int inlined = plan->instruction_count - plan->units[0]->proto->sizecode;
    return plan->unit_count <= SPL_MAX_NODES && slots <= SPL_MAX_SLOTS &&
           inlined + callee->sizecode <= MAX_INLINED_INSTRUCTIONS;
}

static spl_flow_result inline_callee(spl_plan *plan, spl_version *version, spl_unit *caller, int pc,
                                     spl_code *callee) {
    if (callee == NULL || !suits_call(caller, pc, callee)) {
        return SPL_FLOW_OK;
    }
    int slots = slots_for_call(caller, pc, callee->proto);
    if (!has_room(plan, slots, callee->proto) ||
        is_recursive_or_too_deep(plan, caller, callee->proto)) {
        return SPL_FLOW_OK;
    }
    plan->slot_count = slots > plan->slot_count ? slots : plan->slot_count;
    spl_node *node = malloc(sizeof *node);
    if (node == NULL) {
        return SPL_FLOW_NO_MEMORY;
    }
    version->nodes[version->node_count++] = node;
    *node = node_for_call(caller, pc);
    node->code = spl_code_retain(callee);
    node->proto = callee->proto;
    node->number = (uint16_t)version->node_count;

    spl_flow_result result = add_unit(plan, callee, node);
    spl_unit *inlinee = plan->units[plan->unit_count - 1];
    if (result == SPL_FLOW_OK) {
        inlinee->caller = caller;
        inlinee->alternative = caller->inlinees[pc];
        caller->inlinees[pc] = inlinee;
    }
    return result;
}

/* Backwards, so that the code asks first for the callee that was seen first. */
static spl_flow_result inline_call(spl_plan *plan, spl_version *version, spl_unit *caller, int pc) {
    spl_flow_result result = SPL_FLOW_OK;
    for (int index = SPL_MAX_CALLEES - 1; result == SPL_FLOW_OK && index >= 0; index--) {
        result = inline_callee(plan, version, caller, pc, caller->observations[pc].callees[index]);
    }
    return result;
}

/* Breadth first, so that the budget goes to the outer calls. */
spl_flow_result spl_plan_build(spl_plan *plan, spl_code *code, bool may_speculate,
                               spl_version *version) {
    *plan = (spl_plan){
        .may_speculate = may_speculate && code->observations != NULL,
        .slot_count = code->proto->maxstacksize + SPARE_SLOTS,
    };
    plan->omits_unseen = plan->may_speculate && code->version_count < VERSIONS_THAT_OMIT_UNSEEN;
    spl_flow_result result = add_unit(plan, code, NULL);
    for (size_t index = 0; plan->may_speculate && index < plan->unit_count; index++) {
        spl_unit *caller = plan->units[index];
        for (int pc = 0; result == SPL_FLOW_OK && pc < caller->proto->sizecode; pc++) {
            result = inline_call(plan, version, caller, pc);
        }
    }
    return result;
}

void spl_plan_free(spl_plan *plan) {
    for (size_t index = 0; index < plan->unit_count; index++) {
        spl_unit *unit = plan->units[index];
        spl_flow_free(&unit->flow);
        spl_liveness_free(&unit->liveness);
        free(unit->inlinees);
        free(unit);
    }
}

#include "lprefix.h"

#include "counters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jit/base/code.h"
#include "jit/base/decode.h"
#include "ldebug.h"

#define MAX_TARGET_NAME 64

_Static_assert(TYPES_ANY == (1 << SPL_TYPE_COUNT) - 1, "there is a counter for each type");

/* Generated code has counted this instruction, and then left it to the interpreter. */
static const Instruction *counted_already;

/* ---- Probes ---- */

/* A constant has one type, so it needs no probe. */
static int add_probe(spl_probe *probe, int pc, spl_probe_role role, spl_operand operand) {
    if (spl_is_constant(&operand)) {
        return 0;
    }
    *probe = (spl_probe){.offset = (uint32_t)pc, .role = role, .operand = (uint16_t)operand.index};
    return 1;
}

static int add_pair(spl_probe *probes, int pc, spl_operand left, spl_operand right) {
    int count = add_probe(probes, pc, PROBE_LEFT, left);
    return count + add_probe(probes + count, pc, PROBE_RIGHT, right);
}

/* Returns how many the instruction has. */
static int describe_probes(spl_probe *probes, const Proto *proto, int pc) {
    Instruction instruction = proto->code[pc];
    OpCode opcode = GET_OPCODE(instruction);
    if (spl_is_arithmetic(opcode) || spl_is_comparison(opcode)) {
        spl_binary binary = spl_is_arithmetic(opcode) ? spl_decode_arithmetic(proto, instruction)
                                                      : spl_decode_comparison(proto, instruction);
        return add_pair(probes, pc, binary.left, binary.right);
    }
    if (spl_is_access(opcode)) {
        spl_access access = spl_decode_access(proto, instruction);
        return access.is_upvalue ? 0 : add_pair(probes, pc, access.object, access.key);
    }
    if (opcode == OP_UNM || opcode == OP_BNOT || opcode == OP_LEN) {
        return add_probe(probes, pc, PROBE_LEFT, spl_register_operand(GETARG_B(instruction)));
    }
    if (opcode == OP_CALL || opcode == OP_TAILCALL || opcode == OP_TFORCALL) {
        return add_probe(probes, pc, PROBE_CALLEE, spl_register_operand(GETARG_A(instruction)));
    }
    return 0;
}

bool spl_add_probes(spl_instrumented *function, const Proto *proto) {
    uint32_t *first_at = calloc((size_t)proto->sizecode + 1, sizeof first_at[0]);
    if (first_at == NULL) {
        return false;
    }
    for (int pc = 0; pc < proto->sizecode; pc++) {
        spl_probe scratch[SPL_MOST_PROBES_PER_INSTRUCTION];
        first_at[pc + 1] = first_at[pc] + (uint32_t)describe_probes(scratch, proto, pc);
    }
    function->probe_count = first_at[proto->sizecode];
    function->probes = calloc(function->probe_count + 1, sizeof(spl_probe));
    if (function->probes == NULL) {
        free(first_at);
        return false;
    }
    function->first_probe_at = first_at;
    for (int pc = 0; pc < proto->sizecode; pc++) {
        describe_probes(spl_first_probe_at(function, pc), proto, pc);
    }
    return true;
}

/* ---- Call targets ---- */

static uintptr_t target_of(const TValue *callee) {
    if (ttisLclosure(callee)) {
        return (uintptr_t)spl_instrument(clLvalue(callee)->p);
    }
    return spl_is_c_function(callee) ? (uintptr_t)spl_c_function_in(callee) : 0;
}

/* Empty for a Lua function, which js/runtimes/lua/pgo/counters.ts names from its record. */
static char *name_of(const TValue *callee) {
    if (ttisLclosure(callee)) {
        return strdup("");
    }
    char name[MAX_TARGET_NAME] = "<C function>";
    const spl_builtin *builtin = spl_find_builtin(spl_c_function_in(callee));
    if (builtin->naming == SPL_NAMED_STATICALLY) {
        (void)snprintf(name, sizeof name, "%s%s", builtin->prefix, builtin->name);
    }
    return strdup(name);
}

static size_t slot_of_target(spl_probe *probe, const TValue *callee) {
    uintptr_t target = target_of(callee);
    for (size_t slot = 0; target != 0 && slot < SPL_MOST_TARGETS; slot++) {
        if (probe->target_names[slot] == NULL) {
            probe->targets[slot] = target;
            probe->target_names[slot] = name_of(callee);
        }
        if (probe->targets[slot] == target && probe->target_names[slot] != NULL) {
            return slot;
        }
    }
    return SPL_MOST_TARGETS;
}

/* ---- Counting ---- */

void spl_count_value(lua_State *L, spl_probe *probe, const TValue *value) {
    (void)L;
    if (probe->role == PROBE_CALLEE) {
        probe->counts[slot_of_target(probe, value)]++;
    } else {
        probe->counts[__builtin_ctz(spl_type_of(value))]++;
    }
}

void spl_count_step(lua_State *L, const Instruction *position) {
    const Proto *proto = ci_func(L->ci)->p;
    const spl_instrumented *function = spl_instrument(proto);
    bool is_repeated = position == counted_already;
    counted_already = NULL;
    if (function == NULL || is_repeated) {
        return;
    }
    int pc = (int)(position - proto->code);
    spl_block *block = spl_block_at(&function->blocks, pc);
    block->arrivals += block->offset == (uint32_t)pc;
    for (spl_probe *probe = spl_first_probe_at(function, pc);
         probe < spl_first_probe_at(function, pc + 1); probe++) {
        spl_count_value(L, probe, s2v(L->ci->func.p + 1 + probe->operand));
    }
}

void spl_count_exit(const spl_site *site) {
    bool was_counted = site->kind != SITE_UNSEEN && site->kind != SITE_LOOP_ENTRY;
    counted_already = was_counted ? site->position - 1 : NULL;
}

void spl_keep_hints(const spl_code *code) {
    spl_instrumented *function = spl_instrument(code->proto);
    if (function == NULL || code->observations == NULL) {
        return;
    }
    if (function->hints == NULL) {
        function->hints = calloc(function->blocks.instructions, SPL_HINT_WORDS * sizeof(uint32_t));
    }
    for (size_t pc = 0; function->hints != NULL && pc < function->blocks.instructions; pc++) {
        spl_pack_hint(&code->observations[pc], &function->hints[pc * SPL_HINT_WORDS]);
    }
}

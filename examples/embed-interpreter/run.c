/* The interpreter, with the profiler's hooks in it. */
#include "tiny.h"

#include <inttypes.h>
#include <stdio.h>

/* Roughly in nanoseconds. Being a few times off does no harm. */
#define INSTRUCTION_COST 3

static void require(const machine *machine, bool condition, const char *message) {
    if (!condition) {
        tiny_fail(machine->frame->word->file, machine->frame->current->line, message);
    }
}

static void push(machine *machine, uint32_t value) {
    require(machine, machine->value_count < MAX_DEPTH, "the stack is full");
    machine->values[machine->value_count++] = value;
}

static uint32_t pop(machine *machine) {
    require(machine, machine->value_count > 0, "the stack is empty");
    return machine->values[--machine->value_count];
}

static loop *innermost_loop(machine *machine) {
    require(machine, machine->loop_count > 0, "no loop is running");
    return &machine->loops[machine->loop_count - 1];
}

/* Returns whether the loop's body runs at all. */
static bool begin_loop(machine *machine) {
    uint32_t count = pop(machine);
    if (count > 0) {
        require(machine, machine->loop_count < MAX_DEPTH, "loops are nested too deeply");
        machine->loops[machine->loop_count++] = (loop){.count = count};
    }
    return count > 0;
}

static bool repeats_loop(machine *machine) {
    loop *loop = innermost_loop(machine);
    bool repeats = ++loop->index < loop->count;
    machine->loop_count -= !repeats;
    return repeats;
}

static void print(uint32_t value) {
    sp_lmf printing;
    sp_lmf_push_timed(&printing, "print");
    printf("%" PRIu32 "\n", value);
    sp_lmf_pop(&printing);
}

/* Runs an instruction that neither jumps nor calls. */
static void compute(machine *machine, const instruction *current) {
    if (current->opcode == OP_NUMBER || current->opcode == OP_INDEX) {
        push(machine,
             current->opcode == OP_NUMBER ? current->operand : innermost_loop(machine)->index);
        return;
    }
    uint32_t top = pop(machine);
    switch (current->opcode) {
    case OP_ADD:
        push(machine, pop(machine) + top);
        break;
    case OP_MULTIPLY:
        push(machine, pop(machine) * top);
        break;
    case OP_MODULO:
        require(machine, top != 0, "division by zero");
        push(machine, pop(machine) % top);
        break;
    case OP_DUPLICATE:
        push(machine, top);
        push(machine, top);
        break;
    case OP_PRINT:
        print(top);
        break;
    default: /* OP_DROP */
        break;
    }
}

/* Pays for the instructions that have run since the last payment. */
static void pay(int32_t *unpaid) {
    sp_fuel_spend(*unpaid * INSTRUCTION_COST);
    *unpaid = 0;
}

static void call(machine *machine, const word *word) {
    call_frame frame = {.word = word, .current = word->code, .caller = machine->frame};
    machine->frame = &frame;

    for (int32_t unpaid = 1;; unpaid++, frame.current++) {
        const instruction *current = frame.current;
        switch (current->opcode) {
        case OP_CALL:
            pay(&unpaid); /* enter: before the callee has a frame */
            call(machine, &machine->program->words[current->operand]);
            break;
        case OP_END:
            pay(&unpaid); /* samplepoint: at every jump backwards */
            frame.current -= repeats_loop(machine) ? current->operand : 0;
            break;
        case OP_RETURN:
            pay(&unpaid); /* leave: while this word still has its frame */
            machine->frame = frame.caller;
            return;
        case OP_TIMES:
            frame.current += begin_loop(machine) ? 0 : current->operand;
            break;
        default:
            compute(machine, current);
        }
    }
}

void tiny_run(machine *machine, const word *word) {
    sp_lmf entry;
    sp_lmf_push_guest(&entry, &tiny_runtime, machine, machine->frame, NULL);
    call(machine, word);
    sp_lmf_pop(&entry);
}

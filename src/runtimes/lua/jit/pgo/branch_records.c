#include "lprefix.h"

#include "branch_records.h"

#include <stdlib.h>

#include "events.h"
#include "ldebug.h"
#include "lopcodes.h"

#define BURST_SIZE 64
#define MOST_SUSPENDED_FRAMES 32
#define MAX_RECORD_TEXT sizeof " -2147483648,2147483647"

spl_branch_ring spl_branches;

static uint32_t taken_at_last_burst;

static void greet_session(void) {
    taken_at_last_burst = spl_branches.taken;
    for (const spl_instrumented *function = spl_all_instrumented.newest; function != NULL;
         function = function->older) {
        spl_write_instrumented(function);
    }
}

void spl_begin_branch_records(void) {
    static sp_event_source source = {.write_existing = greet_session};
    sp_event_source_register(&source);
}

/* ---- Frames that never return. Each gets a record whose position is beyond its function. ---- */

/* The collector may free a waiting coroutine's functions first, so the records are made ahead. */
typedef struct spl_suspension {
    size_t count;
    uint64_t records[MOST_SUSPENDED_FRAMES]; /* of the innermost frames */
} spl_suspension;

/* 0 if the frame needs none. A return has its record before it closes variables or calls. */
static uint64_t abandonment_of(const CallInfo *ci) {
    const Proto *proto = isLua(ci) ? ci_func(ci)->p : NULL;
    if (proto == NULL || ci->u.l.savedpc == proto->code) {
        return 0;
    }
    int pc = pcRel(ci->u.l.savedpc, proto);
    OpCode opcode = GET_OPCODE(proto->code[pc]);
    const spl_instrumented *function = spl_instrument(proto);
    if (function == NULL || (opcode >= OP_TAILCALL && opcode <= OP_RETURN1)) {
        return 0;
    }
    return spl_branch_record(-(int32_t)function->id, proto->sizecode + pc, true);
}

void spl_record_abandoned(const lua_State *L, const CallInfo *survivor) {
    for (const CallInfo *ci = L->ci; ci != NULL && ci != survivor; ci = ci->previous) {
        uint64_t record = abandonment_of(ci);
        if (record != 0) {
            spl_record_branch(record);
        }
    }
}

void spl_note_resume_ended(lua_State *L, int status) {
    if (status != LUA_YIELD) {
        free(L->spl_suspension);
        L->spl_suspension = NULL;
        spl_record_abandoned(L, NULL);
        return;
    }
    if (L->spl_suspension == NULL && !(L->spl_suspension = malloc(sizeof(spl_suspension)))) {
        return;
    }
    spl_suspension *suspension = L->spl_suspension;
    suspension->count = 0;
    const CallInfo *ci = L->ci;
    for (int depth = 0; ci != NULL && depth < MOST_SUSPENDED_FRAMES; depth++, ci = ci->previous) {
        uint64_t record = abandonment_of(ci);
        if (record != 0) {
            suspension->records[suspension->count++] = record;
        }
    }
}

void spl_record_never_resumed(lua_State *L) {
    for (size_t index = 0; L->spl_suspension != NULL && index < L->spl_suspension->count; index++) {
        spl_record_branch(L->spl_suspension->records[index]);
    }
    free(L->spl_suspension);
    L->spl_suspension = NULL;
}

/* ---- Bursts ---- */

/* Backwards, and without printf, which would cost a sample more than its stack does. */
static char *prepend_number(char *text, int32_t number) {
    uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number;
    do {
        *--text = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0) {
        *--text = '-';
    }
    return text;
}

static uint64_t record_before(uint32_t end, uint32_t distance) {
    return spl_branches.records[(end - distance) % SPL_RING_SIZE];
}

static uint32_t smaller(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

/*
 * The branches just before a sample are those that lead to slow work. A burst from anywhere since
 * the last one, with their number beside it, follows counts instead.
 */
void spl_write_burst(uint32_t random) {
    uint32_t taken = spl_branches.taken - taken_at_last_burst;
    if (taken == 0) {
        return;
    }
    taken_at_last_burst = spl_branches.taken;
    uint32_t size = smaller(taken, BURST_SIZE);
    uint32_t choices = smaller(taken, SPL_RING_SIZE) - size + 1;
    uint32_t end = spl_branches.taken - (uint32_t)(((uint64_t)choices * random) >> 32);

    char storage[BURST_SIZE * MAX_RECORD_TEXT];
    char *text = storage + sizeof storage;
    for (uint32_t distance = 1; distance <= size; distance++) {
        uint64_t record = record_before(end, distance);
        *--text = distance == 1 ? '\0' : ' ';
        text = prepend_number(text, (int32_t)(uint32_t)record);
        if (distance == size || record_before(end, distance + 1) >> 32 != record >> 32) {
            *--text = ',';
            text = prepend_number(text, (int32_t)(record >> 32));
        }
    }
    spl_write_branch_burst(taken, text);
}

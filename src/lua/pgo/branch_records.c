#include "lprefix.h"

#include "branch_records.h"

#include "events.h"

#define BURST_SIZE 64
#define MAX_RECORD_TEXT sizeof " -2147483648,2147483647"

spl_branch_ring spl_branches;

static uint32_t taken_at_last_burst;

static void greet_session(void) {
    taken_at_last_burst = spl_branches.taken;
    for (const spl_watched *function = spl_all_watched.newest; function != NULL;
         function = function->older) {
        spl_write_watched(function);
    }
}

void spl_begin_branch_records(void) {
    static sp_event_source source = {.write_existing = greet_session};
    sp_event_source_register(&source);
}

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

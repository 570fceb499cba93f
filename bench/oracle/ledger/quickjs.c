/*
 * QuickJS's part of the ledger. It pays anywhere, so a payment waits for the next hook's frame.
 *
 * Finding that frame is slow, so only some steps are entered, and those stand for the rest. A
 * step's chance is in proportion to its fuel, or else one long step could outweigh a whole run.
 */
#include <math.h>
#include <stdio.h>

#include "ledger.h"
#include "samplepoint/runtime.h"
#include "sampler/random.h"

/* More than QuickJS has. */
#define MOST_EXPRESSIONS 64
#define FUEL_PER_ENTRY 8192

typedef struct debt {
    const char *expression;
    int32_t payments;
    int32_t fuel;
} debt;

static debt debts[MOST_EXPRESSIONS];
static size_t debt_count;
static uint32_t step_fuel;
static bool is_charging; /* which runs loops of QuickJS's that pay */

static sp_frame top;
static bool has_top;

uint32_t spq_noted(const char *expression, uint32_t fuel) {
    if (fuel == 0 || is_charging || sp_lmf_newest()->runtime == NULL) {
        return fuel;
    }
    debt *found = debts;
    while (found < debts + debt_count && found->expression != expression) {
        found++;
    }
    if (found == debts + debt_count) {
        debts[debt_count++] = (debt){expression};
    }
    found->payments++;
    found->fuel += (int32_t)fuel;
    step_fuel += fuel;
    return fuel;
}

void __wrap_sp_walk_add(sp_walk *walk, const sp_frame *frame) {
    (void)walk;
    if (!has_top) {
        top = *frame;
        has_top = true;
    }
}

static void charge_top_frame(const sp_lmf *record, double weight) {
    has_top = false;
    record->runtime->walk(NULL, &(sp_stack_segment){record->thread, .base = record->frame});
    if (!has_top) {
        return;
    }
    sp_function_info info = {0};
    record->runtime->describe(top.function, &info);
    bool is_script = info.chunk != NULL;
    char text[FILENAME_MAX];
    (void)snprintf(text, sizeof text, "%.*s", (int)(is_script ? info.chunk_size : info.name_size),
                   is_script ? info.chunk : info.name);
    ledger_account account = {top.id, NULL, is_script ? (int32_t)info.first_line : -1,
                              (int32_t)info.first_column};
    for (const debt *each = debts; each < debts + debt_count; each++) {
        account.expression = each->expression;
        ledger_enter(account, text, weight * each->payments, weight * each->fuel);
    }
}

void __wrap_spi_fuel_expired(void) {
    static uint64_t random_state;
    bool is_chosen = spi_random_below(&random_state, FUEL_PER_ENTRY) < step_fuel;
    if (is_chosen && sp_lmf_newest()->runtime != NULL) {
        is_charging = true;
        charge_top_frame(sp_lmf_newest(), fmax((double)FUEL_PER_ENTRY / step_fuel, 1));
        is_charging = false;
    }
    debt_count = 0;
    step_fuel = 0;
    sp_fuel = -1;
}

bool __wrap_sp_should_record_sample(void) {
    __wrap_spi_fuel_expired();
    return false;
}

#include "ledger.h"

#include <emscripten.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "samplepoint/private/hash.h"
#include "samplepoint/runtime.h"
#include "sampler/random.h"

#define FUEL_WHILE_OPEN 2000
#define FUEL_WHILE_SHUT 30000

typedef struct entry {
    ledger_account account;
    char *text;
    double payments;
    double fuel;
    UT_hash_handle hh;
} entry;

static entry *entries;
static int32_t fuel_until_shut;

bool ledger_is_open(void) {
    return fuel_until_shut > 0;
}

void ledger_enter(ledger_account account, const char *text, int32_t payments, int32_t fuel) {
    entry *found = NULL;
    HASH_FIND(hh, entries, &account, sizeof account, found);
    if (found == NULL) {
        found = calloc(1, sizeof *found);
        found->account = account;
        found->text = strndup(text, strcspn(text, "\t\r\n"));
        HASH_ADD(hh, entries, account, sizeof account, found);
    }
    found->payments += payments;
    found->fuel += fuel;
    fuel_until_shut -= fuel;
}

void ledger_refill(void) {
    static bool was_open;
    static uint64_t random_state;
    if (!was_open) {
        fuel_until_shut = FUEL_WHILE_OPEN;
    }
    was_open = ledger_is_open();
    sp_fuel = was_open ? -1 : (int32_t)spi_random_around(&random_state, FUEL_WHILE_SHUT);
}

/* A line for each account, as ../ledger.ts reads it. */
EMSCRIPTEN_KEEPALIVE char *ledger_text(void) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (const entry *each = entries; each != NULL; each = each->hh.next) {
        const ledger_account *payer = &each->account;
        (void)fprintf(stream, "%s\t%s\t%" PRIu64 "\t%d\t%d\t%d\t%.0f\t%.0f\n", each->text,
                      payer->expression, payer->function, payer->line, payer->column,
                      payer->intrinsic, each->payments, each->fuel);
    }
    (void)fclose(stream);
    return text;
}

#include "ledger.h"

#include <emscripten.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "samplepoint/private/hash.h"

typedef struct entry {
    ledger_account account;
    char *text;
    double payments;
    double fuel;
    UT_hash_handle hh;
} entry;

static entry *entries;

void ledger_enter(ledger_account account, const char *text, double payments, double fuel) {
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
}

/* A line for each account, as ../ledger.ts reads it. */
EMSCRIPTEN_KEEPALIVE char *ledger_text(void) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (const entry *each = entries; each != NULL; each = each->hh.next) {
        const ledger_account *payer = &each->account;
        (void)fprintf(stream, "%s\t%s\t%" PRIu64 "\t%d\t%d\t%d\t%f\t%f\n", each->text,
                      payer->expression, payer->function, payer->line, payer->column,
                      payer->intrinsic, each->payments, each->fuel);
    }
    (void)fclose(stream);
    return text;
}

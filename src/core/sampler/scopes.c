/* A scope's record lives here and not on the C stack, so that one left open cannot dangle. */
#include "scopes.h"

#include "samplepoint/scope.h"
#include "text.h"
#include "warnings.h"

#define MAX_DEPTH 128
#define NAME_CAPACITY 128

typedef struct scope_slot {
    sp_lmf record;
    uint32_t id; /* of the scope that last began here, until that is ended; its depth is in it */
    char name[NAME_CAPACITY];
} scope_slot;

static scope_slot slots[MAX_DEPTH];

/* Taken from the chain, since unwinding closes scopes without telling. */
static size_t open_depth(void) {
    for (const sp_lmf *record = spi_lmf_head; record != NULL; record = record->previous) {
        if (spi_is_scope(record)) {
            return (size_t)((const scope_slot *)record->frame - slots) + 1;
        }
    }
    return 0;
}

static uint32_t new_id(size_t depth) {
    static uint32_t serial;
    serial = serial % (UINT32_MAX / MAX_DEPTH) + 1;
    return serial * MAX_DEPTH + (uint32_t)depth;
}

sp_scope sp_scope_begin(const char *name) {
    size_t depth = open_depth();
    if (name == NULL || depth == MAX_DEPTH) {
        spi_warn(name == NULL ? SPI_WARNING_NULL_NAME : SPI_WARNING_SCOPE_TOO_DEEP);
        return (sp_scope){0};
    }
    /* The push may run a sink with scopes of its own, so the slot is filled in after it. */
    sp_lmf settled;
    sp_lmf_push_timed(&settled, NULL);

    scope_slot *slot = &slots[depth];
    slot->id = new_id(depth);
    spi_text_copy(slot->name, sizeof slot->name, name);
    slot->record = (sp_lmf){.previous = settled.previous, .frame = slot, .label = slot->name};
    spi_lmf_head = &slot->record;
    return (sp_scope){slot->id};
}

static bool has_only_scopes_inside(const scope_slot *slot) {
    const sp_lmf *record = spi_lmf_head;
    while (record != &slot->record && spi_is_scope(record)) {
        record = record->previous;
    }
    return record == &slot->record;
}

sp_result sp_scope_end(sp_scope scope) {
    if (scope.id == 0) {
        return SP_OK;
    }
    size_t depth = scope.id % MAX_DEPTH;
    scope_slot *slot = &slots[depth];
    bool is_open = depth < open_depth();
    if (slot->id != scope.id || (is_open && !has_only_scopes_inside(slot))) {
        spi_warn(SPI_WARNING_SCOPE_NOT_OPEN);
        return SP_ERROR_SCOPE;
    }
    slot->id = 0;
    if (!is_open) {
        return SP_OK; /* a guest's error closed it, and this is a destructor */
    }
    bool is_innermost = spi_lmf_head == &slot->record;
    sp_lmf_pop(&slot->record);
    return is_innermost ? SP_OK : SP_ERROR_SCOPE;
}

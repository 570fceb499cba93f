#include "lmf.h"

#include "polling.h"
#include "sampler.h"
#include "scopes.h"
#include "warnings.h"

/* Timed work with no frame, which a walk finds to be [idle]. */
static sp_lmf outside_guest;

sp_lmf *spi_lmf_head = &outside_guest;

/* The sampler hears first, since the time that has passed belongs to the stack as it was. */
static inline __attribute__((always_inline)) void set_head(sp_lmf *record) {
    if (spi_sampler_is_active) {
        spi_sampler_cross(record);
    }
    spi_lmf_head = record;
}

void sp_lmf_push_guest(sp_lmf *record, const sp_runtime *runtime, const void *thread,
                       const void *frame, const void *position) {
    *record = (sp_lmf){
        .previous = spi_lmf_head,
        .runtime = runtime,
        .thread = thread,
        .frame = frame,
        .position = position,
    };
    set_head(record);
}

void sp_lmf_push_timed(sp_lmf *record, const char *label) {
    *record = (sp_lmf){.previous = spi_lmf_head, .label = label};
    set_head(record);
}

void sp_lmf_pop(sp_lmf *record) {
    if (record != spi_lmf_head && spi_is_scope(spi_lmf_head)) {
        spi_warn(SPI_WARNING_SCOPE_LEFT_OPEN);
    }
    spi_poll(); /* a loop around slow timed work takes too long to run out of fuel */
    if (record->previous != spi_lmf_head) {
        set_head(record->previous);
    }
}

void sp_lmf_unwind(sp_lmf *saved) {
    if (saved != spi_lmf_head) {
        set_head(saved);
    }
}

void spi_lmf_forget(void) {
    spi_lmf_head = &outside_guest;
}

static bool is_between(const sp_lmf *record, uintptr_t start, uintptr_t end) {
    return (uintptr_t)record >= start && (uintptr_t)record < end;
}

static void drop_unread_down_to(sp_lmf *saved) {
    spi_lmf_head = saved; /* first, so that the sampler cannot walk the others */
    set_head(saved);
}

bool spi_lmf_recover(sp_lmf *saved, uintptr_t start, uintptr_t end) {
    for (const sp_lmf *record = spi_lmf_head; record != saved; record = record->previous) {
        if (record == NULL) {
            return false;
        }
        if (is_between(record, start, end)) {
            drop_unread_down_to(saved);
            return true;
        }
    }
    sp_lmf_unwind(saved);
    return true;
}

void spi_lmf_forget_if_in(uintptr_t start, uintptr_t end) {
    for (const sp_lmf *record = spi_lmf_head; record != NULL; record = record->previous) {
        if (is_between(record, start, end)) {
            drop_unread_down_to(&outside_guest);
            return;
        }
    }
}

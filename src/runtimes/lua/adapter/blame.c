#include "lprefix.h"

#include "blame.h"

#include "samplepoint/private/spread.h"

int32_t spl_refund_tolls(void) {
    int32_t tolls = (int32_t)(((int64_t)SPL_TOLL / 2 - SPL_FUEL) / SPL_TOLL);
    SPL_FUEL = (int32_t)(SPL_FUEL + (int64_t)tolls * SPL_TOLL);
    return tolls;
}

bool spl_step_back(spl_trail *trail) {
    if (trail->site->previous != NULL) {
        trail->site = trail->site->previous;
    } else if (trail->earlier_run != NULL) {
        *trail = (spl_trail){trail->earlier_run, trail->earlier_run->earlier_run};
    } else {
        return false;
    }
    return true;
}

static const spl_site *choose(spl_trail trail, bool ends_at_toll) {
    spl_trail rest = trail;
    int32_t total = spl_own_cost(rest.site);
    while (!(ends_at_toll && rest.site->has_toll) && spl_step_back(&rest)) {
        total += spl_own_cost(rest.site);
    }
    int32_t chosen = (int32_t)spi_spread_below((uint32_t)total);
    while (total > 0 && chosen >= spl_own_cost(trail.site)) {
        chosen -= spl_own_cost(trail.site);
        spl_step_back(&trail);
    }
    return spl_blamed_for(trail.site);
}

const spl_site *spl_blame_by_cost(spl_trail trail) {
    return choose(trail, false);
}

const spl_site *spl_blame_by_tolls(spl_trail trail, int32_t tolls) {
    for (bool has_moved = true; tolls > 0 && has_moved; has_moved = spl_step_back(&trail)) {
        tolls -= trail.site->has_toll;
    }
    return choose(trail, true);
}

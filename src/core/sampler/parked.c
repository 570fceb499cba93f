#include "parked.h"

#include "eventpipe/clock.h"

#include <string.h>

/* Several frames of a game, which may call each plugin once in each. */
#define LONGEST_WAIT_NS (250 * (uint64_t)SPI_NS_PER_MS)

static size_t place_of(const spi_parked *parked, const sp_pinned *labels) {
    size_t place = 0;
    while (place < parked->count &&
           spi_pinned_id(parked->debts[place].labels) != spi_pinned_id(labels)) {
        place++;
    }
    return place;
}

static spi_debt take_at(spi_parked *parked, size_t place) {
    spi_debt debt = parked->debts[place];
    parked->count--;
    memmove(parked->debts + place, parked->debts + place + 1,
            (parked->count - place) * sizeof debt);
    return debt;
}

bool spi_parked_add(spi_parked *parked, uint64_t ns, uint64_t now) {
    size_t place = place_of(parked, spi_pinned_current);
    if (place == SPI_MAX_PARKED) {
        return false;
    }
    if (place == parked->count) {
        parked->debts[parked->count++] =
            (spi_debt){.labels = sp_pinned_capture(), .parked_at = now};
    }
    parked->debts[place].ns += ns;
    return true;
}

bool spi_parked_has(const spi_parked *parked, const sp_pinned *labels) {
    return place_of(parked, labels) < parked->count;
}

uint64_t spi_parked_take(spi_parked *parked) {
    size_t place = place_of(parked, spi_pinned_current);
    if (place == parked->count) {
        return 0;
    }
    spi_debt debt = take_at(parked, place);
    sp_pinned_release(debt.labels);
    return debt.ns;
}

bool spi_parked_is_overdue(const spi_parked *parked, uint64_t now) {
    return parked->count == SPI_MAX_PARKED ||
           (parked->count > 0 && now - parked->debts[0].parked_at > LONGEST_WAIT_NS);
}

spi_debt spi_parked_take_oldest(spi_parked *parked) {
    return take_at(parked, 0);
}

void spi_parked_clear(spi_parked *parked) {
    while (parked->count > 0) {
        sp_pinned_release(spi_parked_take_oldest(parked).labels);
    }
}

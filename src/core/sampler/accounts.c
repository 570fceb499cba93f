#include "accounts.h"

spi_credit spi_accounts_credit(spi_account account, uint64_t now, uint64_t struck_interval_ns) {
    spi_credit credit = {.next_deadline = UINT64_MAX};
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        spi_recorder *recorder = spi_recorder_in(slot);
        if (recorder == NULL) {
            continue;
        }
        if (recorder->deadlines.spacing.interval == struck_interval_ns) {
            spi_deadlines_move(&recorder->deadlines, now);
        }
        uint64_t ns = spi_deadlines_pass(&recorder->deadlines, now);
        recorder->owed_ns[account] += ns;
        if (ns > credit.most_ns) {
            credit.most_ns = ns;
        }
        if (recorder->deadlines.next < credit.next_deadline) {
            credit.next_deadline = recorder->deadlines.next;
        }
    }
    return credit;
}

void spi_accounts_set_aside(uint64_t began, uint64_t ns) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        spi_recorder *recorder = spi_recorder_in(slot);
        if (recorder != NULL && recorder->deadlines.last <= began) {
            recorder->deadlines.last += ns;
            recorder->deadlines.next += ns;
            recorder->owed_ns[SPI_ACCOUNT_PROFILER] += ns;
        }
    }
}

size_t spi_accounts_charge(spi_account account, uintptr_t struck_address) {
    size_t frames = 0;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (spi_recorder_in(slot) != NULL) {
            frames += spi_recorder_charge(spi_recorder_in(slot), account, struck_address);
        }
    }
    return frames;
}

bool spi_accounts_owe_metered_time(const sp_pinned *labels) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const spi_recorder *recorder = spi_recorder_in(slot);
        if (recorder != NULL && spi_recorder_owes_metered_time(recorder, labels)) {
            return true;
        }
    }
    return false;
}

bool spi_accounts_park(void) {
    bool has_overdue_debts = false;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        has_overdue_debts |=
            spi_recorder_in(slot) != NULL && spi_recorder_park(spi_recorder_in(slot));
    }
    return has_overdue_debts;
}

uint64_t spi_accounts_shortest_interval(void) {
    uint64_t shortest = 0;
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const spi_recorder *recorder = spi_recorder_in(slot);
        if (recorder != NULL &&
            (shortest == 0 || recorder->deadlines.spacing.interval < shortest)) {
            shortest = recorder->deadlines.spacing.interval;
        }
    }
    return shortest;
}

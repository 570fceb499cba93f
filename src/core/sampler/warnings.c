#include "warnings.h"

#include "recorder.h"

static const char *const messages[SPI_WARNINGS] = {
    [SPI_WARNING_NULL_NAME] = "a scope, label, mark or counter had no name",
    [SPI_WARNING_SCOPE_TOO_DEEP] = "a scope was begun inside 128 open ones",
    [SPI_WARNING_SCOPE_LEFT_OPEN] = "a scope was left open",
    [SPI_WARNING_SCOPE_NOT_OPEN] =
        "a scope was ended twice, or by code that the guest called in it",
    [SPI_WARNING_TOO_MANY_LABELS] = "a label was set beyond the limit of 16",
};

void spi_warn(spi_warning warning) {
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (spi_sessions[slot] != NULL) {
            spi_recorder *recorder = spi_sessions[slot]->source_state;
            recorder->warnings.total++;
            recorder->warnings.unwritten[warning]++;
        }
    }
}

void spi_warnings_write(spi_warnings *warnings, spi_event_target target) {
    for (size_t warning = 0; warning < SPI_WARNINGS; warning++) {
        uint64_t count = warnings->unwritten[warning];
        if (count > 0 && spi_write_warning(target, messages[warning], count)) {
            warnings->unwritten[warning] -= count;
        }
    }
}

uint64_t sp_session_warnings(const sp_session *session) {
    const spi_recorder *recorder = session != NULL ? session->source_state : NULL;
    return recorder != NULL ? recorder->warnings.total : 0;
}

/* Turns a tool's providers and their arguments into a session. */
#include "tracing.h"

#include "arguments.h"
#include "sampler/callspec.h"
#include "sampler/counters.h"

#define MS_PER_SECOND 1000.0

/* With one byte too many, so that a callspec that was cut to fit is refused. */
#define CALLSPEC_CAPACITY (SPI_MAX_CALLSPEC + 2)

/* Returns false for a value that the session could not check itself. */
static bool configure(sp_session_config *config, const char *arguments, char *callspec) {
    config->interval_ms = spi_argument_number(arguments, "IntervalMs", config->interval_ms);
    if (spi_argument_text(arguments, "Callspec", callspec, CALLSPEC_CAPACITY)) {
        config->callspec = callspec;
    }
    double bytes =
        spi_argument_number(arguments, "AllocationIntervalBytes", config->allocation_interval);
    if (bytes < 0 || bytes > UINT32_MAX) {
        return false;
    }
    config->allocation_interval = (uint32_t)bytes;

    double counter_seconds = spi_argument_number(arguments, "EventCounterIntervalSec", 0);
    if (counter_seconds < 0 || counter_seconds > SPI_MAX_COUNTER_INTERVAL_MS / MS_PER_SECOND) {
        return false;
    }
    if (counter_seconds > 0) {
        config->counter_interval_ms = (uint32_t)(counter_seconds * MS_PER_SECOND + 0.5);
    }
    return true;
}

spi_status spi_tracing_start(const spi_request *request, sp_session_config config,
                             sp_session **session) {
    char callspec[CALLSPEC_CAPACITY];
    for (size_t index = 0; index < request->provider_count; index++) {
        if (!configure(&config, request->arguments[index], callspec)) {
            return SPI_STATUS_BAD_ARGUMENT;
        }
    }
    config.providers = request->filters;
    config.provider_count = request->provider_count;

    sp_result result = sp_session_start(&config, session);
    if (result == SP_ERROR_MEMORY || result == SP_ERROR_LIMIT) {
        return SPI_STATUS_OUT_OF_MEMORY;
    }
    return result == SP_OK ? SPI_STATUS_OK : SPI_STATUS_BAD_ARGUMENT;
}

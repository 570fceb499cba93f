#include "settings.h"

#include "sampler/callspec.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The limits of sp_session_config. */
#define MIN_INTERVAL_MS 0.01
#define MAX_INTERVAL_MS 60000
#define MIN_ALLOCATION_INTERVAL 64

const char *spi_wasi_variable(const char *name) {
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

static bool reject(const char *name, const char *rule) {
    dprintf(STDERR_FILENO, "samplepoint: not recording: %s is \"%s\", but %s\n", name, getenv(name),
            rule);
    return false;
}

static bool parse_number(const char *text, double min, double max, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return *end == '\0' && *number >= min && *number <= max;
}

static bool read_interval(sp_session_config *config) {
    const char *name = "SAMPLEPOINT_INTERVAL_MS";
    const char *text = spi_wasi_variable(name);
    if (text == NULL ||
        parse_number(text, MIN_INTERVAL_MS, MAX_INTERVAL_MS, &config->interval_ms)) {
        return true;
    }
    return reject(name, "it must be a number of milliseconds from 0.01 to 60000");
}

static bool read_callspec(sp_session_config *config) {
    const char *name = "SAMPLEPOINT_CALLSPEC";
    config->callspec = spi_wasi_variable(name);
    if (config->callspec == NULL || spi_callspec_is_valid(config->callspec)) {
        return true;
    }
    return reject(name, sp_result_text(SP_ERROR_CALLSPEC));
}

static bool read_allocation_interval(sp_session_config *config) {
    const char *name = "SAMPLEPOINT_ALLOCATION_INTERVAL";
    const char *text = spi_wasi_variable(name);
    if (text == NULL) {
        return true;
    }
    double bytes = 0;
    if (!parse_number(text, MIN_ALLOCATION_INTERVAL, UINT32_MAX, &bytes) ||
        bytes != (uint32_t)bytes) {
        return reject(name, "it must be a whole number of bytes from 64 to 4294967295");
    }
    config->allocation_interval = (uint32_t)bytes;
    return true;
}

bool spi_wasi_read_settings(sp_session_config *config) {
    bool are_valid = read_interval(config);
    are_valid &= read_callspec(config);
    are_valid &= read_allocation_interval(config);
    return are_valid;
}

/* Records a WASI module from start-up to exit, into the file that SAMPLEPOINT_OUTPUT names. */
#include "sampler/recorder.h"
#include "sampler/lifecycle.h"
#include "settings.h"
#include "trace_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The first that is not the C library's, so that the program's constructors are recorded. */
#define FIRST_PRIORITY 101
/* As the samplepoint command exits after an error of its own. */
#define EXIT_CANNOT_RECORD 2

static struct {
    sp_session *session; /* null if nothing is recorded */
    spi_trace_file file;
    char *path; /* a copy, since the program may change its environment */
} tracing = {.file.descriptor = -1};

static void report_file_error(const char *consequence) {
    dprintf(STDERR_FILENO, "samplepoint: %s: cannot write %s (SAMPLEPOINT_OUTPUT): %s\n",
            consequence, tracing.path, spi_trace_file_error(&tracing.file));
}

static void end_with(void (*stop)(void)) {
    if (tracing.session == NULL || tracing.session->state == SPI_SESSION_STOPPED) {
        return;
    }
    stop();
    if (tracing.file.error != 0) {
        report_file_error("the trace is incomplete");
    }
}

static void stop_cleanly(void) {
    sp_session_stop(tracing.session);
}

static void end_at_exit(void) {
    end_with(stop_cleanly);
}

static bool begin(const char *path) {
    sp_session_config config = {
        .sink = spi_trace_file_write,
        .sink_context = &tracing.file,
        .flush_interval_ms = 20,
    };
    if (!spi_wasi_read_settings(&config)) {
        return false;
    }
    sp_session *session = NULL;
    tracing.path = strdup(path);
    bool has_memory = tracing.path != NULL && atexit(end_at_exit) == 0;
    sp_result result = has_memory ? sp_session_start(&config, &session) : SP_ERROR_MEMORY;
    if (result != SP_OK) {
        dprintf(STDERR_FILENO, "samplepoint: not recording: %s\n", sp_result_text(result));
        return false;
    }
    /* With its header written, the trace can be read however the program ends. */
    if (!spi_trace_file_open(&tracing.file, path) || sp_session_flush(session) != SP_OK) {
        report_file_error("not recording");
        sp_session_release(session);
        return false;
    }
    tracing.session = session;
    return true;
}

/* Ends the trace if the program has not. Returns how many samples it has, or -1 if it is broken. */
static double finish(void) {
    end_with(spi_lifecycle_interrupt);
    if (tracing.session == NULL || tracing.file.error != 0) {
        return -1;
    }
    const spi_recorder *recorder = tracing.session->source_state;
    return (double)recorder->sample_count;
}

/*
 * What js/runtimes/wasi/command.ts reads and writes. It is data because, with some C libraries,
 * calling an exported function would run the program's constructors and destructors again.
 */
struct {
    double (*finish)(void);
    uint32_t must_record; /* rather than run unrecorded, the module then exits */
} spi_wasi_control = {.finish = finish};

__attribute__((constructor(FIRST_PRIORITY))) static void begin_if_asked(void) {
    static bool has_run;
    const char *path = spi_wasi_variable("SAMPLEPOINT_OUTPUT");
    if (path == NULL || has_run) {
        return;
    }
    has_run = true;
    if (!begin(path) && spi_wasi_control.must_record) {
        _Exit(EXIT_CANNOT_RECORD);
    }
    errno = 0;
}

_Noreturn void __real_abort(void);

_Noreturn void __wrap_abort(void) {
    end_with(spi_lifecycle_interrupt);
    __real_abort();
}

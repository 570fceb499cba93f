/* OProfile's agent API. Its library is loaded at run time, so building needs nothing of it. */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "listener.h"

#define LIBRARY "libopagent.so.1"

/* The agent's struct debug_line_info. */
typedef struct agent_line {
    unsigned long address;
    unsigned int line;
    const char *file;
} agent_line;

typedef struct agent {
    void *library;
    void *handle;
    void *(*open)(void);
    int (*close)(void *handle);
    int (*write_code)(void *handle, const char *symbol, uint64_t address, const void *code,
                      unsigned int size);
    int (*write_lines)(void *handle, const void *code, size_t count, const agent_line *lines);
    int (*unload)(void *handle, uint64_t address);
} agent;

/* OProfile installs it outside the linker's usual folders. */
static void *load_library(void) {
    static const char *const paths[] = {
        LIBRARY,
        "/usr/local/lib/oprofile/" LIBRARY,
        "/usr/lib64/oprofile/" LIBRARY,
        "/usr/lib/oprofile/" LIBRARY,
        "/usr/lib/x86_64-linux-gnu/oprofile/" LIBRARY,
    };
    void *library = NULL;
    for (size_t index = 0; library == NULL && index < sizeof paths / sizeof paths[0]; index++) {
        library = dlopen(paths[index], RTLD_NOW | RTLD_LOCAL);
    }
    return library;
}

/* ISO C has no cast from an object pointer to a function pointer. */
static bool bind(void *library, const char *name, void *function_pointer) {
    void *found = dlsym(library, name);
    memcpy(function_pointer, &found, sizeof found);
    return found != NULL;
}

static bool start_agent(agent *self, spn_problem *problem) {
    self->library = load_library();
    if (self->library == NULL || !bind(self->library, "op_open_agent", &self->open) ||
        !bind(self->library, "op_close_agent", &self->close) ||
        !bind(self->library, "op_write_native_code", &self->write_code) ||
        !bind(self->library, "op_write_debug_line_info", &self->write_lines) ||
        !bind(self->library, "op_unload_native_code", &self->unload)) {
        return spn_fail(problem, "cannot load OProfile's " LIBRARY ". Install OProfile with its "
                                 "JIT support, or add the library's folder to LD_LIBRARY_PATH");
    }
    self->handle = self->open();
    return self->handle != NULL ||
           spn_fail(problem,
                    "OProfile's agent cannot start: %s. Make sure that you may write to "
                    "/tmp/.oprofile, and start this command from operf",
                    strerror(errno));
}

static bool open_agent(void **state, const char *folder, spn_problem *problem) {
    (void)folder;
    agent *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return spn_fail(problem, "out of memory");
    }
    if (start_agent(self, problem)) {
        *state = self;
        return true;
    }
    if (self->library != NULL) {
        dlclose(self->library);
    }
    free(self);
    return false;
}

static bool write_lines(const agent *self, const spn_code *code) {
    agent_line *lines = calloc(code->line_count, sizeof *lines);
    if (lines == NULL) {
        return false;
    }
    for (size_t index = 0; index < code->line_count; index++) {
        const spn_line *line = &code->lines[index];
        lines[index] = (agent_line){(uintptr_t)code->start + line->offset, line->line,
                                    code->frames[line->frame].file};
    }
    bool is_written = self->write_lines(self->handle, code->start, code->line_count, lines) == 0;
    free(lines);
    return is_written;
}

/* Unlike perf, the agent wants the lines after their code. */
static bool write_function(void *state, const spn_code *code, void **note, spn_problem *problem) {
    (void)note;
    const agent *self = state;
    if (self->write_code(self->handle, code->symbol, (uintptr_t)code->start, code->start,
                         (unsigned)code->size) != 0 ||
        (code->line_count > 0 && !write_lines(self, code))) {
        return spn_fail(problem,
                        "OProfile's agent cannot write: %s. Make sure that /tmp/.oprofile has room",
                        strerror(errno));
    }
    return true;
}

static void unload_function(void *state, const uint8_t *start, void *note) {
    (void)note;
    const agent *self = state;
    self->unload(self->handle, (uintptr_t)start);
}

static void close_agent(void *state) {
    agent *self = state;
    self->close(self->handle);
    dlclose(self->library);
    free(self);
}

const spn_listener spn_oprofile_listener = {.name = "oprofile",
                                            .open = open_agent,
                                            .code_loaded = write_function,
                                            .code_freed = unload_function,
                                            .close = close_agent};

/* Intel's JIT profiling API. Its static library passes each event on to VTune's collector. */
#include "listener.h"

#ifdef SPN_HAS_INTEL_API

#include <jitprofiling.h>
#include <stdlib.h>
#include <string.h>

static bool find_collector(void **state, const char *folder, spn_problem *problem) {
    (void)state, (void)folder;
    return iJIT_IsProfilingActive() == iJIT_SAMPLING_ON ||
           spn_fail(problem, "VTune is not collecting. Start this command from VTune, as in: "
                             "vtune -collect hotspots -- COMMAND");
}

/* A method has one source file, so what was inlined from another gets the line of its call. */
static uint32_t line_in_own_file(const spn_code *code, const spn_line *line) {
    const spn_frame *frame = &code->frames[line->frame];
    uint32_t number = line->line;
    while (strcmp(frame->file, code->frames[0].file) != 0) {
        number = frame->call_line;
        frame = &code->frames[frame->parent];
    }
    return number;
}

static bool load_method(void *state, const spn_code *code, void **note, spn_problem *problem) {
    (void)state;
    LineNumberInfo *table = NULL;
    if (code->line_count > 0 && (table = calloc(code->line_count, sizeof *table)) == NULL) {
        return spn_fail(problem, "out of memory");
    }
    for (size_t index = 0; index < code->line_count; index++) {
        /* Here an offset is where a line ends. */
        table[index] = (LineNumberInfo){spn_line_end(code, index),
                                        line_in_own_file(code, &code->lines[index])};
    }
    iJIT_Method_Load method = {
        .method_id = iJIT_GetNewMethodID(),
        .method_name = (char *)code->symbol,
        .method_load_address = (void *)code->start,
        .method_size = (unsigned)code->size,
        .line_number_size = (unsigned)code->line_count,
        .line_number_table = table,
        .source_file_name = code->frame_count > 0 ? (char *)code->frames[0].file : NULL,
    };
    iJIT_NotifyEvent(iJVM_EVENT_TYPE_METHOD_LOAD_FINISHED, &method);
    free(table);
    *note = (void *)(uintptr_t)method.method_id;
    return true;
}

static void unload_method(void *state, const uint8_t *start, void *note) {
    (void)state;
    iJIT_Method_Load method = {.method_id = (unsigned)(uintptr_t)note,
                               .method_load_address = (void *)start};
    iJIT_NotifyEvent(iJVM_EVENT_TYPE_METHOD_UNLOAD_START, &method);
}

static void shut_down(void *state) {
    (void)state;
    iJIT_NotifyEvent(iJVM_EVENT_TYPE_SHUTDOWN, NULL);
}

const spn_listener spn_vtune_listener = {.name = "vtune",
                                         .open = find_collector,
                                         .code_loaded = load_method,
                                         .code_freed = unload_method,
                                         .close = shut_down};

#else

static bool refuse(void **state, const char *folder, spn_problem *problem) {
    (void)state, (void)folder;
    return spn_fail(problem, "Intel's JIT profiling library was not found. Set VTUNE_PROFILER_DIR "
                             "to VTune's folder, or activate a conda environment that has "
                             "ittapi-static");
}

const spn_listener spn_vtune_listener = {.name = "vtune", .open = refuse};

#endif

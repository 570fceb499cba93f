/* perf-PID.map: one line of address, size and name for each function. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "record_file.h"

static bool open_map(void **state, const char *folder, spn_problem *problem) {
    *state = spn_record_file_create(folder, "perf", "map", problem);
    return *state != NULL;
}

static bool write_line(void *state, const spn_code *code, void **note, spn_problem *problem) {
    (void)note;
    spn_record_file *file = state;
    char range[40];
    snprintf(range, sizeof range, "%" PRIxPTR " %zx ", (uintptr_t)code->start, code->size);
    spi_bytes_append(&file->pending, range, strlen(range));
    spi_bytes_append(&file->pending, code->symbol, strlen(code->symbol));
    spi_bytes_u8(&file->pending, '\n');
    return spn_record_file_commit(file, problem);
}

static void close_map(void *state) {
    spn_record_file_close(state);
}

const spn_listener spn_perf_map_listener = {
    .name = "perf-map", .open = open_map, .code_loaded = write_line, .close = close_map};

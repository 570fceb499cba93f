/* tiny PROGRAM [TRACE] */
#include "tiny.h"

#include <inttypes.h>
#include <samplepoint/session.h>
#include <stdio.h>
#include <stdlib.h>

static sp_session *session;

void tiny_fail(const char *file, uint32_t line, const char *message) {
    fprintf(stderr, "%s:%" PRIu32 ": %s\n", file, line, message);
    exit(EXIT_FAILURE);
}

static bool write_to_file(void *file, const uint8_t *bytes, size_t size, uint64_t offset) {
    return fseek(file, (long)offset, SEEK_SET) == 0 && fwrite(bytes, 1, size, file) == size &&
           fflush(file) == 0;
}

static void stop_recording(void) {
    sp_result result = sp_session_stop(session);
    if (result != SP_OK) {
        fprintf(stderr, "the trace is incomplete: %s\n", sp_result_text(result));
    }
    sp_session_release(session);
}

static void start_recording(const char *path) {
    const sp_session_config config = {.sink = write_to_file, .sink_context = fopen(path, "wb")};
    if (config.sink_context == NULL) {
        perror(path);
        return;
    }
    sp_result result = sp_session_start(&config, &session);
    if (result != SP_OK) {
        fprintf(stderr, "not recording: %s\n", sp_result_text(result));
        return;
    }
    atexit(stop_recording);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "usage: tiny PROGRAM [TRACE]\n");
        return EXIT_FAILURE;
    }
    if (argc == 3) {
        start_recording(argv[2]);
    }

    static program program;
    tiny_compile(&program, argv[1]);
    const word *main_word = tiny_find_word(&program, "main");
    if (main_word == NULL) {
        tiny_fail(argv[1], 1, "there is no word main");
    }
    machine machine = {.program = &program};
    tiny_run(&machine, main_word);
    return EXIT_SUCCESS;
}

/* qjs.wasm: the JavaScript command as a WASI module. */
#include "command.h"

#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2
#define KIB 1024
#define MIN_STACK_KIB 64

/* Only the host knows how much its own stack allows. Returns 0 if the variable is bad. */
static size_t stack_limit(void) {
    const char *text = getenv("SAMPLEPOINT_QJS_STACK_KB");
    if (text == NULL || text[0] == '\0') {
        return SPQ_DEFAULT_STACK_LIMIT;
    }
    char *end = NULL;
    long kib = strtol(text, &end, 10);
    long max_kib = SPQ_LARGE_STACK_LIMIT / KIB;
    if (*end != '\0' || kib < MIN_STACK_KIB || kib > max_kib) {
        fprintf(stderr, "qjs: SAMPLEPOINT_QJS_STACK_KB is \"%s\", but it must be from %d to %ld\n",
                text, MIN_STACK_KIB, max_kib);
        return 0;
    }
    return (size_t)kib * KIB;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: qjs.wasm SCRIPT [ARGS...]\n", stderr);
        return EXIT_USAGE;
    }
    size_t limit = stack_limit();
    return limit == 0 ? EXIT_USAGE : spq_command_main(argc, argv, limit);
}

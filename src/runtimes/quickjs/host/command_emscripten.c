/* The command as js/runtimes/quickjs/command.ts calls it. */
#include "command.h"

#include <emscripten.h>
#include <time.h>

/* In imports.js. */
void spq_js_sleep(double milliseconds);

/* Emscripten's own would spin. */
int __wrap_nanosleep(const struct timespec *duration, struct timespec *remaining) {
    (void)remaining;
    spq_js_sleep((double)duration->tv_sec * 1e3 + (double)duration->tv_nsec / 1e6);
    return 0;
}

EMSCRIPTEN_KEEPALIVE int spq_command_run(int argc, char **argv) {
    return spq_command_main(argc, argv, SPQ_LARGE_STACK_LIMIT);
}

/* os.clock. Emscripten's clock() moves in whole milliseconds, and overflows in 36 minutes. */
#include "lprefix.h"

#include <time.h>

#ifdef __EMSCRIPTEN__

#include <emscripten.h>

static double start_ms;

__attribute__((constructor)) static void note_start(void) {
    start_ms = emscripten_get_now();
}

double spl_clock_seconds(void) {
    return (emscripten_get_now() - start_ms) / 1000;
}

#else

double spl_clock_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

#endif

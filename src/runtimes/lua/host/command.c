/* The `lua` command itself, so that `samplepoint run` gives a script exactly what that would. */
#define _DEFAULT_SOURCE /* clearenv */
#define main stock_main
#include "lua.c" /* NOLINT(bugprone-suspicious-include): its helpers are static */
#undef main

#include <emscripten.h>

/* The strings become the environment, so they must stay alive. Both arrays end with null. */
EMSCRIPTEN_KEEPALIVE int spl_command_run(int argc, char **argv, char **environment,
                                         bool is_terminal) {
    clearenv();
    for (char **variable = environment; *variable != NULL; variable++) {
        putenv(*variable);
    }
    (void)setvbuf(stdout, NULL, is_terminal ? _IOLBF : _IOFBF, BUFSIZ);

    SPL_HOST_PLUMBING(pmain);
    SPL_HOST_PLUMBING(msghandler);
    return stock_main(argc, argv);
}

EMSCRIPTEN_KEEPALIVE void spl_command_flush(void) {
    (void)fflush(NULL);
}

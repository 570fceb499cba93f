/* The JavaScript command behind `samplepoint run`. It needs only a POSIX C library. */
#ifndef SPQ_COMMAND_H
#define SPQ_COMMAND_H

#include <stddef.h>

/*
 * QuickJS measures the C stack, but a call takes up to eight times as much of the WebAssembly
 * engine's own stack, whose overflow cannot be caught. These limits allow about 350 and 12,000
 * calls. They suit Node's default stack of 1 MB, and that of js/cli/run/large-stack.ts.
 */
#define SPQ_DEFAULT_STACK_LIMIT ((size_t)120 * 1024)
#define SPQ_LARGE_STACK_LIMIT ((size_t)4 * 1024 * 1024)

/* Runs the script `argv[1]` with its jobs and timers, and returns the exit code. Call it once. */
int spq_command_main(int argc, char **argv, size_t stack_limit);

#endif

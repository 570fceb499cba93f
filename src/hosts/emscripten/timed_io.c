/*
 * Times the C library's real reads and writes, through the linker's --wrap. Most calls of a
 * runtime's I/O builtins only touch a buffer, and so need no look at the clock.
 */
#include "samplepoint/runtime.h"

#include <stdio.h>

size_t __real___stdio_read(FILE *file, unsigned char *bytes, size_t size);
size_t __real___stdio_write(FILE *file, const unsigned char *bytes, size_t size);

size_t __wrap___stdio_read(FILE *file, unsigned char *bytes, size_t size) {
    sp_lmf record;
    sp_lmf_push_timed(&record, NULL);
    size_t done = __real___stdio_read(file, bytes, size);
    sp_lmf_pop(&record);
    return done;
}

size_t __wrap___stdio_write(FILE *file, const unsigned char *bytes, size_t size) {
    sp_lmf record;
    sp_lmf_push_timed(&record, NULL);
    size_t done = __real___stdio_write(file, bytes, size);
    sp_lmf_pop(&record);
    return done;
}

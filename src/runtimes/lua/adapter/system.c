/* Where Emscripten's C library differs from what Lua scripts expect. */
#include "lprefix.h"

#include <emscripten.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

static double start_ms;

__attribute__((constructor)) static void note_start(void) {
    start_ms = emscripten_get_now();
}

double spl_clock_seconds(void) {
    return (emscripten_get_now() - start_ms) / 1000;
}

/* From Math.random, which unlike `crypto` every host has. Its float has only 24 bits. */
uint64_t spl_random_seed(void) {
    const int bits_per_draw = 16;
    uint64_t seed = 0;
    for (int bits = 0; bits < 64; bits += bits_per_draw) {
        seed = (seed << bits_per_draw) ^ (uint64_t)(emscripten_random() * (1 << bits_per_draw));
    }
    return seed;
}

int spl_fseek(FILE *file, int64_t offset, int whence) {
    if (file != stdout) {
        return fseeko(file, offset, whence);
    }
    return fflush(file) == 0 && lseek(STDOUT_FILENO, offset, whence) >= 0 ? 0 : -1;
}

/* Only after spl_fseek, which has emptied the buffer. */
int64_t spl_ftell(FILE *file) {
    return file != stdout ? ftello(file) : lseek(STDOUT_FILENO, 0, SEEK_CUR);
}

int spl_file_errno(void) {
    return errno != 0 ? errno : EBADF;
}

bool spl_has_locale(const char *name) {
    static const char *const names[] = {"", "C", "POSIX", "C.UTF-8"};
    bool is_known = name == NULL;
    for (size_t index = 0; index < sizeof names / sizeof *names && !is_known; index++) {
        is_known = strcmp(name, names[index]) == 0;
    }
    return is_known;
}

int spl_familiar_errno(int code) {
    /* In the order, from 1, that Linux, macOS and Windows all but agree on. */
    static const uint8_t codes[] = {
        EPERM,  ENOENT,  ESRCH,  EINTR,  EIO,    ENXIO,   E2BIG,  ENOEXEC, EBADF,
        ECHILD, EAGAIN,  ENOMEM, EACCES, EFAULT, ENOTBLK, EBUSY,  EEXIST,  EXDEV,
        ENODEV, ENOTDIR, EISDIR, EINVAL, ENFILE, EMFILE,  ENOTTY, ETXTBSY, EFBIG,
        ENOSPC, ESPIPE,  EROFS,  EMLINK, EPIPE,  EDOM,    ERANGE,
    };
    for (int index = 0; index < (int)sizeof codes; index++) {
        if (codes[index] == code) {
            return index + 1;
        }
    }
    return code;
}

/* Where Emscripten's C library differs from what Lua scripts expect. */
#include "lprefix.h"

#include <emscripten.h>
#include <errno.h>

static double start_ms;

__attribute__((constructor)) static void note_start(void) {
    start_ms = emscripten_get_now();
}

double spl_clock_seconds(void) {
    return (emscripten_get_now() - start_ms) / 1000;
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

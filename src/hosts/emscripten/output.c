/*
 * Hands standard output and error to js/runtimes/shared/guest.ts as bytes, through the linker's
 * --wrap. Emscripten's own terminal drops a zero byte, or takes it for the end of a line.
 */
#include <unistd.h>
#include <wasi/api.h>

/* In output.js. */
void spi_js_output(int file, const uint8_t *bytes, size_t size);

__wasi_errno_t __real___wasi_fd_write(__wasi_fd_t file, const __wasi_ciovec_t *pieces, size_t count,
                                      __wasi_size_t *written)
    __attribute__((import_module("wasi_snapshot_preview1"), import_name("fd_write")));

__wasi_errno_t __wrap___wasi_fd_write(__wasi_fd_t file, const __wasi_ciovec_t *pieces, size_t count,
                                      __wasi_size_t *written) {
    if (file != STDOUT_FILENO && file != STDERR_FILENO) {
        return __real___wasi_fd_write(file, pieces, count, written);
    }
    *written = 0;
    for (size_t index = 0; index < count; index++) {
        spi_js_output((int)file, pieces[index].buf, pieces[index].buf_len);
        *written += pieces[index].buf_len;
    }
    return __WASI_ERRNO_SUCCESS;
}

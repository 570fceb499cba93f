/* Times the system calls that can wait, through the linker's --wrap. */
#include "samplepoint/runtime.h"

#include <wasi/api.h>

#define TIMED(call, parameters, arguments)              \
    __wasi_errno_t __real_##call parameters;            \
    __wasi_errno_t __wrap_##call parameters {           \
        sp_lmf record;                                  \
        sp_lmf_push_timed(&record, NULL);               \
        __wasi_errno_t error = __real_##call arguments; \
        sp_lmf_pop(&record);                            \
        return error;                                   \
    }

TIMED(__wasi_fd_read,
      (__wasi_fd_t file, const __wasi_iovec_t *parts, size_t count, __wasi_size_t *done),
      (file, parts, count, done))

TIMED(__wasi_fd_write,
      (__wasi_fd_t file, const __wasi_ciovec_t *parts, size_t count, __wasi_size_t *done),
      (file, parts, count, done))

TIMED(__wasi_fd_pread,
      (__wasi_fd_t file, const __wasi_iovec_t *parts, size_t count, __wasi_filesize_t offset,
       __wasi_size_t *done),
      (file, parts, count, offset, done))

TIMED(__wasi_fd_pwrite,
      (__wasi_fd_t file, const __wasi_ciovec_t *parts, size_t count, __wasi_filesize_t offset,
       __wasi_size_t *done),
      (file, parts, count, offset, done))

TIMED(__wasi_poll_oneoff,
      (const __wasi_subscription_t *awaited, __wasi_event_t *events, __wasi_size_t count,
       __wasi_size_t *done),
      (awaited, events, count, done))

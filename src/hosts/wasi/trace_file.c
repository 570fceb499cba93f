#include "trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool spi_trace_file_open(spi_trace_file *file, const char *path) {
    file->descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file->descriptor < 0) {
        file->error = errno;
        return false;
    }
    struct stat status;
    file->is_seekable = fstat(file->descriptor, &status) == 0 && S_ISREG(status.st_mode);
    return true;
}

/* Writing at an offset makes it harmless to repeat a write that Ctrl-C or a full disk cut. */
static ssize_t write_some(const spi_trace_file *file, const uint8_t *bytes, size_t size,
                          uint64_t offset) {
    return file->is_seekable ? pwrite(file->descriptor, bytes, size, (off_t)offset)
                             : write(file->descriptor, bytes, size);
}

bool spi_trace_file_write(void *context, const uint8_t *bytes, size_t size, uint64_t offset) {
    spi_trace_file *file = context;
    for (size_t done = 0; done < size;) {
        ssize_t written = write_some(file, bytes + done, size - done, offset + done);
        if (written <= 0) {
            file->error = written < 0 ? errno : EIO;
            return false;
        }
        done += (size_t)written;
    }
    file->error = 0;
    return true;
}

const char *spi_trace_file_error(const spi_trace_file *file) {
    switch (file->error) {
    case ENOTCAPABLE:
        return "it is outside the folders that the host has preopened";
    case ENOENT: /* which newer C libraries say in both cases */
        return "its folder does not exist, or the host has not preopened it";
    default:
        return strerror(file->error);
    }
}

#include "record_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *advice_for(int error) {
    switch (error) {
    case ENOSPC:
    case EDQUOT:
        return "Free some space there";
    case EFBIG:
        return "Raise the limit on file sizes (ulimit -f)";
    case EEXIST:
        return "Remove what is there, or run again to get another name";
    default:
        return "Make sure that its folder exists and that you may write to it";
    }
}

static bool fail_to_write(const spn_record_file *file, int error, spn_problem *problem) {
    return spn_fail(problem, "cannot write %s: %s. %s", file->path, strerror(error),
                    advice_for(error));
}

/*
 * The name can be guessed, so what is there is never opened: it may be a link to a victim. It is
 * most likely from an earlier process with our id, and is replaced if we have the right to.
 */
static int create_afresh(const char *path) {
    unlink(path);
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

spn_record_file *spn_record_file_create(const char *folder, const char *prefix,
                                        const char *extension, spn_problem *problem) {
    spn_record_file *file = calloc(1, sizeof *file);
    if (file == NULL) {
        spn_fail(problem, "out of memory");
        return NULL;
    }
    int length = snprintf(file->path, sizeof file->path, "%s/%s-%d.%s", folder, prefix,
                          (int)getpid(), extension);
    bool fits = length < (int)sizeof file->path;
    file->descriptor = fits ? create_afresh(file->path) : -1;
    if (file->descriptor < 0) {
        fail_to_write(file, fits ? errno : ENAMETOOLONG, problem);
        free(file);
        return NULL;
    }
    return file;
}

/* Returns 0, or an error number. */
static int write_pending(const spn_record_file *file) {
    const spi_bytes *pending = &file->pending;
    for (size_t done = 0; done < pending->size;) {
        ssize_t written = pwrite(file->descriptor, pending->data + done, pending->size - done,
                                 file->size + (off_t)done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            return written == 0 ? ENOSPC : errno;
        }
    }
    return 0;
}

bool spn_record_file_commit(spn_record_file *file, spn_problem *problem) {
    if (file->pending.has_failed) {
        return spn_fail(problem, "out of memory");
    }
    int error = write_pending(file);
    if (error == 0) {
        file->size += (off_t)file->pending.size;
    } else if (ftruncate(file->descriptor, file->size) != 0) {
        error = errno;
    }
    file->pending.size = 0;
    return error == 0 || fail_to_write(file, error, problem);
}

void spn_record_file_close(spn_record_file *file) {
    close(file->descriptor);
    spi_bytes_free(&file->pending);
    free(file);
}

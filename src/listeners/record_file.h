/* A file that only ever holds whole records, and may lie in a folder that strangers can write. */
#ifndef SPN_RECORD_FILE_H
#define SPN_RECORD_FILE_H

#include <limits.h>
#include <sys/types.h>

#include "samplepoint/private/bytes.h"
#include "listener.h"

typedef struct spn_record_file {
    int descriptor;
    off_t size;
    spi_bytes pending; /* what the next commit writes */
    char path[PATH_MAX];
} spn_record_file;

/* Makes FOLDER/PREFIX-PID.EXTENSION, for its owner alone. Returns null on failure. */
spn_record_file *spn_record_file_create(const char *folder, const char *prefix,
                                        const char *extension, spn_problem *problem);

/* Writes all that is pending, or none of it. */
bool spn_record_file_commit(spn_record_file *file, spn_problem *problem);

void spn_record_file_close(spn_record_file *file);

#endif

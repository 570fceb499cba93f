/* The file that a WASI module's session streams into. */
#ifndef SPI_WASI_TRACE_FILE_H
#define SPI_WASI_TRACE_FILE_H

#include "samplepoint/base.h"

typedef struct spi_trace_file {
    int descriptor; /* negative until it is open */
    bool is_seekable;
    int error; /* the errno of the latest attempt to open or write it, or 0 */
} spi_trace_file;

bool spi_trace_file_open(spi_trace_file *file, const char *path);

/* An sp_sink whose context is the file. */
bool spi_trace_file_write(void *context, const uint8_t *bytes, size_t size, uint64_t offset);

/* Why the latest attempt failed. */
const char *spi_trace_file_error(const spi_trace_file *file);

#endif

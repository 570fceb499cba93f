/* Parses the one message that a tool sends on a connection. Its bytes are not trusted. */
#ifndef SPI_MESSAGE_H
#define SPI_MESSAGE_H

#include "samplepoint/session.h"

#define SPI_MESSAGE_MAGIC "DOTNET_IPC_V1"
#define SPI_MESSAGE_HEADER_SIZE 20
#define SPI_MAX_MESSAGE_SIZE UINT16_MAX
#define SPI_MAX_PROVIDERS 64

/* Failures are the HRESULTs that go into an error reply. */
typedef uint32_t spi_status;
#define SPI_STATUS_OK 0U
#define SPI_STATUS_INCOMPLETE 1U /* more bytes must come */
#define SPI_STATUS_OUT_OF_MEMORY 0x8007000EU
#define SPI_STATUS_BAD_ARGUMENT 0x80070057U
#define SPI_STATUS_BAD_ENCODING 0x80131384U
#define SPI_STATUS_UNKNOWN_COMMAND 0x80131385U /* on which tools try an older command */
#define SPI_STATUS_BAD_MAGIC 0x80131386U
#define SPI_STATUS_NOT_SUPPORTED 0x80131515U

/* As on the wire: the set in the low byte, and the id in the high one. */
typedef enum spi_command {
    SPI_COMMAND_STOP_TRACING = 0x0102,
    SPI_COMMAND_COLLECT_TRACING = 0x0202,
    SPI_COMMAND_PROCESS_INFO = 0x0004,
    SPI_COMMAND_RESUME_RUNTIME = 0x0104
} spi_command;

typedef struct spi_request {
    spi_command command; /* every version of CollectTracing is given as the first */
    uint64_t trace_id;
    size_t provider_count;
    sp_provider_filter filters[SPI_MAX_PROVIDERS];
    const char *arguments[SPI_MAX_PROVIDERS]; /* of each filter; never null */
    char *texts;                              /* holds the names and arguments, as UTF-8 */
} spi_request;

/* Bytes after the message are ignored. Whatever the result, the caller frees `request->texts`. */
spi_status spi_message_parse(const uint8_t *bytes, size_t size, spi_request *request);

#endif

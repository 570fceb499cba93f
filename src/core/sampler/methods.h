/* A session's method table: its own copy of each function that it has met. */
#ifndef SPI_METHODS_H
#define SPI_METHODS_H

#include "callspec.h"
#include "samplepoint/private/hash.h"
#include "samplepoint/runtime.h"

#define SPI_MAX_NAME 256
#define SPI_MAX_CHUNK 512

/* The values are part of the trace format. */
typedef enum spi_method_kind {
    SPI_METHOD_SCRIPT = 0,
    SPI_METHOD_NATIVE = 1,
    SPI_METHOD_BRACKETED = 2,
    SPI_METHOD_SCOPE = 3
} spi_method_kind;

/* In the trace a method owns one address for each of its lines, so stacks carry lines for free. */
typedef struct spi_method {
    uint64_t id;
    const sp_runtime *runtime;
    spi_method_kind kind;
    sp_tier tier;
    bool is_included; /* by the callspec */
    bool is_announced;
    bool is_retired; /* it has left the table, and lasts while it is held */
    uint32_t holders;
    bool has_twin;    /* another function of this name and line came first */
    uint32_t address; /* 0 until it is first announced */
    uint32_t first_line;
    uint32_t line_count;
    uint32_t first_column;
    uint64_t source_hash;
    spi_text name;
    spi_text chunk;
    uint64_t line_id; /* of its name, chunk and first line */
    UT_hash_handle hh;
    UT_hash_handle line_handle;
    char text[];
} spi_method;

#define SPI_RECENT_METHODS 1024

typedef struct spi_methods {
    spi_method *recent[SPI_RECENT_METHODS]; /* by id: a search of the table was half of a walk */
    spi_method *by_id;
    spi_method *by_line_id; /* only the first of each */
    const char *callspec;
} spi_methods;

/* The runtimes of frames that are only a name: bracketed ones such as [gc], and scopes. */
extern const sp_runtime spi_bracketed_runtime;
extern const sp_runtime spi_scope_runtime;

sp_frame spi_named_frame(const char *name);

/* Adds the method if it is new. Returns null when out of memory. */
spi_method *spi_methods_find(spi_methods *methods, const sp_runtime *runtime,
                             const sp_frame *frame);

size_t spi_methods_count(const spi_methods *methods);
void spi_methods_clear(spi_methods *methods);

/* A method that is held outlasts the clearing of its table. */
static inline spi_method *spi_method_hold(spi_method *method) {
    method->holders++;
    return method;
}

static inline void spi_method_release(spi_method *method) {
    if (--method->holders == 0 && method->is_retired) {
        free(method);
    }
}

#endif

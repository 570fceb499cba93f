/* Which events a session wants. */
#ifndef SPI_PROVIDERS_H
#define SPI_PROVIDERS_H

#include "samplepoint/event.h"
#include "samplepoint/session.h"

typedef struct spi_providers {
    bool wants_everything;
    char except[32]; /* the one provider that "everything" leaves out, or empty */
    size_t count;
    sp_provider_filter *filters; /* one allocation, with the names behind the array */
} spi_providers;

/* Copies `filters`; null stands for everything. */
sp_result spi_providers_init(spi_providers *providers, const sp_provider_filter *filters,
                             size_t count);
void spi_providers_free(spi_providers *providers);

bool spi_providers_want(const spi_providers *providers, const sp_event *event);

#endif

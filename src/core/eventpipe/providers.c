#include "providers.h"

#include <stdlib.h>
#include <string.h>

sp_result spi_providers_init(spi_providers *providers, const sp_provider_filter *filters,
                             size_t count) {
    *providers = (spi_providers){.wants_everything = filters == NULL};
    if (filters == NULL || count == 0) {
        return count == 0 ? SP_OK : SP_ERROR_ARGUMENT;
    }

    size_t size = count * sizeof filters[0];
    for (size_t index = 0; index < count; index++) {
        if (filters[index].name == NULL) {
            return SP_ERROR_ARGUMENT;
        }
        size += strlen(filters[index].name) + 1;
    }
    sp_provider_filter *copies = malloc(size);
    if (copies == NULL) {
        return SP_ERROR_MEMORY;
    }

    char *names = (char *)(copies + count);
    for (size_t index = 0; index < count; index++) {
        size_t name_size = strlen(filters[index].name) + 1;
        copies[index] = filters[index];
        copies[index].name = memcpy(names, filters[index].name, name_size);
        names += name_size;
    }
    providers->filters = copies;
    providers->count = count;
    return SP_OK;
}

void spi_providers_free(spi_providers *providers) {
    free(providers->filters);
}

static bool filter_wants(const sp_provider_filter *filter, const sp_event *event) {
    bool has_keyword = event->keywords == 0 || (event->keywords & filter->keywords) != 0;
    bool has_level = filter->level == SP_LEVEL_ALWAYS || event->level <= filter->level;
    return has_keyword && has_level && strcmp(filter->name, event->provider) == 0;
}

bool spi_providers_want(const spi_providers *providers, const sp_event *event) {
    for (size_t index = 0; index < providers->count; index++) {
        if (filter_wants(&providers->filters[index], event)) {
            return true;
        }
    }
    return providers->wants_everything &&
           (providers->except[0] == '\0' || strcmp(providers->except, event->provider) != 0);
}

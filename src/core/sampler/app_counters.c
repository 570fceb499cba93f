#include "app_counters.h"

#include "samplepoint/runtime.h"
#include "text.h"

#include <string.h>

spi_app_counter_table spi_app_counters;

size_t spi_app_counter_remember(const char *name, double value) {
    uint64_t name_hash = sp_frame_id(0, name, strnlen(name, SPI_COUNTER_NAME_CAPACITY - 1));
    size_t index = 0;
    while (index < spi_app_counters.count &&
           spi_app_counters.entries[index].name_hash != name_hash) {
        index++;
    }
    if (index == SPI_MAX_APP_COUNTERS) {
        spi_app_counters.values_left_out++;
        return index;
    }
    spi_app_counter *counter = &spi_app_counters.entries[index];
    if (index == spi_app_counters.count) {
        counter->name_hash = name_hash;
        spi_text_copy(counter->name, sizeof counter->name, name);
        spi_app_counters.count++;
    }
    counter->value = value;
    return index;
}

/* Marks and counters: the program's own moments and quantities. */
#include "app_counters.h"
#include "sampler.h"
#include "warnings.h"

#define NAME_CAPACITY 256

static const sp_field fields[] = {{"Name", SP_FIELD_TEXT}, {"Value", SP_FIELD_F64}};

static const sp_event mark_event = {
    "Samplepoint-App",      "Mark",           .id = 1,          .version = 1,
    .level = SP_LEVEL_INFO, .fields = fields, .field_count = 1,
};
static const sp_event counter_event = {
    "Samplepoint-App",      "Counter",        .id = 2,          .version = 1,
    .level = SP_LEVEL_INFO, .fields = fields, .field_count = 2,
};

static sp_result write_named(const sp_event *event, const char *name, double value) {
    if (name == NULL) {
        spi_warn(SPI_WARNING_NULL_NAME);
        return SP_ERROR_ARGUMENT;
    }
    if (!sp_event_enabled(event)) {
        return SP_OK;
    }
    char kept[NAME_CAPACITY];
    spi_text_copy(kept, sizeof kept, name);
    return sp_event_write(event, (sp_value[]){{.text = kept}, {.f64 = value}});
}

sp_result sp_mark(const char *name) {
    spi_sampler_catch_up(); /* so that a long wait is cut in two here */
    return write_named(&mark_event, name, 0);
}

sp_result sp_counter_set(const char *name, double value) {
    if (name != NULL) {
        spi_app_counter_remember(name, value);
    }
    return write_named(&counter_event, name, value);
}

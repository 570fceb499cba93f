/* Marks and counters: the program's own moments and quantities. */
#include "app_counters.h"
#include "eventpipe/event.h"
#include "recorder.h"
#include "sampler.h"
#include "warnings.h"

#define NAME_CAPACITY 256

static const sp_field fields[] = {{"Name", SP_FIELD_TEXT}, {"Value", SP_FIELD_F64}};

static const sp_event mark_event = {
    SPI_APP_PROVIDER,       "Mark",           .id = 1,          .version = 1,
    .level = SP_LEVEL_INFO, .fields = fields, .field_count = 1,
};
static const sp_event counter_event = {
    SPI_APP_PROVIDER,       "Counter",        .id = 2,          .version = 1,
    .level = SP_LEVEL_INFO, .fields = fields, .field_count = 2,
};

static sp_result refuse_null_name(void) {
    spi_warn(SPI_WARNING_NULL_NAME);
    return SP_ERROR_ARGUMENT;
}

sp_result sp_mark(const char *name) {
    spi_sampler_catch_up(); /* so that a long wait is cut in two here */
    if (name == NULL) {
        return refuse_null_name();
    }
    if (!sp_event_enabled(&mark_event)) {
        return SP_OK;
    }
    char kept[NAME_CAPACITY];
    spi_text_copy(kept, sizeof kept, name);
    return sp_event_write(&mark_event, &(sp_value){.text = kept});
}

sp_result sp_counter_set(const char *name, double value) {
    if (name == NULL) {
        return refuse_null_name();
    }
    size_t counter = spi_app_counter_remember(name, value);
    if (!sp_event_enabled(&counter_event)) {
        return SP_OK;
    }
    char kept[NAME_CAPACITY];
    spi_text_copy(kept, sizeof kept, name);
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        const sp_session *session = spi_sessions[slot];
        if (session != NULL && spi_providers_want(&session->providers, &counter_event) &&
            !spi_counter_tallies_add(session->source_state, counter, value)) {
            spi_event_write_in(slot, &counter_event, (sp_value[]){{.text = kept}, {.f64 = value}});
        }
    }
    return SP_OK;
}

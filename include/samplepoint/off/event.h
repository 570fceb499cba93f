/* event.h, as it vanishes without SAMPLEPOINT_PERF. */
#ifndef SAMPLEPOINT_OFF_EVENT_H
#define SAMPLEPOINT_OFF_EVENT_H

static inline sp_result sp_label_set(const char *key, const char *value) {
    (void)key, (void)value;
    return SP_OK;
}

static inline sp_result sp_mark(const char *name) {
    (void)name;
    return SP_OK;
}

static inline sp_result sp_counter_set(const char *name, double value) {
    (void)name, (void)value;
    return SP_OK;
}

static inline bool sp_event_enabled(const sp_event *event) {
    (void)event;
    return false;
}

static inline sp_result sp_event_write(const sp_event *event, const sp_value *values) {
    (void)event, (void)values;
    return SP_OK;
}

static inline void sp_event_source_register(sp_event_source *source) {
    (void)source;
}

#endif

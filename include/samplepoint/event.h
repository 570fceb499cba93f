/*
 * Custom events, written into every session whose providers let them through.
 *
 *     static const sp_field fields[] = {{"Level", SP_FIELD_TEXT}, {"Enemies", SP_FIELD_I32}};
 *     static const sp_event level_loaded = {
 *         .provider = "MyGame", .name = "LevelLoaded", .id = 1, .level = SP_LEVEL_INFO,
 *         .fields = fields, .field_count = 2,
 *     };
 *     sp_event_write(&level_loaded, (sp_value[]){{.text = "cave"}, {.i32 = 12}});
 *
 * These functions exist only in a SAMPLEPOINT_PERF build.
 */
#ifndef SAMPLEPOINT_EVENT_H
#define SAMPLEPOINT_EVENT_H

#include "session.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The values are .NET's type codes. */
typedef enum sp_field_type {
    SP_FIELD_I32 = 9,
    SP_FIELD_U32 = 10,
    SP_FIELD_I64 = 11,
    SP_FIELD_U64 = 12,
    SP_FIELD_F64 = 14,
    SP_FIELD_TEXT = 18
} sp_field_type;

typedef struct sp_field {
    const char *name;
    sp_field_type type;
} sp_field;

typedef union sp_value {
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    double f64;
    const char *text; /* UTF-8; null is written as the empty text */
} sp_value;

/* Sessions know an event by its address, so make it static and never change it. */
typedef struct sp_event {
    const char *provider;
    const char *name;
    uint32_t id;
    uint32_t version;
    uint64_t keywords;
    sp_level level;
    const sp_field *fields;
    size_t field_count;
} sp_event;

/* Whether any session wants `event`. Ask first when its values are costly to compute. */
bool sp_event_enabled(const sp_event *event);

/*
 * Writes one value for each of the event's fields. Text takes two bytes a character, and an event
 * may take 16 KiB. A session that cannot keep the event counts it as lost; so does a session
 * whose sink is running. Sinks may run during this call.
 */
sp_result sp_event_write(const sp_event *event, const sp_value *values);

/* Something whose events describe lasting things, which a later session needs to hear of too. */
typedef struct sp_event_source {
    /* Called as a session starts. What it writes goes to that session alone. */
    void (*write_existing)(void);
    struct sp_event_source *next; /* private */
} sp_event_source;

/* `source` must be static. Registering it again does nothing. */
void sp_event_source_register(sp_event_source *source);

#ifdef __cplusplus
}
#endif

#endif

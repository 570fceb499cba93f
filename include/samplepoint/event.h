/* What a program can add to a trace: labels, marks, counters, and events of its own. */
#ifndef SAMPLEPOINT_EVENT_H
#define SAMPLEPOINT_EVENT_H

#include "base.h"

/* ---- Labels, marks and counters. Their texts are UTF-8, and are copied. Sinks may run. ---- */

/*
 * Labels every sample from now on, in every session, so that a report can be filtered by it. A null
 * `value` removes the label. Up to 16 may be set. A key is cut after 63 bytes, a value after 255.
 */
SP_API sp_result sp_label_set(const char *key, const char *value);

/* Names this moment, at which a report can begin or end. The name is cut after 255 bytes. */
SP_API sp_result sp_mark(const char *name);

/*
 * Records a quantity's value at this moment. The name is cut after 255 bytes. Sessions that publish
 * counters also repeat the latest value, for the first 128 names.
 */
SP_API sp_result sp_counter_set(const char *name, double value);

/*
 * ---- Custom events, which go to every session whose providers let them through ----
 *
 *     static const sp_field fields[] = {{"Level", SP_FIELD_TEXT}, {"Enemies", SP_FIELD_I32}};
 *     static const sp_event level_loaded = {
 *         .provider = "MyGame", .name = "LevelLoaded", .id = 1, .level = SP_LEVEL_INFO,
 *         .fields = fields, .field_count = 2,
 *     };
 *     const sp_value values[] = {{.text = "cave"}, {.i32 = 12}};
 *     sp_event_write(&level_loaded, values);
 */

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
SP_API bool sp_event_enabled(const sp_event *event);

/*
 * Writes one value for each of the event's fields. Text takes two bytes a character, and an event
 * may take 16 KiB. A session that cannot keep the event counts it as lost; so does a session
 * whose sink is running. Sinks may run during this call.
 */
SP_API sp_result sp_event_write(const sp_event *event, const sp_value *values);

/* Something whose events describe lasting things, which a later session needs to hear of too. */
typedef struct sp_event_source {
    /* Called as a session starts. What it writes goes to that session alone. */
    void (*write_existing)(void);
    struct sp_event_source *next; /* private */
    /*
     * May be null. For what changes too often to be written at once. Called likewise before a
     * session stops or hands over a trace, except from its own sink or after a trap.
     */
    void (*write_latest)(void);
} sp_event_source;

/* `source` must be static, and have `write_existing`. Registering it again does nothing. */
SP_API void sp_event_source_register(sp_event_source *source);

#ifndef SAMPLEPOINT_PERF
#include "off/event.h"
#endif

#endif

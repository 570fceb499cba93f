/* Messages as .NET's tools write them. */
#ifndef TEST_MESSAGES_H
#define TEST_MESSAGES_H

#include "samplepoint/session.h"

typedef struct message {
    size_t size;
    uint8_t bytes[8192];
} message;

/* A header with no payload. Whatever is added counts towards the size in it. */
message message_of(uint8_t set, uint8_t id);
void add_integer(message *to, uint64_t value, size_t size);
void add_string(message *to, const char *utf8);
void add_provider(message *to, const char *name, const char *arguments);

/* CollectTracing2, to which that many providers must be added. */
message collect_heading(uint32_t provider_count);

/* CollectTracing2 for one provider. */
message collect_message(const char *provider, const char *arguments);
message stop_message(uint64_t trace_id);

/* The same numbers on every run. */
size_t random_below(size_t limit);

/* Changes, cuts or lengthens it in a few places. */
void damage(message *victim);

#endif

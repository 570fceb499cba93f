/* A decoded trace as weighted stacks. It fails the test on a frame that was not named first. */
#ifndef TEST_PROFILE_H
#define TEST_PROFILE_H

#include "decoder.h"

typedef struct profile_method {
    uint64_t start;
    uint64_t size;
    uint32_t first_line;
    uint32_t column_in_name;
    char *chunk;
    char *name;
} profile_method;

typedef struct profile_sample {
    char *stack;  /* names, root first, joined by `;` */
    char *labels; /* as `key=value`, joined by spaces, in the order of their slots */
    uint32_t leaf_line;
    double time_ms;
    double weight_ms;
} profile_sample;

typedef struct profile {
    decoded_trace trace;
    size_t method_count;
    profile_method *methods;
    size_t sample_count; /* without the one that only marks the end */
    profile_sample *samples;
} profile;

/* `result` is zeroed. */
void profile_read(cursor file, profile *result);
void profile_free(profile *result);

double time_in(const profile *result, const char *stack);
/* Null stands for any stack. */
double time_labelled(const profile *result, const char *labels, const char *stack);
double total_time(const profile *result);

/* The estimate of what was allocated. */
double bytes_of(const profile *result, const char *type);

/* Null stands for any name. */
size_t count_events(const profile *result, const char *provider, const char *name);

/* Fails the test if there is none. */
const decoded_event *last_event(const profile *result, const char *name);

#endif

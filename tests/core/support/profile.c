#include "profile.h"

#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUNTIME_PROVIDER "Microsoft-Windows-DotNETRuntime"
#define METHOD_LOAD 143
#define ADDRESS_SIZE 4
#define LABEL_SLOTS 32
#define LABEL_SIZE 512

static void add_method(profile *result, cursor payload) {
    profile_method *method = &result->methods[result->method_count++];
    read_bytes(&payload, 16);
    method->start = read_integer(&payload, 8);
    method->size = read_integer(&payload, 4);
    read_bytes(&payload, 8);
    method->chunk = strdup(read_text(&payload));
    method->name = strdup(read_text(&payload));

    char *line = strchr(method->name, ':');
    if (line != NULL) {
        *line = '\0';
        method->first_line = strtoul(line + 1, &line, 10);
        method->column_in_name = *line == ':' ? strtoul(line + 1, NULL, 10) : 0;
    }
    if (result->method_count > 1) {
        assert_true(method->start >= method[-1].start + method[-1].size);
    }
}

static int compare_address(const void *key, const void *entry) {
    uint64_t address = *(const uint64_t *)key;
    const profile_method *method = entry;
    return address < method->start ? -1 : address >= method->start + method->size;
}

static void add_sample(profile *result, const decoded_event *event) {
    profile_sample *sample = &result->samples[result->sample_count++];
    sample->time_ms = event->time_ms;
    size_t size = 0;
    FILE *text = open_memstream(&sample->stack, &size);
    for (const uint8_t *end = event->stack.end; end > event->stack.at; end -= ADDRESS_SIZE) {
        uint64_t address = read_integer(&(cursor){end - ADDRESS_SIZE, end}, ADDRESS_SIZE);
        const profile_method *method = bsearch(&address, result->methods, result->method_count,
                                               sizeof *method, compare_address);
        if (method == NULL) {
            fail_msg("a frame has no name");
            break;
        }
        fprintf(text, "%s%s", end == event->stack.end ? "" : ";", method->name);
        sample->leaf_line = method->first_line + (address - method->start);
    }
    fclose(text);
}

static void set_label(char slots[][LABEL_SIZE], cursor payload) {
    uint64_t slot = read_integer(&payload, 4);
    assert_true(slot < LABEL_SLOTS);
    int key_size = snprintf(slots[slot], LABEL_SIZE, "%s", read_text(&payload));
    if (key_size > 0) {
        snprintf(slots[slot] + key_size, LABEL_SIZE - key_size, "=%s", read_text(&payload));
    }
}

static char *join_labels(char slots[][LABEL_SIZE]) {
    char *joined = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&joined, &size);
    for (size_t slot = 0; slot < LABEL_SLOTS; slot++) {
        if (slots[slot][0] != '\0') {
            fprintf(text, "%s%s", ftell(text) == 0 ? "" : " ", slots[slot]);
        }
    }
    fclose(text);
    return joined;
}

static void weigh_samples(profile *result) {
    if (result->sample_count == 0) {
        return;
    }
    profile_sample *end_mark = &result->samples[--result->sample_count];
    assert_string_equal(end_mark->stack, "");
    free(end_mark->stack);
    free(end_mark->labels);
    for (profile_sample *sample = result->samples; sample < end_mark; sample++) {
        sample->weight_ms = sample[1].time_ms - sample->time_ms;
    }
}

void profile_read(cursor file, profile *result) {
    decode_trace(file, &result->trace);
    result->methods = calloc(result->trace.event_count, sizeof *result->methods);
    result->samples = calloc(result->trace.event_count, sizeof *result->samples);
    char labels[LABEL_SLOTS][LABEL_SIZE] = {0};
    for (size_t index = 0; index < result->trace.event_count; index++) {
        const decoded_event *event = &result->trace.events[index];
        const char *provider = event->type->provider;
        if (strcmp(provider, SP_SAMPLE_PROVIDER) == 0) {
            add_sample(result, event);
            result->samples[result->sample_count - 1].labels = join_labels(labels);
        } else if (strcmp(event->type->name, "Label") == 0) {
            set_label(labels, event->payload);
        } else if (strcmp(provider, RUNTIME_PROVIDER) == 0 && event->type->id == METHOD_LOAD) {
            add_method(result, event->payload);
        }
    }
    weigh_samples(result);
}

void profile_free(profile *result) {
    for (size_t index = 0; index < result->method_count; index++) {
        free(result->methods[index].chunk);
        free(result->methods[index].name);
    }
    for (size_t index = 0; index < result->sample_count; index++) {
        free(result->samples[index].stack);
        free(result->samples[index].labels);
    }
    free(result->methods);
    free(result->samples);
    free(result->trace.events);
}

static bool matches(const char *wanted, const char *text) {
    return wanted == NULL || strcmp(wanted, text) == 0;
}

double time_labelled(const profile *result, const char *labels, const char *stack) {
    double time_ms = 0;
    for (size_t index = 0; index < result->sample_count; index++) {
        const profile_sample *sample = &result->samples[index];
        if (matches(labels, sample->labels) && matches(stack, sample->stack)) {
            time_ms += sample->weight_ms;
        }
    }
    return time_ms;
}

double time_in(const profile *result, const char *stack) {
    return time_labelled(result, NULL, stack);
}

double total_time(const profile *result) {
    return time_in(result, NULL);
}

double bytes_of(const profile *result, const char *type) {
    double bytes = 0;
    for (size_t index = 0; index < result->trace.event_count; index++) {
        const decoded_event *event = &result->trace.events[index];
        cursor payload = event->payload;
        if (strcmp(event->type->name, "Allocation") == 0 &&
            strcmp(read_text(&payload), type) == 0) {
            bytes += (double)read_integer(&payload, 8);
        }
    }
    return bytes;
}

size_t count_events(const profile *result, const char *provider, const char *name) {
    size_t count = 0;
    for (size_t index = 0; index < result->trace.event_count; index++) {
        const event_type *type = result->trace.events[index].type;
        count += matches(provider, type->provider) && matches(name, type->name);
    }
    return count;
}

const decoded_event *last_event(const profile *result, const char *name) {
    size_t index = result->trace.event_count - 1;
    while (!matches(name, result->trace.events[index].type->name)) {
        assert_true(index-- > 0);
    }
    return &result->trace.events[index];
}

/* What every test of the listeners' library includes. */
#ifndef TEST_LISTENERS_TESTING_H
#define TEST_LISTENERS_TESTING_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "listeners/hub.h"
#include "listeners/unwind.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* A line for each, since the last hub was made. */
static char problems[2 * SPN_MAX_MESSAGE];

static inline void append(char *text, size_t capacity, const char *first, const char *second) {
    size_t size = strlen(text);
    snprintf(text + size, capacity - size, "%s: %s\n", first, second);
}

static inline void note_problem(const char *listener_name, const char *text) {
    append(problems, sizeof problems, listener_name, text);
}

static inline spn_hub *new_hub(void) {
    problems[0] = '\0';
    return spn_hub_create(note_problem);
}

static inline spn_code code_at(const char *symbol, const uint8_t *start, size_t size) {
    return (spn_code){symbol, start, size, .unwind = spn_unwind_by_frame_pointer(start, size)};
}

static inline void load(spn_hub *hub, const char *symbol, const uint8_t *start, size_t size) {
    spn_code code = code_at(symbol, start, size);
    spn_hub_load(hub, &code);
}

#endif

#include "arguments.h"

#include <string.h>

#define KEY_CAPACITY 64
#define NUMBER_CAPACITY 32

/* Copies up to the first of `;` and `end` that is not quoted, and returns where that is. */
static const char *copy_part(const char *text, char end, char *part, size_t capacity) {
    bool is_quoted = false;
    size_t size = 0;
    for (; *text != '\0' && (is_quoted || (*text != ';' && *text != end)); text++) {
        if (*text == '"') {
            is_quoted = !is_quoted;
        } else if (size + 1 < capacity) {
            part[size++] = *text;
        }
    }
    part[size] = '\0';
    return text;
}

bool spi_argument_text(const char *arguments, const char *key, char *value, size_t capacity) {
    while (*arguments != '\0') {
        char found_key[KEY_CAPACITY];
        arguments = copy_part(arguments, '=', found_key, sizeof found_key);
        arguments += *arguments == '=';
        bool is_wanted = strcmp(found_key, key) == 0;
        arguments =
            copy_part(arguments, ';', is_wanted ? value : found_key, is_wanted ? capacity : 1);
        if (is_wanted) {
            return true;
        }
        arguments += *arguments == ';';
    }
    return false;
}

/* strtod would add kilobytes to a runtime that has no other use for it. */
double spi_argument_number(const char *arguments, const char *key, double absent) {
    char text[NUMBER_CAPACITY];
    if (!spi_argument_text(arguments, key, text, sizeof text)) {
        return absent;
    }
    double digits = 0;
    double divisor = 0; /* until the point */
    for (const char *next = text; *next != '\0'; next++) {
        if (*next >= '0' && *next <= '9') {
            digits = digits * 10 + (*next - '0');
            divisor *= 10;
        } else if (*next == '.' && divisor == 0) {
            divisor = 1;
        } else {
            return -1;
        }
    }
    return divisor > 0 ? digits / divisor : digits;
}

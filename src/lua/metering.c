#include "metering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Short enough to be blamed precisely, long enough that the slicing costs nothing. */
#define SLICE 1024
#define BYTES_COMPARED_PER_FUEL 4
#define COMMON_PREFIX_WORTH_METERING 64

void spl_spend_on_float(int32_t cost, double number) {
    int exponent = 0;
    frexp(number, &exponent);
    spl_spend(cost + abs(exponent) * SPL_COST_EXPONENT_STEP);
}

static size_t slice_of(size_t size) {
    return size < SLICE ? size : SLICE;
}

size_t spl_strlen(const char *text) {
    size_t size = strlen(text);
    spl_spend_on(size / BYTES_COMPARED_PER_FUEL, 1);
    return size;
}

const void *spl_memchr(const void *bytes, int wanted, size_t size) {
    const char *cursor = bytes;
    for (const char *end = cursor + size; cursor < end;) {
        size_t slice = slice_of((size_t)(end - cursor));
        const char *found = memchr(cursor, wanted, slice);
        size_t scanned = found != NULL ? (size_t)(found - cursor) : slice;
        spl_spend(SPL_COST_ELEMENT + (int32_t)(scanned / BYTES_COMPARED_PER_FUEL));
        if (found != NULL) {
            return found;
        }
        cursor += slice;
    }
    return NULL;
}

int spl_memcmp(const void *left, const void *right, size_t size) {
    for (size_t offset = 0; offset < size; offset += SLICE) {
        size_t slice = slice_of(size - offset);
        int order = memcmp((const char *)left + offset, (const char *)right + offset, slice);
        if (order != 0) {
            return order;
        }
        spl_spend((int32_t)(slice / BYTES_COMPARED_PER_FUEL));
    }
    return 0;
}

/* A collation cannot be sliced, so it is expected to be long if the strings begin alike. */
int spl_strcoll(const char *left, size_t left_size, const char *right, size_t right_size) {
    size_t size = left_size < right_size ? left_size : right_size;
    if (size > COMMON_PREFIX_WORTH_METERING &&
        memcmp(left, right, COMMON_PREFIX_WORTH_METERING) == 0) {
        spl_expect((int64_t)size, 1);
    }
    int order = strcoll(left, right);
    /* After a tie Lua goes on to measure both strings, which the next hook then settles. */
    if (order != 0) {
        spl_spend(SPL_COST_COLLATION);
    } else {
        sp_fuel -= SPL_COST_COLLATION;
    }
    return order;
}

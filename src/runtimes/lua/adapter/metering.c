#include "lprefix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Short enough to be blamed precisely, long enough that the slicing costs nothing. */
#define SLICE 1024
#define BYTES_COMPARED_PER_FUEL 4

/* ---- C functions ---- */

#define ANY_NAME NULL

typedef struct cost_rule {
    const char *prefix;
    const char *name;
    uint8_t cost;
} cost_rule;

/* The first match wins. These are fixed costs: work that grows with the input pays on top. */
static const cost_rule cost_rules[] = {
    /* Fitted, to below the cost of buffered I/O. */
    {"", "require", 119},
    {"", "load", 32},
    {"string.", "unpack", 62},
    {"string.", "pack", 106},
    {"math.", "type", 29},
    {"table.", "remove", 54},
    {"", "rawequal", 31},
    {"table.", "unpack", 34},
    {"string.", "lower", 74},
    {"table.", "pack", 42},
    {"table.", "sort", 119},
    {"", "rawget", 46},
    {"", "getmetatable", 21},
    {"string.", "char", 46},
    {"coroutine.", "resume", 83},
    {"coroutine.", "yield", 60},
    {"", "assert", 5},
    {"coroutine.", "create", 119},
    {"string.", "match", 70},
    {"math.", "floor", 17},
    {"", "error", 119},
    {"math.", "max", 39},
    {"string.", "rep", 115},
    {"math.", "min", 35},
    {"table.", "concat", 77},
    {"string.", "format", 119},
    {"string.", "gsub", 86},
    {"string.", "sub", 40},
    {"string.", "find", 50},
    {"", "setmetatable", 43},
    {"", "pairs", 13},
    {"", "next", 37},
    {"", "tonumber", 86},
    {"", "type", 12},
    {"table.", "insert", 16},
    {"", "select", 16},
    {"", "ipairs", 20},
    {"", "pcall", 69},
    {"", "xpcall", 47},
    {"", "tostring", 14},
    {"string.", "byte", 39},
    {"debug.", "getmetatable", 35},
    /* The rest, by their kinds. */
    {"", "print", SPL_COST_BUFFERED_IO},
    {"", "warn", SPL_COST_BUFFERED_IO},
    {"", "dofile", SPL_IS_TIMED},
    {"", "loadfile", SPL_IS_TIMED},
    {"coroutine.", ANY_NAME, 60},
    {"debug.", "setmetatable", SPL_COST_BUILTIN},
    {"debug.", "getinfo", 200},
    {"debug.", "getupvalue", 60},
    {"debug.", "setupvalue", 60},
    {"debug.", ANY_NAME, SPL_IS_TIMED},
    {"file:", "read", SPL_COST_BUFFERED_IO},
    {"file:", "write", SPL_COST_BUFFERED_IO},
    {"file:", ANY_NAME, SPL_IS_TIMED},
    {"io.", "read", SPL_COST_BUFFERED_IO},
    {"io.", "write", SPL_COST_BUFFERED_IO},
    {"io.", "lines", SPL_COST_BUFFERED_IO},
    {"io.", ANY_NAME, SPL_IS_TIMED},
    {"os.", "clock", 119},
    {"os.", ANY_NAME, SPL_IS_TIMED},
    {"package.", ANY_NAME, SPL_IS_TIMED},
    {"samplepoint.", ANY_NAME, 200},
    {"string.", "gmatch", 46},
    {"string.", "len", 25},
    {"string.", ANY_NAME, 60},
    {"table.", ANY_NAME, 50},
};

uint8_t spl_builtin_costs[SPL_BUILTIN_SLOTS];

uint8_t spl_cost_of_builtin(const char *prefix, const char *name) {
    for (size_t index = 0; index < sizeof cost_rules / sizeof cost_rules[0]; index++) {
        const cost_rule *rule = &cost_rules[index];
        if (strcmp(rule->prefix, prefix) == 0 &&
            (rule->name == ANY_NAME || strcmp(rule->name, name) == 0)) {
            return rule->cost;
        }
    }
    return SPL_COST_BUILTIN;
}

/* ---- Work of varying size ---- */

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
    SPL_SPEND_ON(size / BYTES_COMPARED_PER_FUEL, 1);
    return size;
}

const void *spl_memchr(const void *bytes, int wanted, size_t size) {
    const char *cursor = bytes;
    for (const char *end = cursor + size; cursor < end;) {
        size_t slice = slice_of((size_t)(end - cursor));
        const char *found = spl_find_byte(cursor, (uint8_t)wanted, slice);
        size_t scanned = found != NULL ? (size_t)(found - cursor) : slice;
        SPL_DEBIT(SPL_COST_ELEMENT + (int32_t)(scanned / BYTES_COMPARED_PER_FUEL));
        if (found != NULL) {
            return found;
        }
        SPL_SETTLE();
        cursor += slice;
    }
    return NULL;
}

static size_t paid_common_prefix(const char *left, const char *right, size_t size) {
    for (size_t offset = 0;; offset += SLICE) {
        size_t common = spl_common_prefix(left + offset, right + offset, slice_of(size - offset));
        SPL_SPEND(SPL_COST_COMPARING_TEXT + (int32_t)(common / BYTES_COMPARED_PER_FUEL));
        if (common < SLICE) {
            return offset + common;
        }
    }
}

int spl_collate(const char *left, size_t left_size, const char *right, size_t right_size) {
    size_t shorter = left_size < right_size ? left_size : right_size;
    return spl_order_after(paid_common_prefix(left, right, shorter), left, left_size, right,
                           right_size);
}

int spl_memcmp(const void *left, const void *right, size_t size) {
    return spl_collate(left, size, right, size);
}

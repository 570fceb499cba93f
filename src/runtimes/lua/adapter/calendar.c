/*
 * Emscripten's dates are JavaScript's, which end at the year 275,760 and take the years 0 to 99 for
 * 1900 to 1999. The calendar repeats every 400 years, weekdays and all. So a date is moved by whole
 * cycles into years that work, and are still before or after every change of a time zone's rules.
 */
#define _DEFAULT_SOURCE /* timegm */
#include "lprefix.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_PER_DAY INT64_C(86400)
#define YEARS_PER_CYCLE 400
#define SECONDS_PER_CYCLE (146097 * SECONDS_PER_DAY)
#define FIRST_YEAR 1900 /* of a struct tm */

/* From 1970, so the years 1170 to 3170. */
#define EARLIEST_CYCLE (-2)
#define LATEST_CYCLE 2

static int64_t divide_down(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

static int64_t excess_cycles(int64_t seconds) {
    int64_t cycle = divide_down(seconds, SECONDS_PER_CYCLE);
    if (cycle < EARLIEST_CYCLE) {
        return cycle - EARLIEST_CYCLE;
    }
    return cycle > LATEST_CYCLE ? cycle - LATEST_CYCLE : 0;
}

/* Returns whether the year fits. */
static bool add_cycles(struct tm *date, int64_t cycles) {
    int64_t year = date->tm_year + cycles * YEARS_PER_CYCLE;
    date->tm_year = (int)year;
    return year >= INT_MIN && year <= INT_MAX;
}

static struct tm *date_of(time_t time, struct tm *date,
                          struct tm *(*convert)(const time_t *, struct tm *)) {
    int64_t cycles = excess_cycles(time);
    time_t moved = time - cycles * SECONDS_PER_CYCLE;
    return convert(&moved, date) != NULL && add_cycles(date, cycles) ? date : NULL;
}

struct tm *spl_gmtime(const time_t *time, struct tm *date) {
    return date_of(*time, date, gmtime_r);
}

struct tm *spl_localtime(const time_t *time, struct tm *date) {
    return date_of(*time, date, localtime_r);
}

/* As if the date were in UTC. Any field may be far out of its range. */
static int64_t seconds_of(const struct tm *date) {
    int64_t months = (int64_t)date->tm_year * 12 + date->tm_mon;
    int64_t cycles = divide_down(months, YEARS_PER_CYCLE * 12);
    struct tm month = {.tm_mon = (int)(months - cycles * YEARS_PER_CYCLE * 12), .tm_mday = 1};
    return timegm(&month) + cycles * SECONDS_PER_CYCLE +
           ((int64_t)date->tm_mday - 1) * SECONDS_PER_DAY + (int64_t)date->tm_hour * 3600 +
           (int64_t)date->tm_min * 60 + date->tm_sec;
}

time_t spl_mktime(struct tm *date) {
    int64_t seconds = seconds_of(date);
    int64_t cycles = excess_cycles(seconds);
    struct tm moved;
    gmtime_r(&(time_t){seconds - cycles * SECONDS_PER_CYCLE}, &moved);
    moved.tm_isdst = date->tm_isdst;
    time_t time = mktime(&moved);
    if (!add_cycles(&moved, cycles)) {
        return -1;
    }
    *date = moved;
    return time + cycles * SECONDS_PER_CYCLE;
}

/* The C library pads and signs a year that has not four digits, where native Lua's does neither. */
size_t spl_strftime(char *text, size_t capacity, const char *conversion, const struct tm *date) {
    const long long year = (long long)date->tm_year + FIRST_YEAR;
    const int64_t cycles = divide_down(date->tm_year, YEARS_PER_CYCLE);
    struct tm moved = *date;
    add_cycles(&moved, -cycles);

    size_t size = 0;
    switch (conversion[strlen(conversion) - 1]) {
    case 'Y':
        return (size_t)snprintf(text, capacity, "%lld", year);
    case 'C':
        return (size_t)snprintf(text, capacity, "%lld", (long long)divide_down(year, 100));
    case 'G':
        (void)strftime(text, capacity, "%G", &moved);
        return (size_t)snprintf(text, capacity, "%lld",
                                strtoll(text, NULL, 10) + cycles * YEARS_PER_CYCLE);
    case 'F':
        size = (size_t)snprintf(text, capacity, "%lld", year);
        return size + strftime(text + size, capacity - size, "-%m-%d", &moved);
    case 'c':
        size = strftime(text, capacity, "%a %b %e %T ", &moved);
        return size + (size_t)snprintf(text + size, capacity - size, "%lld", year);
    default:
        return strftime(text, capacity, conversion, &moved);
    }
}

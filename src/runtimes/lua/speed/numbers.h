/* Printing and parsing the usual numbers. Each hands any other to the C library, which is slow. */
#ifndef SPL_SPEED_NUMBERS_H
#define SPL_SPEED_NUMBERS_H

#include <stddef.h>

/* As snprintf, for a format that is a single conversion. */
int spl_print_integer(char *text, size_t capacity, const char *format, long long number);
int spl_print_float(char *text, size_t capacity, const char *format, double number);

/* As strtod. */
double spl_parse_float(const char *text, char **end);

#endif

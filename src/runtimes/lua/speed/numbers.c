/*
 * A power of ten up to 10^22 is exact as a double, and so is an integer of 15 digits. So one
 * division parses such a number, correctly rounded. One multiplication gives the digits to print,
 * unless its own rounding error could have carried the product across a half.
 */
#include "lprefix.h"

#include "numbers.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bytes.h"

#define MOST_DIGITS 15
#define DEFAULT_PRECISION 6
#define LONGEST_TEXT 32
/* Below this, %g writes an exponent. */
#define SMALLEST_PLAIN 1e-4

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                       1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};

/* A number's text, written from its end. */
typedef struct numeral {
    char *first;
    char bytes[LONGEST_TEXT];
} numeral;

static int length_of(const numeral *written) {
    return (int)(written->bytes + LONGEST_TEXT - written->first);
}

static int hand_over(const numeral *written, char *text) {
    int length = length_of(written);
    spl_copy(text, written->first, (size_t)length);
    text[length] = '\0';
    return length;
}

/* Returns the digits that are left. Dividing 64 bits is several times slower than dividing 32. */
static uint64_t prepend_digit(numeral *written, uint64_t digits) {
    uint64_t rest = digits <= UINT32_MAX ? (uint32_t)digits / 10 : digits / 10;
    *--written->first = (char)('0' + (digits - rest * 10));
    return rest;
}

static void write_decimal(numeral *written, uint64_t digits, int decimals) {
    written->first = written->bytes + LONGEST_TEXT;
    for (int count = 0; count < decimals; count++) {
        digits = prepend_digit(written, digits);
    }
    if (decimals > 0) {
        *--written->first = '.';
    }
    do {
        digits = prepend_digit(written, digits);
    } while (digits != 0);
}

static void write_hexadecimal(numeral *written, uint64_t digits, const char *alphabet) {
    written->first = written->bytes + LONGEST_TEXT;
    do {
        *--written->first = alphabet[digits % 16];
        digits /= 16;
    } while (digits != 0);
}

static int read_count(const char **format) {
    int count = 0;
    while (isdigit(**format)) {
        count = count * 10 + *(*format)++ - '0';
    }
    return count;
}

static void pad(numeral *written, int width, char filler) {
    while (length_of(written) < width) {
        *--written->first = filler;
    }
}

/* Returns false for a format with any flag but 0, or with a precision. */
static bool write_integer(numeral *written, const char *format, long long number) {
    format++;
    bool pads_with_zeros = *format == '0';
    int width = read_count(&format);
    if (width >= LONGEST_TEXT || format[0] != 'l' || format[1] != 'l') {
        return false;
    }
    bool is_negative = false;
    if (format[2] == 'd') {
        is_negative = number < 0;
        write_decimal(written, is_negative ? 0 - (uint64_t)number : (uint64_t)number, 0);
    } else if (format[2] == 'x' || format[2] == 'X') {
        write_hexadecimal(written, (uint64_t)number,
                          format[2] == 'x' ? "0123456789abcdef" : "0123456789ABCDEF");
    } else {
        return false;
    }
    pad(written, pads_with_zeros ? width - is_negative : 0, '0');
    if (is_negative) {
        *--written->first = '-';
    }
    pad(written, width, ' ');
    return true;
}

int spl_print_integer(char *text, size_t capacity, const char *format, long long number) {
    numeral written;
    if (capacity > LONGEST_TEXT && write_integer(&written, format, number)) {
        return hand_over(&written, text);
    }
    SPL_SPEND(SPL_COST_PRINT_BY_LIBRARY);
    return snprintf(text, capacity, format, number);
}

/* Returns false if `product` is too large, is not a number, or is too near a half to tell. */
static bool round_safely(double product, uint64_t *digits) {
    double nearest = rint(product);
    bool is_safe = product < powers_of_ten[MOST_DIGITS] &&
                   0.5 - fabs(product - nearest) > product * DBL_EPSILON;
    *digits = is_safe ? (uint64_t)nearest : 0;
    return is_safe;
}

static bool write_fixed(numeral *written, double magnitude, int decimals) {
    uint64_t digits;
    if (!round_safely(magnitude * powers_of_ten[decimals], &digits)) {
        return false;
    }
    write_decimal(written, digits, decimals);
    return true;
}

/* As %g, where that writes no exponent. */
static bool write_significant(numeral *written, double magnitude, int precision) {
    if (precision == 0 || (magnitude != 0 && magnitude < SMALLEST_PLAIN)) {
        return false;
    }
    int decimals = 0;
    double product = magnitude;
    while (product < powers_of_ten[precision - 1] && product != floor(product)) {
        product = magnitude * powers_of_ten[++decimals];
    }
    uint64_t digits;
    if (!round_safely(product, &digits) || (double)digits >= powers_of_ten[precision]) {
        return false;
    }
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    write_decimal(written, digits, decimals);
    return true;
}

/* Returns false for a format with a flag or a width. */
static bool write_float(numeral *written, const char *format, double number) {
    int precision = DEFAULT_PRECISION;
    if (*++format == '.') {
        format++;
        precision = read_count(&format);
    }
    if (precision > MOST_DIGITS || (*format != 'f' && *format != 'g') ||
        !(*format == 'f' ? write_fixed : write_significant)(written, fabs(number), precision)) {
        return false;
    }
    if (signbit(number)) {
        *--written->first = '-';
    }
    return true;
}

int spl_print_float(char *text, size_t capacity, const char *format, double number) {
    numeral written;
    if (capacity > LONGEST_TEXT && write_float(&written, format, number)) {
        return hand_over(&written, text);
    }
    SPL_SPEND_ON_FLOAT(SPL_COST_PRINT_BY_LIBRARY, number);
    return snprintf(text, capacity, format, number);
}

double spl_parse_float(const char *text, char **end) {
    const char *cursor = text + (*text == '-');
    const char *point = NULL;
    uint64_t digits = 0;
    int count = 0;
    for (; count <= MOST_DIGITS; cursor++) {
        if (isdigit(*cursor)) {
            digits = digits * 10 + (uint64_t)(*cursor - '0');
            count++;
        } else if (*cursor == '.' && point == NULL) {
            point = cursor;
        } else {
            break;
        }
    }
    if (*cursor != '\0' || count == 0 || count > MOST_DIGITS) {
        double number = strtod(text, end);
        SPL_SPEND_ON_FLOAT(*end != text ? SPL_COST_PARSE_FLOAT : 0, number);
        return number;
    }
    *end = (char *)cursor;
    double magnitude = (double)digits / powers_of_ten[point != NULL ? cursor - point - 1 : 0];
    return *text == '-' ? -magnitude : magnitude;
}

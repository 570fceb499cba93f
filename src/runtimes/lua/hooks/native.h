/* What scripts expect of a native Lua, and Emscripten's C library does differently. */
#ifndef SPL_HOOKS_NATIVE_H
#define SPL_HOOKS_NATIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

/* For os.clock: Emscripten's clock() moves in whole milliseconds, and overflows in 36 minutes. */
double spl_clock_seconds(void);

/* errno after a file's failure. musl sets none for reading or writing against the file's mode. */
int spl_file_errno(void);

/* musl takes any name for a locale, though it has only C's. Null asks for the current one. */
bool spl_has_locale(const char *name);

/* Scripts compare error codes with numbers such as 2 for a missing file, which WASI calls 44. */
int spl_familiar_errno(int code);

/* Lua seeds from the time in seconds and from addresses, which in wasm are the same every time. */
uint64_t spl_random_seed(void);

#ifndef luai_makeseed
#define luai_makeseed(L) ((unsigned)spl_random_seed())
#endif

/* As their namesakes in the C library, but for every year that a `struct tm` can hold. */
struct tm *spl_gmtime(const time_t *time, struct tm *date);
struct tm *spl_localtime(const time_t *time, struct tm *date);
time_t spl_mktime(struct tm *date);
/* `conversion` is a single one, such as "%Y". */
size_t spl_strftime(char *text, size_t capacity, const char *conversion, const struct tm *date);

#define l_gmtime spl_gmtime
#define l_localtime spl_localtime

/* The C library's stdout reports success for any seek, and does nothing. */
int spl_fseek(FILE *file, int64_t offset, int whence);
int64_t spl_ftell(FILE *file);

#define l_fseek spl_fseek
#define l_ftell spl_ftell
#define l_seeknum int64_t

/* For an integer that is not negative, where a cast would drop its upper half. */
#define SPL_AT_MOST(integer, most) \
    ((uint64_t)(integer) < (uint64_t)(most) ? (size_t)(integer) : (size_t)(most))

/* Enough for a whole cycle, and little enough for the collector's 32-bit arithmetic. */
#define SPL_MOST_STEP_KILOBYTES (1 << 18)

/* A native Lua sets aside as much as a read asks for, which costs nothing until it is filled. */
#define SPL_READ_PIECE (1 << 16)

#endif

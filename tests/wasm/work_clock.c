/*
 * A clock that is moved by the work a runtime does: the basic blocks that it runs and the bytes
 * that the C library handles for it. It is exactly repeatable, and knows nothing of the profiler's
 * fuel. It can also play the bell, and then strikes in whichever block is running.
 */
#define _XOPEN_SOURCE 700 /* clockid_t and drand48 */

#include "samplepoint/private/platform.h"

#include <emscripten.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BYTES_PER_NS 4
#define NS_PER_READING 60

static uint64_t now_ns;
static uint32_t ns_per_block;

/* A real machine takes under 1 ns. A slower one makes a test that much shorter. */
EMSCRIPTEN_KEEPALIVE void work_clock_set_pace(uint32_t ns) {
    ns_per_block = ns;
}

/* Also behind os.clock. */
EMSCRIPTEN_KEEPALIVE double emscripten_get_now(void) {
    now_ns += NS_PER_READING;
    return (double)now_ns / 1e6;
}

/* Behind QuickJS's performance.now. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    (void)clock;
    const uint64_t ns_per_second = 1000000000;
    now_ns += NS_PER_READING;
    *time = (struct timespec){(time_t)(now_ns / ns_per_second), (long)(now_ns % ns_per_second)};
    return 0;
}

EMSCRIPTEN_KEEPALIVE void work_clock_advance(double ms) {
    now_ns += (uint64_t)(ms * 1e6);
}

/* ---- The bell ---- */

static struct {
    bool is_allowed;
    volatile spi_bell_board *board;
    volatile uint32_t *ceiling;
    double ticket;
    uint64_t due_ns;
} bell = {.due_ns = UINT64_MAX};

EMSCRIPTEN_KEEPALIVE void work_clock_allow_bell(void) {
    bell.is_allowed = true;
}

static void plan_strike(void) {
    bell.due_ns = now_ns + (uint64_t)(bell.board->interval_ms * 1e6 * (0.5 + drand48()));
}

bool __wrap_spi_platform_start_bell(volatile spi_bell_board *board, volatile uint32_t *ceiling) {
    if (bell.is_allowed) {
        bell.board = board;
        bell.ceiling = ceiling;
        bell.ticket = board->ticket;
        plan_strike();
    }
    return bell.is_allowed;
}

static void strike(void) {
    if (bell.board->ticket != bell.ticket) {
        bell.due_ns = UINT64_MAX;
        return;
    }
    bell.board->struck_ms = (double)now_ns / 1e6;
    *bell.ceiling = 0;
    plan_strike();
}

/* ---- Work ---- */

void __sanitizer_cov_trace_pc_guard_init(const uint32_t *start, const uint32_t *stop) {
    (void)start, (void)stop;
}

void __sanitizer_cov_trace_pc_guard(const uint32_t *guard) {
    (void)guard;
    now_ns += ns_per_block;
    if (now_ns >= bell.due_ns) {
        strike();
    }
}

void *__real_memchr(const void *bytes, int wanted, size_t size);
int __real_memcmp(const void *left, const void *right, size_t size);
void *__real_memcpy(void *to, const void *from, size_t size);
void *__real_memmove(void *to, const void *from, size_t size);

void *__wrap_memchr(const void *bytes, int wanted, size_t size) {
    char *found = __real_memchr(bytes, wanted, size);
    now_ns += (found != NULL ? (size_t)(found - (const char *)bytes) : size) / BYTES_PER_NS;
    return found;
}

int __wrap_memcmp(const void *left, const void *right, size_t size) {
    int order = __real_memcmp(left, right, size);
    now_ns += order == 0 ? size / BYTES_PER_NS : 0;
    return order;
}

void *__wrap_memcpy(void *to, const void *from, size_t size) {
    now_ns += size / BYTES_PER_NS;
    return __real_memcpy(to, from, size);
}

void *__wrap_memmove(void *to, const void *from, size_t size) {
    now_ns += size / BYTES_PER_NS;
    return __real_memmove(to, from, size);
}

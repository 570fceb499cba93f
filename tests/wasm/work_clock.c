/*
 * A clock that is moved by the work Lua does: the basic blocks that it runs and the bytes that the
 * C library handles for it. It is exactly repeatable, and knows nothing of the profiler's fuel.
 */
#include <emscripten.h>
#include <stdint.h>
#include <string.h>

/* A machine some three times slower than a real one, which makes the tests that much shorter. */
#define NS_PER_BLOCK 2
#define BYTES_PER_NS 4
#define NS_PER_READING 60

static uint64_t now_ns;

/* Also behind os.clock. */
EMSCRIPTEN_KEEPALIVE double emscripten_get_now(void) {
    now_ns += NS_PER_READING;
    return (double)now_ns / 1e6;
}

EMSCRIPTEN_KEEPALIVE void work_clock_advance(double ms) {
    now_ns += (uint64_t)(ms * 1e6);
}

void __sanitizer_cov_trace_pc_guard_init(const uint32_t *start, const uint32_t *stop) {
    (void)start, (void)stop;
}

void __sanitizer_cov_trace_pc_guard(const uint32_t *guard) {
    (void)guard;
    now_ns += NS_PER_BLOCK;
}

void *__real_memchr(const void *bytes, int wanted, size_t size);
int __real_memcmp(const void *left, const void *right, size_t size);
void *__real_memcpy(void *to, const void *from, size_t size);
int __real_strcoll(const char *left, const char *right);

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

int __wrap_strcoll(const char *left, const char *right) {
    for (size_t index = 0; left[index] != '\0' && left[index] == right[index]; index++) {
        now_ns++;
    }
    return __real_strcoll(left, right);
}

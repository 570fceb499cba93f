#include "allocations.h"

#include <stdbool.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);

static struct {
    size_t first;
    size_t last;
    size_t seen;
    size_t failed;
} plan;

void fail_allocations(size_t first, size_t last) {
    plan.first = first;
    plan.last = last;
    plan.seen = 0;
    plan.failed = 0;
}

size_t fail_no_allocation(void) {
    size_t failed = plan.failed;
    fail_allocations(0, 0);
    return failed;
}

static bool next_fails(void) {
    plan.seen++;
    bool fails = plan.seen >= plan.first && plan.seen <= plan.last;
    plan.failed += fails;
    return fails;
}

void *__wrap_malloc(size_t size) {
    return next_fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return next_fails() ? NULL : __real_calloc(count, size);
}

/* What every test of the core includes. */
#ifndef TEST_TESTING_H
#define TEST_TESTING_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "allocations.h"
#include "clock.h"
#include "events.h"
#include "guest.h"
#include "capture.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define TEST(name) static void name(void **state __attribute__((unused)))
#define ENTRY(name) cmocka_unit_test_teardown(name, reset_everything)

#define assert_near(actual, expected, tolerance) \
    assert_float_equal((actual), (expected), (tolerance))

/* Leaves the guest, ends and frees every capture, and mends the clock and the allocator. */
int reset_everything(void **state);

#endif

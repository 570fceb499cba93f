#include "support/testing.h"

#define INTERVAL 4096

/* One round is exactly one interval, which a fixed grid would always hit in the same place. */
static void allocate_in_rounds(int rounds) {
    for (int round = 0; round < rounds; round++) {
        sp_allocated(INTERVAL / 4, "small");
        sp_allocated((size_t)INTERVAL / 4 * 3, "large");
    }
}

TEST(each_session_estimates_each_type_at_its_own_interval) {
    capture *fine = START(.allocation_interval = INTERVAL);
    capture *coarse = START(.allocation_interval = 4 * INTERVAL);
    capture *without = START(0);
    allocate_in_rounds(20000);
    sp_collected("major", 1000);

    const double total = 20000.0 * INTERVAL;
    assert_near(bytes_of(capture_finish(fine), "small") / total, 0.25, 0.02);
    assert_near(bytes_of(capture_finish(coarse), "large") / total, 0.75, 0.03);
    assert_int_equal(count_events(&fine->result, NULL, "Collection"), 1);
    assert_int_equal(count_events(capture_finish(without), NULL, "Allocation"), 0);
    assert_int_equal(count_events(&without->result, NULL, "Collection"), 0);
}

TEST(an_object_larger_than_the_interval_counts_in_full_once) {
    capture *session = START(.allocation_interval = INTERVAL);
    sp_allocated((size_t)1000 * INTERVAL, "huge");
    const profile *result = capture_finish(session);
    assert_int_equal(count_events(result, NULL, "Allocation"), 1);
    assert_near(bytes_of(result, "huge") / INTERVAL, 1000, 2);
}

TEST(bytes_from_before_the_session_are_not_its_own) {
    capture_finish(START(.allocation_interval = INTERVAL));
    allocate_in_rounds(100);
    capture *session = START(.allocation_interval = INTERVAL);
    sp_allocated((size_t)10 * INTERVAL, NULL);
    assert_near(bytes_of(capture_finish(session), "?") / INTERVAL, 10, 2);
}

TEST(a_tiny_interval_is_refused) {
    sp_session_config config = {.allocation_interval = 63};
    assert_int_equal(capture_try_start(capture_create(), config), SP_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(each_session_estimates_each_type_at_its_own_interval),
        ENTRY(an_object_larger_than_the_interval_counts_in_full_once),
        ENTRY(bytes_from_before_the_session_are_not_its_own),
        ENTRY(a_tiny_interval_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

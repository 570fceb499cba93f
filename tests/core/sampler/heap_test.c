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

static const profile *record_parts(size_t parts_bytes) {
    capture *session = START(.allocation_interval = 16 * INTERVAL);
    for (size_t block = 0; block < 200; block++) {
        sp_allocated(parts_bytes / 100, block < 100 ? "first" : "last");
    }
    return capture_finish(session);
}

TEST(a_session_of_less_than_an_interval_has_its_bytes) {
    const profile *result = record_parts(10000);
    assert_near(bytes_of(result, "first"), 10000, 1000);
    assert_near(bytes_of(result, "last"), 10000, 1000);
}

TEST(sessions_add_up_to_the_truth_at_both_ends) {
    const double bytes = 2e6;
    const int sessions = 300;
    double first = 0;
    double last = 0;
    for (int count = 0; count < sessions; count++) {
        test_clock.now_ms += 1;
        const profile *result = record_parts((size_t)bytes);
        first += bytes_of(result, "first") / sessions;
        last += bytes_of(result, "last") / sessions;
        captures_free();
    }
    assert_near(first / bytes, 1, 0.005);
    assert_near(last / bytes, 1, 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(each_session_estimates_each_type_at_its_own_interval),
        ENTRY(an_object_larger_than_the_interval_counts_in_full_once),
        ENTRY(bytes_from_before_the_session_are_not_its_own),
        ENTRY(a_tiny_interval_is_refused),
        ENTRY(a_session_of_less_than_an_interval_has_its_bytes),
        ENTRY(sessions_add_up_to_the_truth_at_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

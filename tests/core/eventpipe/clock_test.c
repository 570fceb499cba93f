#include "support/testing.h"

#include <math.h>

static void assert_split_survives_steps_of(double step_ms) {
    test_clock.step_ms = step_ms;
    capture *session = START(0);
    for (int round = 0; round < 400; round++) {
        guest_run(FUNCTION("short"), 2.53);
        guest_run(FUNCTION("long"), 7.59);
    }
    const profile *result = capture_finish(session);
    assert_near(time_in(result, "short") / total_time(result), 0.25, 0.02);
    assert_near(total_time(result), 4048, 1);

    cursor status = last_event(result, "SessionStatus")->payload;
    read_bytes(&status, 12);
    assert_near(read_integer(&status, 8), step_ms * 1e6, 1);
}

TEST(a_coarse_clock_gives_the_right_split_and_its_step_is_recorded) {
    assert_split_survives_steps_of(0.1);
    assert_split_survives_steps_of(1);
}

/* Works for 100 ms on either side of 100 ms in which the readings are off by `error_ms`. */
static const profile *profile_with_error(double error_ms) {
    capture *session = START(0);
    guest_run(FUNCTION("before"), 100);
    test_clock.error_ms = error_ms;
    guest_run(FUNCTION("during"), 100);
    test_clock.error_ms = isfinite(error_ms) ? error_ms : 0;
    guest_run(FUNCTION("after"), 100);

    const profile *result = capture_finish(session);
    assert_near(time_in(result, "before"), 100, 2);
    assert_near(time_in(result, "after"), 100, 2);
    return result;
}

TEST(a_clock_that_is_set_back_loses_no_time) {
    assert_near(total_time(profile_with_error(-1e9)), 300, 0.1);
}

TEST(a_clock_that_jitters_back_is_waited_for) {
    assert_near(total_time(profile_with_error(-1)), 299, 0.01);
}

TEST(a_jump_of_years_counts_as_no_time) {
    assert_near(total_time(profile_with_error(1e12)), 300, 0.1);
}

TEST(a_jump_of_an_hour_is_a_single_sample) {
    const profile *result = profile_with_error(3600e3);
    assert_near(time_in(result, "[idle]"), 3600e3, 2);
    assert_in_range(result->sample_count, 270, 330);
}

TEST(readings_that_are_not_numbers_are_passed_over) {
    assert_near(total_time(profile_with_error(NAN)), 300, 0.01);
}

TEST(infinite_readings_are_passed_over) {
    assert_in_range(total_time(profile_with_error(INFINITY)), 199, 301);
    assert_in_range(total_time(profile_with_error(-INFINITY)), 199, 301);
}

TEST(sampling_goes_on_after_a_frozen_clock) {
    capture *session = START(0);
    guest_thread thread = {0};
    sp_lmf entry;
    guest_enter(&entry, &thread);
    test_clock.reads = 0;
    for (int hook = 0; hook < 1000000; hook++) {
        sp_fuel_spend(100);
    }
    assert_in_range(test_clock.reads, 1, 10000);
    guest_work_in(&thread, FUNCTION("thawed"), 100);
    sp_lmf_pop(&entry);
    assert_in_range(capture_finish(session)->sample_count, 125, 145);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_coarse_clock_gives_the_right_split_and_its_step_is_recorded),
        ENTRY(a_clock_that_is_set_back_loses_no_time),
        ENTRY(a_clock_that_jitters_back_is_waited_for),
        ENTRY(a_jump_of_years_counts_as_no_time),
        ENTRY(a_jump_of_an_hour_is_a_single_sample),
        ENTRY(readings_that_are_not_numbers_are_passed_over),
        ENTRY(infinite_readings_are_passed_over),
        ENTRY(sampling_goes_on_after_a_frozen_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

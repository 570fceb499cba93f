#include "support/testing.h"

static guest_thread thread;

static double share_of(const profile *result, const char *stack) {
    return time_in(result, stack) / total_time(result);
}

TEST(a_program_whose_period_is_the_interval_is_split_rightly) {
    capture *session = START(0);
    for (int round = 0; round < 4000; round++) {
        guest_run(FUNCTION("short"), 0.3);
        guest_run(FUNCTION("long"), 0.7);
    }
    assert_near(share_of(capture_finish(session), "short"), 0.3, 0.03);
}

TEST(metered_time_is_not_blamed_at_the_edge_of_timed_work) {
    capture *session = START(0);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("main"));
    for (int round = 0; round < 100000; round++) {
        guest_work_in(&thread, FUNCTION("compute"), 0.01);
        timed_work(SP_LABEL_GC, 0.01);
    }
    guest_return(&thread);
    sp_lmf_pop(&entry);

    const profile *result = capture_finish(session);
    assert_near(time_in(result, "main"), 0, 0);
    assert_near(share_of(result, "main;compute"), 0.5, 0.03);
    assert_near(share_of(result, "main;[gc]"), 0.5, 0.03);
}

TEST(work_timed_until_a_spend_goes_to_its_own_frame) {
    capture *session = START(0);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("builtin"));
    sp_time_until_spend();
    test_clock.now_ms += 300;
    sp_fuel_spend(0);
    guest_return(&thread);
    guest_work_in(&thread, FUNCTION("next"), 100);
    sp_lmf_pop(&entry);
    assert_near(time_in(capture_finish(session), "builtin"), 300, 2);
}

TEST(time_outside_the_guest_is_idle) {
    capture *session = START(0);
    for (int frame = 0; frame < 250; frame++) {
        guest_run(FUNCTION("update"), 2);
        test_clock.now_ms += 14;
    }
    const profile *result = capture_finish(session);
    assert_near(share_of(result, "update"), 0.125, 0.01);
    assert_near(share_of(result, "[idle]"), 0.875, 0.01);
}

TEST(a_repeated_stack_is_written_once_and_costs_little) {
    capture *session = START(0);
    guest_run(FUNCTION("update"), 2000);
    const profile *result = capture_finish(session);
    assert_int_equal(result->trace.stacks_written, 1);
    assert_true(session->size < 16 * result->sample_count);
}

TEST(the_clock_is_not_read_while_nothing_records) {
    capture_finish(START(0));
    test_clock.reads = 0;
    guest_run(FUNCTION("update"), 100);
    timed_work(SP_LABEL_GC, 1);
    assert_int_equal(test_clock.reads, 0);
}

static void check_sum_of_sessions(double session_ms, double tolerance) {
    const char *const names[] = {"first", "second", "third", "last"};
    const int sessions = 500;
    double shares[4] = {0};
    for (int count = 0; count < sessions; count++) {
        capture *session = START(0);
        for (size_t part = 0; part < 4; part++) {
            guest_run(FUNCTION(names[part]), session_ms / 4);
        }
        const profile *result = capture_finish(session);
        for (size_t part = 0; part < 4; part++) {
            shares[part] += time_in(result, names[part]) / session_ms / sessions;
        }
        captures_free();
    }
    for (size_t part = 0; part < 4; part++) {
        assert_near(shares[part], 0.25, tolerance);
    }
}

TEST(short_sessions_add_up_to_the_truth_at_both_ends) {
    check_sum_of_sessions(1, 0.08);
    check_sum_of_sessions(2, 0.04);
    check_sum_of_sessions(8, 0.04);
    check_sum_of_sessions(40, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_program_whose_period_is_the_interval_is_split_rightly),
        ENTRY(metered_time_is_not_blamed_at_the_edge_of_timed_work),
        ENTRY(work_timed_until_a_spend_goes_to_its_own_frame),
        ENTRY(time_outside_the_guest_is_idle),
        ENTRY(a_repeated_stack_is_written_once_and_costs_little),
        ENTRY(the_clock_is_not_read_while_nothing_records),
        ENTRY(short_sessions_add_up_to_the_truth_at_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The test plays the bell's thread, which strikes as the test's clock passes its times. */
#include "support/testing.h"

#include "sampler/random.h"

#include <math.h>
#include <string.h>

#define STEP_MS 0.002
#define TRUSTED_AFTER_MS 100
#define LATE_MS 0.3

static guest_thread thread;
static sp_lmf entry;

static struct {
    volatile spi_bell_board *board;
    volatile uint32_t *ceiling;
    double ticket;
    double due_ms;
    double delay_ms; /* of each strike */
    double clock_error_ms;
    uint64_t random;
    size_t starts;
} striker;

static void plan_strike(void) {
    uint64_t interval_ns = (uint64_t)(striker.board->interval_ms * 1e6);
    striker.due_ms =
        test_clock.now_ms + (double)spi_random_around(&striker.random, interval_ns) / 1e6;
}

static bool start_striker(volatile spi_bell_board *board, volatile uint32_t *ceiling) {
    striker.board = board;
    striker.ceiling = ceiling;
    striker.ticket = board->ticket;
    striker.starts++;
    plan_strike();
    return true;
}

static bool is_striker_running(void) {
    return striker.board != NULL && striker.board->ticket == striker.ticket &&
           !striker.board->has_ended;
}

static void pass_step(void) {
    test_clock.now_ms += STEP_MS;
    if (is_striker_running() && test_clock.now_ms >= striker.due_ms + striker.delay_ms) {
        striker.board->late_ms += striker.delay_ms > LATE_MS ? striker.delay_ms : 0;
        striker.board->struck_ms = test_clock.now_ms + striker.clock_error_ms;
        *striker.ceiling = 0;
        plan_strike();
    }
}

static void pass_time(double ms) {
    for (long step = lround(ms / STEP_MS); step > 0; step--) {
        pass_step();
    }
}

static void work(const char *name, double ms, int32_t fuel_per_step) {
    const guest_function *function = FUNCTION(name);
    guest_call(&thread, function);
    for (long step = lround(ms / STEP_MS); step > 0; step--) {
        pass_step();
        sp_fuel_spend(fuel_per_step);
    }
    guest_return(&thread);
}

static void work_fairly(const char *name, double ms) {
    work(name, ms, (int32_t)(STEP_MS * 1e6));
}

static void timed(const char *label, double ms) {
    sp_lmf record;
    sp_lmf_push_timed(&record, label);
    pass_time(ms);
    sp_lmf_pop(&record);
}

static void sleep_in_host(double ms) {
    test_clock.sleeps++;
    timed(NULL, ms);
}

static capture *start_in_guest(double interval_ms) {
    memset(&striker, 0, sizeof striker);
    test_clock.start_bell = start_striker;
    capture *session = START(.interval_ms = interval_ms);
    guest_enter(&entry, &thread);
    return session;
}

static capture *start_with_trusted_bell(void) {
    capture *session = start_in_guest(1);
    work_fairly("warm", TRUSTED_AFTER_MS);
    assert_true(is_striker_running());
    return session;
}

static const profile *finish(capture *session) {
    sp_lmf_pop(&entry);
    return capture_finish(session);
}

/* Pacing reads the clock many times for each sample. */
static bool is_bell_trusted(void) {
    const double ms = 50;
    test_clock.reads = 0;
    work_fairly("probe", ms);
    return (double)test_clock.reads < 4 * ms;
}

TEST(a_strike_finds_work_that_pays_nothing) {
    capture *session = start_with_trusted_bell();
    for (int round = 0; round < 100000; round++) {
        work("free", 0.006, 0);
        work("dear", 0.014, 5000);
    }
    const profile *result = finish(session);
    assert_near(time_in(result, "free"), 600, 60);
    assert_near(time_in(result, "dear"), 1400, 60);
    assert_near((double)result->sample_count, TRUSTED_AFTER_MS + 2000, 60);
}

TEST(short_timed_work_gets_its_time_with_no_reading_at_its_edges) {
    capture *session = start_with_trusted_bell();
    guest_call(&thread, FUNCTION("main"));
    test_clock.reads = 0;
    for (int round = 0; round < 100000; round++) {
        work_fairly("compute", 0.008);
        timed(NULL, 0.004);
        timed(SP_LABEL_GC, 0.008);
    }
    assert_in_range(test_clock.reads, 2000, 8000);
    guest_return(&thread);

    const profile *result = finish(session);
    assert_near(time_in(result, "main;compute"), 800, 60);
    assert_near(time_in(result, "main"), 400, 60);
    assert_near(time_in(result, "main;[gc]"), 800, 60);
}

TEST(a_strike_before_the_first_frame_goes_to_the_function_that_is_called) {
    capture *session = start_with_trusted_bell();
    test_clock.reads = 0;
    for (int call = 0; call < 100000; call++) {
        timed(NULL, 0.002);
        pass_time(0.006);
        sp_fuel_spend(1);
        work("called", 0.002, 1);
    }
    assert_in_range(test_clock.reads, 1000, 4000);
    const profile *result = finish(session);
    assert_near(time_in(result, "called"), 800, 50);
    assert_near((double)result->sample_count, TRUSTED_AFTER_MS + 1000, 50);
}

TEST(a_session_with_a_longer_interval_keeps_it) {
    capture *session = start_with_trusted_bell();
    capture *slower = START(.interval_ms = 10);
    work_fairly("update", 2000);
    assert_true(is_bell_trusted());
    const profile *result = capture_finish(slower);
    assert_near((double)result->sample_count, 235, 15);
    assert_near(time_in(result, "update"), 2000, 20);
    assert_near(time_in(finish(session), "update"), 2000, 2);
}

TEST(a_session_with_a_shorter_interval_gets_another_bell) {
    capture *session = start_with_trusted_bell();
    capture *quicker = START(.interval_ms = 0.5);
    assert_false(is_striker_running());
    work_fairly("update", 1000);
    assert_int_equal(striker.starts, 2);
    assert_near((double)capture_finish(quicker)->sample_count, 2000, 60);
    assert_near(time_in(finish(session), "update"), 1000, 2);
    assert_false(is_striker_running());
}

TEST(no_bell_is_asked_for_by_a_short_session_or_a_tiny_interval) {
    capture *session = start_in_guest(1);
    work_fairly("update", 50);
    finish(session);
    assert_int_equal(striker.starts, 0);

    session = start_in_guest(0.1);
    work_fairly("update", 1000);
    finish(session);
    assert_int_equal(striker.starts, 0);
}

static void work_in_bursts(int count) {
    for (int burst = 0; burst < count; burst++) {
        work_fairly("burst", 0.5);
        sleep_in_host(0.5);
    }
}

TEST(a_guest_that_often_pauses_gets_no_bell) {
    capture *session = start_in_guest(1);
    work_in_bursts(3000);
    finish(session);
    assert_int_equal(striker.starts, 0);
}

TEST(a_loop_of_quick_calls_to_the_host_gets_one) {
    capture *session = start_in_guest(1);
    for (int call = 0; call < 25000; call++) {
        work_fairly("loop", 0.002);
        timed(NULL, 0.014);
    }
    assert_true(is_bell_trusted());
    finish(session);
}

static void work_by_turns_with_host(int count) {
    const int turns_per_sleep = 20;
    for (int turn = 0; turn < count; turn++) {
        work_fairly("burst", 0.3);
        test_clock.sleeps += turn % turns_per_sleep == 0;
        timed(NULL, 0.3);
    }
}

TEST(a_host_that_seldom_sleeps_between_short_bursts_gets_one) {
    capture *session = start_in_guest(1);
    work_by_turns_with_host(2000);
    assert_true(is_bell_trusted());
    assert_near(time_in(finish(session), "burst"), 600, 50);
}

TEST(a_host_that_cannot_count_its_sleeps_is_taken_to_sleep) {
    capture *session = start_in_guest(1);
    test_clock.sleeps = NAN;
    work_by_turns_with_host(2000);
    finish(session);
    assert_int_equal(striker.starts, 0);
}

TEST(pauses_end_the_trust_and_steady_work_wins_it_back) {
    capture *session = start_with_trusted_bell();
    assert_true(is_bell_trusted());
    work_in_bursts(100);
    assert_false(is_bell_trusted());
    work_fairly("update", 100);
    assert_true(is_bell_trusted());
    assert_int_equal(striker.starts, 1);
    assert_near(time_in(finish(session), "update"), 100, 2);
}

TEST(frames_of_a_few_milliseconds_keep_the_trust) {
    capture *session = start_with_trusted_bell();
    test_clock.reads = 0;
    for (int frame = 0; frame < 300; frame++) {
        work_fairly("update", 5);
        sleep_in_host(11);
    }
    assert_in_range(test_clock.reads, 1500, 6000);
    assert_near(time_in(finish(session), "update"), 1500, 40);
}

TEST(long_collections_are_no_pauses) {
    capture *session = start_with_trusted_bell();
    for (int round = 0; round < 200; round++) {
        work_fairly("update", 0.5);
        timed(SP_LABEL_GC, 0.5);
    }
    assert_true(is_bell_trusted());
    finish(session);
}

TEST(a_late_bell_is_never_trusted_and_is_tried_ever_less_often) {
    capture *session = start_in_guest(1);
    striker.delay_ms = 15;
    work_fairly("update", 30000);
    assert_int_equal(striker.starts, 4);
    assert_near((double)finish(session)->sample_count, 30000, 300);
}

TEST(a_bell_that_is_often_late_keeps_the_trust_of_a_guest_that_never_sleeps) {
    capture *session = start_with_trusted_bell();
    test_clock.reads = 0;
    for (int round = 0; round < 200; round++) {
        striker.delay_ms = round % 2 == 0 ? 1.5 : 0;
        work_fairly("update", 5);
    }
    assert_in_range(test_clock.reads, 500, 4000);
    assert_near(time_in(finish(session), "update"), 1000, 3);
}

TEST(a_late_bell_loses_the_trust_of_one_that_does) {
    capture *session = start_with_trusted_bell();
    striker.delay_ms = 0.8;
    for (int frame = 0; frame < 100; frame++) {
        work_fairly("update", 5);
        sleep_in_host(2);
    }
    test_clock.reads = 0;
    work_fairly("update", 5);
    assert_true(test_clock.reads > 50);
    finish(session);
}

TEST(a_host_that_is_busy_between_frames_is_not_taken_to_sleep) {
    capture *session = start_with_trusted_bell();
    test_clock.reads = 0;
    for (int frame = 0; frame < 200; frame++) {
        striker.delay_ms = frame % 2 == 0 ? 0.8 : 0;
        work_fairly("update", 4);
        timed(NULL, 8);
    }
    assert_in_range(test_clock.reads, 500, 4000);
    assert_near(time_in(finish(session), "update"), 800, 80);
}

TEST(a_bell_on_another_clock_is_never_trusted) {
    for (int sign = -1; sign <= 1; sign += 2) {
        capture *session = start_in_guest(1);
        striker.clock_error_ms = sign * 500;
        work_fairly("update", 1000);
        assert_false(is_bell_trusted());
        assert_near(time_in(finish(session), "update"), 1000, 2);
    }
}

TEST(the_fuel_takes_over_from_a_thread_that_has_stalled) {
    capture *session = start_with_trusted_bell();
    striker.delay_ms = 1e9;
    work_fairly("first", 500);
    work_fairly("second", 500);
    assert_false(is_bell_trusted());
    const profile *result = finish(session);
    assert_near(time_in(result, "first"), 500, 10);
    assert_near(time_in(result, "second"), 500, 2);
}

TEST(a_wait_that_outlasts_the_thread_keeps_its_time) {
    capture *session = start_with_trusted_bell();
    sp_lmf_pop(&entry);
    pass_time(2);
    striker.board->has_ended = true;
    test_clock.now_ms += 1500;
    guest_enter(&entry, &thread);
    work_fairly("update", 1000);
    assert_int_equal(striker.starts, 2);

    const profile *result = finish(session);
    assert_near(time_in(result, "[idle]"), 1502, 2);
    assert_near(time_in(result, "update"), 1000, 2);
}

TEST(the_bell_of_a_guest_that_is_mostly_idle_is_let_go_for_good) {
    capture *session = start_with_trusted_bell();
    for (int request = 0; request < 200; request++) {
        work_fairly("handle", 10);
        sleep_in_host(90);
    }
    assert_false(is_striker_running());
    assert_int_equal(striker.starts, 1);
    finish(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_strike_finds_work_that_pays_nothing),
        ENTRY(short_timed_work_gets_its_time_with_no_reading_at_its_edges),
        ENTRY(a_strike_before_the_first_frame_goes_to_the_function_that_is_called),
        ENTRY(a_session_with_a_longer_interval_keeps_it),
        ENTRY(a_session_with_a_shorter_interval_gets_another_bell),
        ENTRY(no_bell_is_asked_for_by_a_short_session_or_a_tiny_interval),
        ENTRY(a_guest_that_often_pauses_gets_no_bell),
        ENTRY(a_loop_of_quick_calls_to_the_host_gets_one),
        ENTRY(a_host_that_seldom_sleeps_between_short_bursts_gets_one),
        ENTRY(a_host_that_cannot_count_its_sleeps_is_taken_to_sleep),
        ENTRY(pauses_end_the_trust_and_steady_work_wins_it_back),
        ENTRY(frames_of_a_few_milliseconds_keep_the_trust),
        ENTRY(long_collections_are_no_pauses),
        ENTRY(a_late_bell_is_never_trusted_and_is_tried_ever_less_often),
        ENTRY(a_bell_that_is_often_late_keeps_the_trust_of_a_guest_that_never_sleeps),
        ENTRY(a_late_bell_loses_the_trust_of_one_that_does),
        ENTRY(a_host_that_is_busy_between_frames_is_not_taken_to_sleep),
        ENTRY(a_bell_on_another_clock_is_never_trusted),
        ENTRY(the_fuel_takes_over_from_a_thread_that_has_stalled),
        ENTRY(a_wait_that_outlasts_the_thread_keeps_its_time),
        ENTRY(the_bell_of_a_guest_that_is_mostly_idle_is_let_go_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

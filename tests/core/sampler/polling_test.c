#include "support/testing.h"

#include "sampler/polling.h"

#include <errno.h>

static size_t polls;
static double last_poll_ms;
static double longest_gap_ms;

static void note_poll(void) {
    double gap_ms = test_clock.now_ms - last_poll_ms;
    longest_gap_ms = gap_ms > longest_gap_ms ? gap_ms : longest_gap_ms;
    last_poll_ms = test_clock.now_ms;
    polls++;
    errno = EBADF;
}

static void begin_polling(void) {
    polls = 0;
    last_poll_ms = test_clock.now_ms;
    longest_gap_ms = 0;
    spi_poller = note_poll;
}

TEST(an_unrecorded_loop_is_polled_without_a_look_at_the_clock) {
    size_t reads = test_clock.reads;
    begin_polling();
    guest_run(FUNCTION("spin"), 100);
    assert_true(longest_gap_ms < 1);
    assert_true(polls < 1000);
    assert_int_equal(test_clock.reads, reads);
}

TEST(a_loop_is_polled_however_far_apart_its_samples_are) {
    START(.interval_ms = 60000);
    begin_polling();
    guest_run(FUNCTION("spin"), 200);
    assert_true(longest_gap_ms < 20);
}

TEST(slow_work_that_pays_no_fuel_is_polled_each_time) {
    begin_polling();
    for (size_t round = 0; round < 10; round++) {
        timed_work(NULL, 50);
        sp_time_until_spend();
        test_clock.now_ms += 50;
        sp_fuel_spend(0);
    }
    assert_int_equal(polls, 20);
}

TEST(polling_changes_neither_errno_nor_the_profile) {
    capture *session = START(0);
    begin_polling();
    errno = ERANGE;
    guest_run(FUNCTION("update"), 300);
    guest_run(FUNCTION("draw"), 100);
    assert_int_equal(errno, ERANGE);

    const profile *result = capture_finish(session);
    assert_near(time_in(result, "update"), 300, 2);
    assert_near(time_in(result, "draw"), 100, 2);
}

static void write_to_a_file(capture *self) {
    (void)self;
    timed_work(NULL, 1);
}

TEST(hooks_inside_a_sink_do_not_poll) {
    capture *session = START(0);
    session->on_offer = write_to_a_file;
    begin_polling();
    sp_session_flush(session->session);
    assert_int_equal(session->offers, 1);
    assert_int_equal(polls, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(an_unrecorded_loop_is_polled_without_a_look_at_the_clock),
        ENTRY(a_loop_is_polled_however_far_apart_its_samples_are),
        ENTRY(slow_work_that_pays_no_fuel_is_polled_each_time),
        ENTRY(polling_changes_neither_errno_nor_the_profile),
        ENTRY(hooks_inside_a_sink_do_not_poll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

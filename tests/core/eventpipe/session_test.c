#include "support/testing.h"

#include <math.h>

TEST(sessions_keep_their_own_intervals_and_callspecs) {
    capture *fine = START(.interval_ms = 0.1);
    capture *coarse = START(.interval_ms = 5, .callspec = "F:draw");
    guest_run(FUNCTION("update"), 300);
    guest_run(FUNCTION("draw"), 100);

    const profile *everything = capture_finish(fine);
    assert_in_range(everything->sample_count, 3800, 4200);
    assert_near(time_in(everything, "update"), 300, 0.3);
    const profile *drawing = capture_finish(coarse);
    assert_in_range(drawing->sample_count, 105, 125);
    assert_near(time_in(drawing, "[excluded]"), 300, 12);
    assert_near(time_in(drawing, "draw"), 100, 12);
}

TEST(overlapping_sessions_see_only_their_own_time) {
    capture *early = START(0);
    guest_run(FUNCTION("first"), 50);
    capture *late = START(0);
    guest_run(FUNCTION("second"), 50);
    assert_near(total_time(capture_finish(early)), 100, 0.01);
    guest_run(FUNCTION("third"), 50);

    const profile *result = capture_finish(late);
    assert_near(time_in(result, "first"), 0, 0);
    assert_near(time_in(result, "second"), 50, 2);
    assert_near(time_in(result, "third"), 50, 2);
}

TEST(a_65th_session_must_wait_for_a_free_slot) {
    capture *running[64];
    for (size_t index = 0; index < COUNT_OF(running); index++) {
        running[index] = START(0);
    }
    capture *extra = capture_create();
    assert_int_equal(capture_try_start(extra, (sp_session_config){0}), SP_ERROR_LIMIT);
    sp_session_stop(running[20]->session);
    assert_int_equal(capture_try_start(extra, (sp_session_config){0}), SP_OK);

    guest_run(FUNCTION("update"), 10);
    assert_near(time_in(capture_finish(extra), "update"), 10, 0.01);
    assert_near(time_in(capture_finish(running[63]), "update"), 10, 0.01);
}

TEST(only_the_last_release_stops_a_session) {
    capture *owner = START(0);
    sp_session *held = sp_session_retain(owner->session);
    capture_release(owner);
    guest_run(FUNCTION("update"), 10);
    sp_session_release(held);
    assert_near(time_in(capture_read(owner), "update"), 10, 0.01);
}

TEST(nothing_is_written_after_the_stop) {
    capture *stopped = START(0);
    guest_run(FUNCTION("update"), 10);
    assert_int_equal(sp_session_stop(stopped->session), SP_OK);
    size_t offers = stopped->offers;

    guest_run(FUNCTION("update"), 600);
    assert_int_equal(sp_session_stop(stopped->session), SP_ERROR_STOPPED);
    assert_int_equal(sp_session_flush(stopped->session), SP_OK);
    capture_release(stopped);
    assert_int_equal(stopped->offers, offers);
}

TEST(a_session_with_no_samples_is_a_whole_trace) {
    const profile *result = capture_finish(START(.command_line = "lua game.lua"));
    assert_int_equal(result->sample_count, 0);
    cursor process = last_event(result, "ProcessInfo")->payload;
    assert_string_equal(read_text(&process), "lua game.lua");
}

TEST(intervals_out_of_range_are_refused) {
    const double intervals[] = {-1, 0.009, 60001, NAN, INFINITY};
    for (size_t index = 0; index < COUNT_OF(intervals); index++) {
        sp_session_config config = {.interval_ms = intervals[index]};
        assert_int_equal(capture_try_start(capture_create(), config), SP_ERROR_ARGUMENT);
    }
}

TEST(null_arguments_are_refused) {
    sp_session *session = NULL;
    assert_int_equal(sp_session_start(NULL, &session), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_session_start(&(sp_session_config){0}, &session), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_session_stop(NULL), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_session_flush(NULL), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_session_lost_events(NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(sessions_keep_their_own_intervals_and_callspecs),
        ENTRY(overlapping_sessions_see_only_their_own_time),
        ENTRY(a_65th_session_must_wait_for_a_free_slot),
        ENTRY(only_the_last_release_stops_a_session),
        ENTRY(nothing_is_written_after_the_stop),
        ENTRY(a_session_with_no_samples_is_a_whole_trace),
        ENTRY(intervals_out_of_range_are_refused),
        ENTRY(null_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

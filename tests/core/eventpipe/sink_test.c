#include "support/testing.h"

/* Long enough for the periodic flush to call the sink in the middle of guest code. */
static void run_past_a_flush(void) {
    guest_run(FUNCTION("update"), 700);
}

static void stop_own_session(capture *self) {
    self->on_offer = NULL;
    assert_int_equal(sp_session_stop(self->session), SP_OK);
    assert_int_equal(sp_session_stop(self->session), SP_ERROR_STOPPED);
}

static void assert_ends_at_first_flush(void (*on_offer)(capture *self)) {
    capture *session = START(0);
    session->on_offer = on_offer;
    run_past_a_flush();
    assert_near(time_in(capture_read(session), "update"), 500, 2);
}

TEST(a_sink_may_stop_its_own_session) {
    assert_ends_at_first_flush(stop_own_session);
}

TEST(a_sink_may_drop_the_last_reference_to_its_own_session) {
    assert_ends_at_first_flush(capture_release);
}

TEST(a_sink_may_release_its_session_during_a_flush_a_stop_or_an_event) {
    capture *sessions[] = {START(0), START(0), START(0)};
    guest_run(FUNCTION("update"), 10);
    for (size_t index = 0; index < COUNT_OF(sessions); index++) {
        sessions[index]->on_offer = capture_release;
    }
    assert_int_equal(sp_session_flush(sessions[0]->session), SP_OK);
    assert_int_equal(sp_session_stop(sessions[1]->session), SP_OK);
    flood_with_notes();
    for (size_t index = 0; index < COUNT_OF(sessions); index++) {
        assert_near(time_in(capture_read(sessions[index]), "update"), 10, 0.01);
    }
}

static capture *other;

static void replace_other_session(capture *self) {
    self->on_offer = NULL;
    capture_release(other);
    other = START(0);
}

TEST(a_sink_may_release_one_session_and_start_another) {
    capture *replaced = other = START(0);
    capture *first = START(0);
    first->on_offer = replace_other_session;
    run_past_a_flush();

    assert_near(time_in(capture_read(replaced), "update"), 500, 3);
    assert_near(time_in(capture_finish(other), "update"), 200, 3);
    assert_near(total_time(capture_finish(first)), 700, 0.01);
}

static void rotate(capture *self) {
    self->on_offer = NULL;
    capture_release(self);
    other = START(0);
}

TEST(a_sink_may_hand_over_to_a_new_session) {
    assert_ends_at_first_flush(rotate);
    assert_near(time_in(capture_finish(other), "update"), 200, 2);
}

static void flush_and_write(capture *self) {
    self->on_offer = NULL;
    assert_int_equal(sp_session_flush(self->session), SP_OK);
    write_note("from the sink");
}

TEST(an_event_from_a_sink_is_lost_to_that_session_alone) {
    capture *writer = START(0);
    capture *bystander = START(0);
    writer->on_offer = flush_and_write;
    run_past_a_flush();

    assert_int_equal(capture_finish(writer)->trace.lost_events, 1);
    assert_int_equal(count_events(capture_finish(bystander), "Game", NULL), 1);
}

static void take_50_ms(capture *self) {
    self->on_offer = NULL;
    test_clock.now_ms += 50;
}

TEST(the_time_that_a_sink_takes_is_the_profilers) {
    capture *session = START(0);
    session->on_offer = take_50_ms;
    run_past_a_flush();
    const profile *result = capture_finish(session);
    assert_near(time_in(result, "[profiler]"), 50, 2);
    assert_near(time_in(result, "update"), 700, 2);
}

TEST(bytes_refused_at_the_stop_wait_for_a_pending_flush) {
    capture *owner = START(0);
    owner->refuses = true;
    run_past_a_flush();
    assert_int_equal(sp_session_flush(owner->session), SP_ERROR_SINK);
    sp_session *pending_flush = sp_session_retain(owner->session);
    assert_int_equal(sp_session_stop(owner->session), SP_ERROR_SINK);
    capture_release(owner);
    uint64_t waiting = sp_session_lost_events(pending_flush);

    owner->refuses = false;
    assert_int_equal(sp_session_flush(pending_flush), SP_OK);
    assert_int_equal(sp_session_lost_events(pending_flush), 0);
    sp_session_release(pending_flush);
    assert_int_equal(capture_read(owner)->trace.event_count, waiting);
    assert_near(time_in(&owner->result, "update"), 700, 0.01);
}

TEST(samples_beyond_a_full_buffer_are_counted_and_their_time_is_the_profilers) {
    capture *session = START(.interval_ms = 0.02);
    session->refuses = true;
    guest_run(FUNCTION("refused"), 1200);
    session->refuses = false;
    assert_int_equal(sp_session_flush(session->session), SP_OK);
    guest_run(FUNCTION("recovered"), 100);

    const profile *result = capture_finish(session);
    assert_int_equal(result->trace.lost_events, sp_session_lost_events(session->session));
    assert_near(result->trace.lost_events + result->sample_count, 65000, 3000);
    assert_true(time_in(result, "[profiler]") > 300);
    assert_near(time_in(result, "[profiler]") + time_in(result, "refused"), 1200, 0.1);
    assert_near(time_in(result, "recovered"), 100, 0.1);
}

TEST(a_trace_that_ends_with_a_full_buffer_is_whole_and_counts_every_event) {
    capture *session = START(0);
    session->refuses = true;
    size_t count = flood_with_notes();
    guest_run(FUNCTION("update"), 100);
    uint64_t lost_so_far = sp_session_lost_events(session->session);
    assert_int_equal(sp_session_stop(session->session), SP_ERROR_SINK);
    session->refuses = false;
    assert_int_equal(sp_session_flush(session->session), SP_OK);

    const profile *result = capture_read(session);
    size_t kept = count_events(result, "Game", NULL);
    assert_in_range(kept, 200, 400);
    assert_int_equal(result->trace.lost_events, lost_so_far);
    assert_in_range(kept + result->trace.lost_events, count, count + 110);
    assert_near(total_time(result), 100, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_sink_may_stop_its_own_session),
        ENTRY(a_sink_may_drop_the_last_reference_to_its_own_session),
        ENTRY(a_sink_may_release_its_session_during_a_flush_a_stop_or_an_event),
        ENTRY(a_sink_may_release_one_session_and_start_another),
        ENTRY(a_sink_may_hand_over_to_a_new_session),
        ENTRY(an_event_from_a_sink_is_lost_to_that_session_alone),
        ENTRY(the_time_that_a_sink_takes_is_the_profilers),
        ENTRY(bytes_refused_at_the_stop_wait_for_a_pending_flush),
        ENTRY(samples_beyond_a_full_buffer_are_counted_and_their_time_is_the_profilers),
        ENTRY(a_trace_that_ends_with_a_full_buffer_is_whole_and_counts_every_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

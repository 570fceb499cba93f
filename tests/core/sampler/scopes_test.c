#include "support/testing.h"

#include "samplepoint/scope.h"

#include <string.h>

static guest_thread thread;

static void work_in_scope(const char *name, double duration_ms) {
    SP_SCOPE(name);
    test_clock.now_ms += duration_ms;
}

static void assert_warned(capture *session, uint64_t count, const char *words) {
    assert_int_equal(sp_session_warnings(session->session), count);
    cursor payload = last_event(capture_finish(session), "Warning")->payload;
    assert_non_null(strstr(read_text(&payload), words));
    assert_int_equal(read_integer(&payload, 8), count);
}

TEST(scopes_nest_with_guest_frames) {
    capture *session = START(0);
    sp_scope frame = sp_scope_begin("frame");
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("update"));
    guest_work(100);
    work_in_scope("physics", 200);
    guest_return(&thread);
    sp_lmf_pop(&entry);
    work_in_scope("render", 300);
    assert_int_equal(sp_scope_end(frame), SP_OK);

    const profile *result = capture_finish(session);
    assert_near(time_in(result, "frame;update"), 100, 2);
    assert_near(time_in(result, "frame;update;physics"), 200, 2);
    assert_near(time_in(result, "frame;render"), 300, 2);
    assert_int_equal(count_events(result, NULL, "Warning"), 0);
}

TEST(a_scope_that_began_before_the_session_shows_under_a_copy_of_its_name) {
    char name[] = "level 1";
    sp_scope scope = sp_scope_begin(name);
    name[0] = '?';
    capture *session = START(0);
    test_clock.now_ms += 50;
    sp_scope_end(scope);
    assert_near(time_in(capture_finish(session), "level 1"), 50, 2);
}

TEST(ending_a_scope_ends_those_left_open_in_it) {
    capture *session = START(0);
    sp_scope outer = sp_scope_begin("outer");
    sp_scope_begin("forgotten");
    assert_int_equal(sp_scope_end(outer), SP_ERROR_SCOPE);
    test_clock.now_ms += 50;
    assert_warned(session, 1, "left open");
    assert_near(time_in(&session->result, "[idle]"), 50, 2);
}

TEST(a_scope_left_open_by_a_host_function_ends_with_it) {
    capture *session = START(0);
    sp_lmf call;
    sp_lmf_push_timed(&call, NULL);
    sp_scope_begin("forgotten");
    sp_lmf_pop(&call);
    guest_run(FUNCTION("next"), 50);
    assert_warned(session, 1, "left open");
    assert_near(time_in(&session->result, "next"), 50, 2);
}

TEST(ending_a_scope_twice_leaves_its_successor_open) {
    capture *session = START(0);
    sp_scope first = sp_scope_begin("first");
    sp_scope_end(first);
    sp_scope second = sp_scope_begin("second");
    assert_int_equal(sp_scope_end(first), SP_ERROR_SCOPE);
    test_clock.now_ms += 50;
    assert_int_equal(sp_scope_end(second), SP_OK);
    assert_warned(session, 1, "ended twice");
    assert_near(time_in(&session->result, "second"), 50, 2);
}

TEST(a_scope_cannot_be_ended_from_the_guest_that_runs_in_it) {
    capture *session = START(0);
    sp_scope scope = sp_scope_begin("frame");
    sp_lmf entry;
    guest_enter(&entry, &thread);
    assert_int_equal(sp_scope_end(scope), SP_ERROR_SCOPE);
    guest_work_in(&thread, FUNCTION("update"), 50);
    sp_lmf_pop(&entry);
    assert_int_equal(sp_scope_end(scope), SP_OK);
    assert_near(time_in(capture_finish(session), "frame;update"), 50, 2);
}

TEST(a_guest_error_closes_a_scope_with_no_warning) {
    capture *session = START(0);
    sp_lmf *at_setjmp = sp_lmf_newest();
    sp_scope scope = sp_scope_begin("failing");
    sp_lmf_unwind(at_setjmp);
    assert_int_equal(sp_scope_end(scope), SP_OK);
    test_clock.now_ms += 50;
    assert_int_equal(sp_session_warnings(session->session), 0);
    assert_near(time_in(capture_finish(session), "[idle]"), 50, 2);
}

TEST(a_null_name_begins_nothing) {
    capture *session = START(0);
    assert_int_equal(sp_scope_end(sp_scope_begin(NULL)), SP_OK);
    assert_int_equal(sp_label_set(NULL, "value"), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_mark(NULL), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_counter_set(NULL, 1), SP_ERROR_ARGUMENT);
    assert_warned(session, 4, "no name");
}

TEST(scopes_beyond_the_deepest_are_counted) {
    capture *session = START(0);
    sp_scope scopes[130];
    for (size_t depth = 0; depth < COUNT_OF(scopes); depth++) {
        scopes[depth] = sp_scope_begin("deep");
    }
    for (size_t depth = COUNT_OF(scopes); depth-- > 0;) {
        assert_int_equal(sp_scope_end(scopes[depth]), SP_OK);
    }
    assert_warned(session, 2, "128");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(scopes_nest_with_guest_frames),
        ENTRY(a_scope_that_began_before_the_session_shows_under_a_copy_of_its_name),
        ENTRY(ending_a_scope_ends_those_left_open_in_it),
        ENTRY(a_scope_left_open_by_a_host_function_ends_with_it),
        ENTRY(ending_a_scope_twice_leaves_its_successor_open),
        ENTRY(a_scope_cannot_be_ended_from_the_guest_that_runs_in_it),
        ENTRY(a_guest_error_closes_a_scope_with_no_warning),
        ENTRY(a_null_name_begins_nothing),
        ENTRY(scopes_beyond_the_deepest_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

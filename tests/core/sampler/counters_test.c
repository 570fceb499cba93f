#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_VALUES 64

static const sp_provider_filter no_samples = {"System.Runtime"};

#define START_COUNTERS(...) \
    START(.counter_interval_ms = 1000, .providers = &no_samples, .provider_count = 1, __VA_ARGS__)

typedef struct series {
    size_t count;
    double values[MOST_VALUES];
} series;

static series series_of(const profile *result, const char *name) {
    series found = {0};
    for (size_t index = 0; index < result->trace.event_count; index++) {
        const decoded_event *event = &result->trace.events[index];
        cursor payload = event->payload;
        if (strcmp(event->type->name, "EventCounters") == 0 &&
            strcmp(read_text(&payload), name) == 0) {
            read_text(&payload); /* title */
            read_text(&payload); /* unit */
            assert_true(found.count < MOST_VALUES);
            found.values[found.count++] = (sp_value){.u64 = read_integer(&payload, 8)}.f64;
        }
    }
    return found;
}

static double first_of(const profile *result, const char *name) {
    series found = series_of(result, name);
    assert_true(found.count > 0);
    return found.values[0];
}

static size_t size_at(const void *instance) {
    return *(const size_t *)instance;
}

static const sp_runtime measured_runtime = {.name = "measured", .heap_size = size_at};

static void idle_for(capture *session, int tenths_of_a_second) {
    for (int tenth = 0; tenth < tenths_of_a_second; tenth++) {
        test_clock.now_ms += 100;
        sp_session_flush(session->session);
    }
}

TEST(counters_are_off_unless_asked_for) {
    capture *session = START(0);
    guest_run(FUNCTION("update"), 2500);
    assert_int_equal(count_events(capture_finish(session), NULL, "EventCounters"), 0);
}

TEST(a_busy_guest_publishes_each_interval_and_writes_no_stacks) {
    capture *session = START_COUNTERS();
    guest_run(FUNCTION("update"), 3500);
    assert_true(session->offers >= 3);

    const profile *result = capture_finish(session);
    assert_int_equal(series_of(result, "time-in-guest").count, 4);
    assert_near(first_of(result, "time-in-guest"), 100, 0.5);
    assert_int_equal(result->trace.stacks_written, 0);
    assert_int_equal(count_events(result, SP_SAMPLE_PROVIDER, NULL), 0);
}

TEST(an_idle_guest_publishes_when_flushed) {
    capture *session = START_COUNTERS();
    idle_for(session, 35);
    series busy = series_of(capture_finish(session), "time-in-guest");
    assert_int_equal(busy.count, 4);
    assert_near(busy.values[2], 0, 0);
}

TEST(the_collector_is_a_share_of_busy_time_whatever_the_callspec) {
    capture *session = START(.counter_interval_ms = 1000, .callspec = "none");
    guest_run(FUNCTION("update"), 300);
    timed_work(SP_LABEL_GC, 100);
    timed_work(SP_LABEL_COMPILE, 100);
    idle_for(session, 6);
    const profile *result = capture_finish(session);
    assert_near(first_of(result, "time-in-gc"), 20, 1);
    assert_near(first_of(result, "time-in-guest"), 50, 5);
}

TEST(counters_leave_the_stacks_of_their_session_as_they_were) {
    capture *session = START(.counter_interval_ms = 100);
    guest_run(FUNCTION("update"), 1000);
    const profile *result = capture_finish(session);
    assert_near(time_in(result, "update"), 1000, 3);
    assert_int_equal(last_event(result, "EventCounters")->thread, UINT32_MAX);
}

TEST(a_rate_is_per_second_however_late_it_is_published) {
    sp_allocated(1 << 30, "before");
    capture *session = START_COUNTERS();
    sp_allocated(4000, "table");
    timed_work(NULL, 4000);
    series rates = series_of(capture_finish(session), "alloc-rate");
    assert_int_equal(rates.count, 1); /* the empty last period has none */
    assert_near(rates.values[0], 1000, 1);
}

TEST(the_heap_is_the_sum_of_the_open_instances) {
    size_t sizes[] = {100, 20};
    sp_instance_opened(&measured_runtime, &sizes[0]);
    sp_instance_opened(&measured_runtime, &sizes[1]);
    capture *session = START_COUNTERS();
    idle_for(session, 15);
    sp_instance_closes(&sizes[0]);
    sp_instance_closes(&sizes[0]);
    sizes[1] = 30;
    idle_for(session, 10);
    sp_instance_closes(&sizes[1]);

    series heap = series_of(capture_finish(session), "heap-size");
    assert_int_equal(heap.count, 2);
    assert_near(heap.values[0], 120, 0);
    assert_near(heap.values[1], 30, 0);
}

TEST(totals_count_collections_and_the_losses_of_other_sessions) {
    capture *session = START_COUNTERS();
    idle_for(session, 15);
    capture *stalled = START(0);
    stalled->refuses = true;
    flood_with_notes();
    sp_collected("major", 0);
    sp_collected("minor", 0);

    const profile *result = capture_finish(session);
    series lost = series_of(result, "lost-events");
    series cycles = series_of(result, "gc-count");
    assert_true(lost.values[1] > lost.values[0]);
    assert_near(lost.values[1] - lost.values[0], sp_session_lost_events(stalled->session), 0);
    assert_near(cycles.values[1] - cycles.values[0], 2, 0);
}

TEST(the_latest_finite_value_of_an_app_counter_is_repeated) {
    sp_counter_set("enemies", 3); /* before any session */
    sp_counter_set("ratio", NAN);
    capture *session = START_COUNTERS();
    idle_for(session, 25);
    sp_counter_set("enemies", 4);
    sp_counter_set("enemies", 5);

    const profile *result = capture_finish(session);
    series enemies = series_of(result, "enemies");
    assert_int_equal(enemies.count, 3);
    assert_near(enemies.values[1], 3, 0);
    assert_near(enemies.values[2], 5, 0);
    assert_int_equal(series_of(result, "ratio").count, 0);
}

TEST(names_beyond_the_limit_are_left_out_and_counted) {
    for (int index = 0; index < 200; index++) {
        char name[16];
        (void)snprintf(name, sizeof name, "n%d", index);
        sp_counter_set(name, index);
    }
    const profile *result = capture_finish(START_COUNTERS());
    assert_near(first_of(result, "n100"), 100, 0);
    assert_int_equal(series_of(result, "n128").count, 0);
    assert_true(first_of(result, "values-left-out") >= 200 - 128);
}

static void stop_own_session(capture *self) {
    sp_session_stop(self->session);
}

TEST(a_sink_may_stop_the_session_that_is_publishing) {
    capture *session = START(.counter_interval_ms = 10);
    session->on_offer = stop_own_session;
    guest_run(FUNCTION("update"), 100);
    assert_int_equal(series_of(capture_read(session), "gc-count").count, 2);
}

TEST(an_interval_out_of_range_is_refused) {
    const uint32_t intervals[] = {9, 24 * 3600 * 1000 + 1};
    for (size_t index = 0; index < COUNT_OF(intervals); index++) {
        sp_session_config config = {.counter_interval_ms = intervals[index]};
        assert_int_equal(capture_try_start(capture_create(), config), SP_ERROR_ARGUMENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(counters_are_off_unless_asked_for),
        ENTRY(a_busy_guest_publishes_each_interval_and_writes_no_stacks),
        ENTRY(an_idle_guest_publishes_when_flushed),
        ENTRY(the_collector_is_a_share_of_busy_time_whatever_the_callspec),
        ENTRY(counters_leave_the_stacks_of_their_session_as_they_were),
        ENTRY(a_rate_is_per_second_however_late_it_is_published),
        ENTRY(the_heap_is_the_sum_of_the_open_instances),
        ENTRY(totals_count_collections_and_the_losses_of_other_sessions),
        ENTRY(the_latest_finite_value_of_an_app_counter_is_repeated),
        ENTRY(names_beyond_the_limit_are_left_out_and_counted),
        ENTRY(a_sink_may_stop_the_session_that_is_publishing),
        ENTRY(an_interval_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

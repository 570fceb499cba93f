#include "support/testing.h"

#include <stdio.h>

/* Enough for uthash to grow its buckets, which is one more allocation that can fail. */
#define FUNCTION_COUNT 200
#define WORK_MS 0.05

static void run_many_functions(void) {
    for (int index = 0; index < FUNCTION_COUNT; index++) {
        char name[16];
        snprintf(name, sizeof name, "f%d", index);
        guest_run(&(guest_function){name, "game"}, WORK_MS);
    }
}

/* Records a whole session under a plan of failures. Returns whether any allocation failed. */
static bool record_with_failures(size_t first, size_t last) {
    const sp_provider_filter providers[] = {{SP_SAMPLE_PROVIDER}, {"Game"}};
    sp_session_config config = {.interval_ms = 0.02, .providers = providers, .provider_count = 2};
    capture *session = capture_create();

    fail_allocations(first, last);
    sp_result started = capture_try_start(session, config);
    write_note("hello");
    run_many_functions();
    sp_session_stop(session->session);
    size_t failures = fail_no_allocation();

    if (started == SP_OK) {
        const profile *result = capture_read(session);
        uint64_t lost = result->trace.lost_events;
        assert_int_equal(lost, sp_session_lost_events(session->session));
        assert_true(lost <= failures);
        assert_true(lost > 0 || count_events(result, "Game", NULL) == 1);
        assert_true(lost > 0 || time_in(result, "[profiler]") == 0);
        assert_true(result->sample_count + lost > FUNCTION_COUNT);
    } else {
        assert_int_equal(started, SP_ERROR_MEMORY);
        assert_null(session->session);
    }
    captures_free();
    return failures > 0;
}

TEST(any_one_allocation_may_fail) {
    size_t position = 1;
    while (record_with_failures(position, position)) {
        position++;
    }
    assert_true(position > FUNCTION_COUNT);
}

TEST(memory_may_run_out_for_good_at_any_point) {
    for (size_t position = 1; position < 40; position++) {
        assert_true(record_with_failures(position, SIZE_MAX));
    }
}

TEST(time_without_memory_is_the_profilers) {
    capture *session = START(0);
    guest_run(FUNCTION("known"), 20);
    fail_allocations(1, SIZE_MAX);
    guest_run(FUNCTION("new"), 50);
    fail_no_allocation();
    guest_run(FUNCTION("known"), 20);

    const profile *result = capture_finish(session);
    assert_near(time_in(result, "[profiler]"), 50, 2);
    assert_in_range(result->trace.lost_events, 40, 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(any_one_allocation_may_fail),
        ENTRY(memory_may_run_out_for_good_at_any_point),
        ENTRY(time_without_memory_is_the_profilers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include <stdio.h>

#define DEPTH 4000
#define INTERVAL 4096

static const guest_function recursive = {"f", "game"};
static guest_thread thread;
static sp_lmf entry;
static sp_runtime slow_runtime;
static double walking_ms;
static double pause_in_walk_ms;

/* Each frame takes as long as one that JavaScript reads. */
static void walk_slowly(sp_walk *walk, const sp_stack_segment *segment) {
    double ms = (double)thread.depth * 0.0001;
    test_clock.now_ms += ms + pause_in_walk_ms;
    pause_in_walk_ms = 0;
    walking_ms += ms;
    guest_runtime.walk(walk, segment);
}

static void enter(void) {
    slow_runtime = guest_runtime;
    slow_runtime.walk = walk_slowly;
    walking_ms = 0;
    thread.depth = 0;
    sp_lmf_push_guest(&entry, &slow_runtime, &thread, &thread.frames[0], NULL);
    while (thread.depth < DEPTH) {
        guest_call(&thread, &recursive);
    }
}

static void work_at(size_t depth, double ms) {
    thread.depth = depth;
    guest_work(ms);
}

static void allocate_at(size_t depth, int intervals, const char *type) {
    thread.depth = depth;
    for (int block = 0; block < 4 * intervals; block++) {
        sp_allocated(INTERVAL / 4, type);
    }
}

static double deep_time(const profile *result) {
    char stack[4096];
    const char *end = repeated("f;", 511);
    snprintf(stack, sizeof stack, "f;%s[truncated];%sf", end, end);
    return time_in(result, stack);
}

TEST(deep_stacks_take_a_bounded_share_of_the_time_to_walk) {
    enter();
    capture *session = START(0);
    work_at(DEPTH, 5000);
    const profile *result = capture_finish(session);
    assert_near(deep_time(result), 5000, 20);
    assert_near(time_in(result, "[profiler]"), walking_ms, 20);
    assert_true(walking_ms < 0.07 * 5000);
}

TEST(what_follows_a_deep_stack_does_not_get_its_time) {
    enter();
    capture *session = START(0);
    for (int round = 0; round < 3000; round++) {
        work_at(DEPTH, 1.5);
        work_at(1, 1.5);
        work_at(2, 6);
    }
    const profile *result = capture_finish(session);
    assert_near(deep_time(result) / 4500, 1, 0.06);
    assert_near(time_in(result, "f") / 4500, 1, 0.06);
}

TEST(samples_of_timed_work_do_not_keep_those_of_metered_work_waiting) {
    enter();
    capture *session = START(0);
    for (int round = 0; round < 1000; round++) {
        work_at(DEPTH, 1);
        timed_work(SP_LABEL_GC, 1);
    }
    assert_near(deep_time(capture_finish(session)), 1000, 80);
}

TEST(work_that_follows_a_wait_gets_no_more_than_its_share) {
    enter();
    capture *session = START(0);
    for (int round = 0; round < 3000; round++) {
        work_at(DEPTH, 2);
        work_at(1, 2);
        timed_work(NULL, 12);
    }
    assert_near(deep_time(capture_finish(session)) / 6000, 1, 0.06);
}

TEST(one_walk_that_was_held_up_does_not_stop_the_samples) {
    enter();
    capture *session = START(0);
    pause_in_walk_ms = 60000;
    work_at(DEPTH, 200);
    work_at(1, 1000);
    assert_near(time_in(capture_finish(session), "f"), 1000, 30);
}

TEST(samples_are_as_dense_as_before_once_the_stack_has_been_shallow_for_a_while) {
    enter();
    capture *session = START(0);
    work_at(DEPTH, 1000);
    work_at(1, 1000);
    walking_ms = 0;
    work_at(1, 1000);
    assert_near(walking_ms / 0.0001, 1000, 50);
    capture_finish(session);
}

TEST(what_follows_a_deep_stack_does_not_get_its_bytes) {
    enter();
    capture *session = START(.interval_ms = 1000, .allocation_interval = INTERVAL);
    for (int round = 0; round < 10000; round++) {
        allocate_at(DEPTH, 2, "deep");
        allocate_at(1, 2, "next");
        allocate_at(1, 8, "rest");
    }
    const profile *result = capture_finish(session);
    assert_near(bytes_of(result, "deep") / INTERVAL / 20000, 1, 0.06);
    assert_near(bytes_of(result, "next") / INTERVAL / 20000, 1, 0.06);
    assert_true(count_events(result, NULL, "Allocation") < 120000 / 2);
}

TEST(a_large_block_among_deep_stacks_counts_in_full) {
    enter();
    capture *session = START(.interval_ms = 1000, .allocation_interval = INTERVAL);
    for (int round = 0; round < 100; round++) {
        allocate_at(DEPTH, 200, "deep");
        sp_allocated((size_t)200 * INTERVAL, "large");
    }
    assert_near(bytes_of(capture_finish(session), "large") / INTERVAL / 20000, 1, 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(deep_stacks_take_a_bounded_share_of_the_time_to_walk),
        ENTRY(what_follows_a_deep_stack_does_not_get_its_time),
        ENTRY(samples_of_timed_work_do_not_keep_those_of_metered_work_waiting),
        ENTRY(work_that_follows_a_wait_gets_no_more_than_its_share),
        ENTRY(one_walk_that_was_held_up_does_not_stop_the_samples),
        ENTRY(samples_are_as_dense_as_before_once_the_stack_has_been_shallow_for_a_while),
        ENTRY(what_follows_a_deep_stack_does_not_get_its_bytes),
        ENTRY(a_large_block_among_deep_stacks_counts_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

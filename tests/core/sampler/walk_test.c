#include "support/testing.h"

#include <stdio.h>

/* What a new session sees of the stack as it is now. */
static const profile_sample *sample_here(const char *callspec) {
    capture *session = START(.callspec = callspec);
    guest_work(2);
    const profile *result = capture_finish(session);
    assert_true(result->sample_count > 0);
    return &result->samples[0];
}

#define assert_stack(expected) assert_string_equal(sample_here(NULL)->stack, expected)

TEST(threads_labels_and_reentry_nest_in_the_order_of_the_chain) {
    guest_thread main_thread = {0};
    guest_thread coroutine = {0};
    sp_lmf records[5];
    guest_enter(&records[0], &main_thread);
    guest_call(&main_thread, FUNCTION("main"));
    guest_enter(&records[1], &coroutine);
    guest_call(&coroutine, FUNCTION("body"));
    assert_true(sp_lmf_is_running(&coroutine));
    sp_lmf_push_timed(&records[2], NULL);
    assert_false(sp_lmf_is_running(&coroutine));
    assert_stack("main;body");

    guest_enter(&records[3], &main_thread);
    guest_call(&main_thread, FUNCTION("callback"));
    sp_lmf_push_timed(&records[4], SP_LABEL_GC);
    assert_stack("main;body;callback;[gc]");

    sp_lmf_unwind(&records[0]);
    guest_return(&main_thread);
    assert_stack("main");
    sp_lmf_pop(&records[0]);
    assert_stack("[idle]");
}

TEST(timed_work_that_is_unwound_keeps_its_time) {
    capture *session = START(0);
    sp_lmf *saved = sp_lmf_newest();
    sp_lmf records[2];
    sp_lmf_push_timed(&records[0], SP_LABEL_COMPILE);
    sp_lmf_push_timed(&records[1], SP_LABEL_GC);
    test_clock.now_ms += 100;
    sp_lmf_unwind(saved);
    test_clock.now_ms += 50;
    assert_near(time_in(capture_finish(session), "[compile];[gc]"), 100, 2);
}

TEST(a_hooks_record_says_which_line_is_running) {
    guest_thread thread = {0};
    sp_lmf entry;
    sp_lmf hook;
    guest_enter(&entry, &thread);
    guest_call(&thread, &(guest_function){"update", "game", 10, 20});
    thread.frames[1].line = 12;
    assert_int_equal(sample_here(NULL)->leaf_line, 12);

    uint32_t exact_line = 20;
    sp_lmf_push_guest(&hook, &guest_runtime, &thread, &thread.frames[1], &exact_line);
    assert_stack("update");
    assert_int_equal(sample_here(NULL)->leaf_line, 20);
    exact_line = 21; /* outside the function, where it would be another's address */
    assert_int_equal(sample_here(NULL)->leaf_line, 10);
    sp_lmf_pop(&entry);
}

TEST(an_excluded_function_gives_its_time_to_the_nearest_included_caller) {
    guest_thread thread = {0};
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("main"));
    guest_call(&thread, FUNCTION("helper"));
    guest_call(&thread, FUNCTION("leaf"));
    assert_string_equal(sample_here("-F:leaf")->stack, "main;helper");
    assert_string_equal(sample_here("-F:helper")->stack, "main;leaf");
    assert_string_equal(sample_here("none")->stack, "[excluded]");

    sp_lmf collector;
    sp_lmf_push_timed(&collector, SP_LABEL_GC);
    assert_string_equal(sample_here("none")->stack, "[excluded];[gc]");
    sp_lmf_pop(&entry);
}

static const char *stack_of_depth(size_t depth) {
    static const guest_function recursive = {"f", "game"};
    guest_thread thread = {0};
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("root"));
    while (thread.depth < depth - 1) {
        guest_call(&thread, &recursive);
    }
    guest_call(&thread, FUNCTION("leaf"));
    const char *stack = sample_here(NULL)->stack;
    sp_lmf_pop(&entry);
    return stack;
}

TEST(a_stack_of_1024_frames_is_whole) {
    char expected[4096];
    snprintf(expected, sizeof expected, "root;%sleaf", repeated("f;", 1022));
    assert_string_equal(stack_of_depth(1024), expected);
}

TEST(a_deeper_stack_keeps_both_ends_around_truncated) {
    char expected[4096];
    const char *end = repeated("f;", 511);
    snprintf(expected, sizeof expected, "root;%s[truncated];%sleaf", end, end);
    assert_string_equal(stack_of_depth(1025), expected);
    assert_string_equal(stack_of_depth(3333), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(threads_labels_and_reentry_nest_in_the_order_of_the_chain),
        ENTRY(timed_work_that_is_unwound_keeps_its_time),
        ENTRY(a_hooks_record_says_which_line_is_running),
        ENTRY(an_excluded_function_gives_its_time_to_the_nearest_included_caller),
        ENTRY(a_stack_of_1024_frames_is_whole),
        ENTRY(a_deeper_stack_keeps_both_ends_around_truncated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "samplepoint/labels.h"
#include "support/testing.h"

#include <stdio.h>

static guest_thread thread;

static sp_pinned *create(const char *key, const char *value) {
    sp_pinned *set = NULL;
    assert_int_equal(sp_pinned_create(&(sp_label){key, value}, 1, &set), SP_OK);
    return set;
}

static void work_for_20_ms(void *name) {
    guest_run(FUNCTION(name), 20);
}

static void work_in_a_nested_set(void *name) {
    const sp_label labels[] = {{"plugin", "inner"}, {"step", "one"}};
    sp_with_labels(labels, 2, work_for_20_ms, name);
    work_for_20_ms("between");
}

TEST(sets_nest_and_are_restored) {
    capture *session = START(0);
    const sp_label labels[] = {{"plugin", "outer"}, {"tenant", "a"}};
    assert_int_equal(sp_with_labels(labels, 2, work_in_a_nested_set, "nested"), SP_OK);
    work_for_20_ms("after");

    const profile *result = capture_finish(session);
    assert_near(time_labelled(result, "plugin=inner tenant=a step=one", "nested"), 20, 2);
    assert_near(time_labelled(result, "plugin=outer tenant=a", "between"), 20, 2);
    assert_near(time_labelled(result, "", "after"), 20, 2);
}

TEST(a_captured_set_outlives_the_call_and_precedes_the_session) {
    sp_pinned *set = create("plugin", "tax");
    sp_pinned *outer = sp_pinned_enter(set);
    sp_pinned_release(set);
    sp_pinned *captured = sp_pinned_capture();
    sp_pinned_leave(outer);

    capture *session = START(0);
    outer = sp_pinned_enter(captured);
    sp_pinned_release(captured);
    timed_work("[gc]", 20);
    sp_pinned_leave(outer);
    timed_work("[gc]", 20);
    assert_near(time_labelled(capture_finish(session), "plugin=tax", "[gc]"), 20, 2);
}

static void claim_to_be_another(void *name) {
    sp_label_set("plugin", "other");
    work_for_20_ms(name);
}

TEST(a_pinned_label_wins_only_while_it_holds) {
    capture *session = START(0);
    sp_with_labels(&(sp_label){"plugin", "tax"}, 1, claim_to_be_another, "inside");
    work_for_20_ms("after");
    sp_label_set("plugin", NULL);

    const profile *result = capture_finish(session);
    assert_near(time_labelled(result, "plugin=tax", "inside"), 20, 2);
    assert_near(time_labelled(result, "plugin=other", "after"), 20, 2);
}

TEST(work_runs_without_labels_that_are_refused) {
    char keys[17][8];
    sp_label labels[17];
    for (size_t index = 0; index < COUNT_OF(labels); index++) {
        snprintf(keys[index], sizeof keys[index], "k%zu", index);
        labels[index] = (sp_label){keys[index], "set"};
    }
    capture *session = START(0);
    assert_int_equal(sp_with_labels(labels, 16, work_for_20_ms, "fits"), SP_OK);
    assert_int_equal(sp_with_labels(labels, 17, work_for_20_ms, "refused"), SP_ERROR_LIMIT);
    assert_int_equal(sp_with_labels(&(sp_label){"", "x"}, 1, work_for_20_ms, "refused"),
                     SP_ERROR_ARGUMENT);
    assert_int_equal(sp_with_labels(NULL, 1, work_for_20_ms, "refused"), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_with_labels(labels, 1, NULL, NULL), SP_ERROR_ARGUMENT);
    assert_int_equal(sp_session_warnings(session->session), 2);

    const profile *result = capture_finish(session);
    assert_near(time_labelled(result, "", "refused"), 60, 2);
    assert_near(time_labelled(result, "", "fits"), 0, 0);
}

static void run_job(sp_pinned *labels, const char *name, double duration_ms, int32_t fuel) {
    sp_pinned *outer = sp_pinned_enter(labels);
    guest_call(&thread, FUNCTION(name));
    test_clock.now_ms += duration_ms;
    sp_fuel_spend(fuel);
    guest_return(&thread);
    sp_pinned_leave(outer);
}

TEST(short_jobs_in_turn_are_blamed_by_time_whatever_their_fuel) {
    capture *session = START(.interval_ms = 0.1);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int round = 0; round < 200000; round++) {
        sp_pinned *slow = create("plugin", "slow");
        sp_pinned *quick = create("plugin", "quick");
        run_job(slow, "slow", 0.0009, 10);
        run_job(quick, "quick", 0.0001, 200);
        sp_pinned_release(slow);
        sp_pinned_release(quick);
    }
    sp_lmf_pop(&entry);

    const profile *result = capture_finish(session);
    assert_near(time_labelled(result, "plugin=slow", "slow"), 180, 6);
    assert_near(time_labelled(result, "plugin=quick", "quick"), 20, 6);
    assert_near(time_labelled(result, "plugin=quick", "slow"), 0, 0);
    assert_near(time_labelled(result, "plugin=slow", "quick"), 0, 0);
}

TEST(time_that_no_frame_claims_keeps_its_labels) {
    capture *session = START(0);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int request = 0; request < 100; request++) {
        char number[16];
        snprintf(number, sizeof number, "%d", request);
        sp_pinned *labels = create("request", number);
        run_job(labels, "unmetered", 10, 0);
        sp_pinned_release(labels);
    }
    sp_lmf_pop(&entry);

    const profile *result = capture_finish(session);
    assert_near(time_in(result, "[unplaced]"), 1000, 2);
    assert_near(time_labelled(result, "request=0", NULL), 10, 2);
    assert_near(time_labelled(result, "request=99", NULL), 10, 2);
}

TEST(only_a_switch_to_other_labels_in_a_session_reads_the_clock) {
    sp_pinned *set = create("plugin", "tax");
    size_t reads = test_clock.reads;
    sp_pinned_leave(sp_pinned_enter(set));
    assert_int_equal(test_clock.reads, reads);

    START(0);
    sp_mark("after the first look");
    reads = test_clock.reads;
    sp_pinned_leave(sp_pinned_enter(NULL));
    assert_int_equal(test_clock.reads, reads);
    sp_pinned_leave(sp_pinned_enter(set));
    assert_int_equal(test_clock.reads, reads + 2);
    sp_pinned_release(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(sets_nest_and_are_restored),
        ENTRY(a_captured_set_outlives_the_call_and_precedes_the_session),
        ENTRY(a_pinned_label_wins_only_while_it_holds),
        ENTRY(work_runs_without_labels_that_are_refused),
        ENTRY(short_jobs_in_turn_are_blamed_by_time_whatever_their_fuel),
        ENTRY(time_that_no_frame_claims_keeps_its_labels),
        ENTRY(only_a_switch_to_other_labels_in_a_session_reads_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

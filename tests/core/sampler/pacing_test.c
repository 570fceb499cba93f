#include "eventpipe/clock.h"
#include "sampler/pacing.h"
#include "sampler/random.h"
#include "support/testing.h"

#include <math.h>

#define NS 1e-6
#define INTERVAL_MS 0.1
#define X64_UPSET_SHARE 0.6
#define LONGEST_UPSET_NS 70
#define MOST_FUEL_OF_A_STEP 48
/* What a hook's slow path takes, besides the reading of the clock. */
#define HOOK_READINGS 0.3
#define MOST_HOOK_NOISE_NS 12

static guest_thread thread;
/* What a look takes more after a window, which has let the caches cool. */
static double cold_ms;
/* What the work of a step takes more. */
static double upset_share = X64_UPSET_SHARE;

static void step(double ns, int32_t fuel) {
    static bool is_stepping;
    static uint64_t random;
    double upset_ns = is_stepping ? fmin(ns * upset_share, LONGEST_UPSET_NS) : 0;
    test_clock.now_ms += (ns + upset_ns) * NS;
    if (sp_fuel_debit(fuel)) {
        test_clock.now_ms += HOOK_READINGS * test_clock.reading_ms + (is_stepping ? 0 : cold_ms);
        test_clock.now_ms += (double)spi_random_below(&random, MOST_HOOK_NOISE_NS) * NS;
        sp_fuel_spend(0);
        is_stepping = sp_fuel < (is_stepping ? MOST_FUEL_OF_A_STEP : 0);
    }
}

static void steps_in(const guest_function *function, int count, double ns, int32_t fuel) {
    guest_call(&thread, function);
    for (int index = 0; index < count; index++) {
        step(ns, fuel);
    }
    guest_return(&thread);
}

static capture *start_with_readings_of(double ns) {
    test_clock.reading_ms = ns * NS;
    return START(.interval_ms = INTERVAL_MS);
}

/* The four take equally long. Three pay rightly on the whole, and one of those has many hooks. */
static const profile *record_short_calls(void) {
    capture *session = start_with_readings_of(70);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int round = 0; round < 200000; round++) {
        steps_in(FUNCTION("underpays"), 1, 400, 100);
        steps_in(FUNCTION("has many hooks"), 10, 40, 40);
        steps_in(FUNCTION("overpays"), 1, 400, 700);
        steps_in(FUNCTION("loops tightly"), 100, 4, 4);
    }
    sp_lmf_pop(&entry);
    return capture_finish(session);
}

static double share_of(const profile *result, const char *stack) {
    return time_in(result, stack) / (total_time(result) - time_in(result, "[profiler]"));
}

TEST(a_fine_clock_splits_short_calls_by_time_and_not_by_fuel_or_hooks) {
    const profile *result = record_short_calls();
    /* What is added for fuel moves a little. By fuel alone these two would have 0.06 and 0.44. */
    assert_near(share_of(result, "underpays"), 0.25, 0.08);
    assert_near(share_of(result, "overpays"), 0.25, 0.08);
    assert_near(share_of(result, "has many hooks"), 0.25, 0.06);
    assert_near(share_of(result, "loops tightly"), 0.25, 0.06);
}

TEST(a_coarse_clock_leaves_short_calls_to_their_fuel) {
    test_clock.step_ms = INTERVAL_MS;
    const profile *result = record_short_calls();
    assert_near(share_of(result, "underpays"), 0.06, 0.03);
    assert_near(share_of(result, "overpays"), 0.44, 0.04);
}

TEST(a_coarse_clock_times_work_of_some_microseconds) {
    test_clock.step_ms = 0.1;
    test_clock.reading_ms = 70 * NS;
    capture *session = START(.interval_ms = 1);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int round = 0; round < 200000; round++) {
        steps_in(FUNCTION("underpays"), 1, 10100, 2000);
        steps_in(FUNCTION("plain"), 100, 100, 100);
        steps_in(FUNCTION("overpays"), 1, 10200, 20000);
    }
    sp_lmf_pop(&entry);
    const profile *result = capture_finish(session);
    assert_near(share_of(result, "underpays"), 1.0 / 3, 0.05);
    assert_near(share_of(result, "overpays"), 1.0 / 3, 0.05);
}

TEST(work_that_overpays_does_not_hide_the_work_after_it) {
    capture *session = start_with_readings_of(70);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int round = 0; round < 40000; round++) {
        steps_in(FUNCTION("overpays"), 1, 5000, 100000);
        steps_in(FUNCTION("plain"), 50, 100, 60);
    }
    sp_lmf_pop(&entry);
    assert_near(share_of(capture_finish(session), "plain"), 0.5, 0.04);
}

TEST(a_tight_loop_is_not_stepped_through_for_long) {
    capture *session = start_with_readings_of(70);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    test_clock.reads = 0;
    steps_in(FUNCTION("loop"), 10000000, 1, 1);
    sp_lmf_pop(&entry);
    assert_in_range(test_clock.reads / capture_finish(session)->sample_count, 20, 80);
}

TEST(a_clock_that_moves_only_when_it_is_read_still_brings_samples) {
    capture *session = start_with_readings_of(100);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    steps_in(FUNCTION("loop"), 100000, 0, 100000);
    sp_lmf_pop(&entry);
    assert_in_range(capture_finish(session)->sample_count, 50, 200);
}

TEST(a_quick_call_to_the_host_reads_a_fine_clock_about_once) {
    const size_t calls = 400000;
    capture *session = start_with_readings_of(50);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("main"));
    test_clock.reads = 0;
    for (size_t call = 0; call < calls; call++) {
        step(300, 300);
        timed_work("[host]", 250 * NS);
    }
    guest_return(&thread);
    sp_lmf_pop(&entry);

    assert_in_range(test_clock.reads, calls, calls * 3 / 2);
    const profile *result = capture_finish(session);
    assert_near(time_in(result, "main;[host]") / total_time(result), 250.0 / (300 + 250), 0.05);
}

/* Looks come only in metered work, and would hold the program back there before each deadline. */
static void check_turns_of_metered_and_timed_work(int steps, int32_t step_ns) {
    capture *session = start_with_readings_of(100);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    guest_call(&thread, FUNCTION("main"));
    for (int round = 0; round < 40000; round++) {
        for (int index = 0; index < steps; index++) {
            step(step_ns, step_ns);
        }
        timed_work("[host]", 20000 * NS);
    }
    guest_return(&thread);
    sp_lmf_pop(&entry);
    assert_near(share_of(capture_finish(session), "main;[host]"), 0.5, 0.025);
}

TEST(looks_take_no_time_from_the_timed_work_after_them) {
    check_turns_of_metered_and_timed_work(400, 50);
    check_turns_of_metered_and_timed_work(100, 200);
}

TEST(nor_do_they_give_it_any_on_a_processor_that_they_do_not_upset) {
    upset_share = 0;
    check_turns_of_metered_and_timed_work(100, 200);
    upset_share = X64_UPSET_SHARE;
}

/* The two take equally long, but the first pays far less. */
static void check_slow_work(int steps, double ns, int32_t fuel) {
    capture *session = start_with_readings_of(60);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int round = 0; round < 40000; round++) {
        steps_in(FUNCTION("waits for memory"), steps, ns, fuel);
        steps_in(FUNCTION("computes"), 200, 40, 40);
    }
    sp_lmf_pop(&entry);
    assert_near(share_of(capture_finish(session), "waits for memory"), 0.5, 0.05);
}

TEST(a_loop_that_takes_forty_times_what_it_pays_gets_its_time) {
    check_slow_work(25, 320, 8);
}

TEST(so_does_one_that_takes_a_hundred_and_sixty_times) {
    check_slow_work(25, 320, 2);
}

TEST(so_does_a_single_step) {
    check_slow_work(1, 8000, 200);
}

TEST(and_so_it_does_if_a_look_takes_longer_after_a_window) {
    cold_ms = 80 * NS;
    check_slow_work(25, 320, 8);
    cold_ms = 0;
}

/* Here a sample of an allocation takes one reading, in every 16 microseconds. */
TEST(samples_of_allocations_take_no_deadline_that_the_looks_have_put_off) {
    test_clock.reading_ms = 60 * NS;
    capture *session = START(.interval_ms = INTERVAL_MS, .allocation_interval = 1000);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int round = 0; round < 20000; round++) {
        steps_in(FUNCTION("waits for memory"), 25, 320, 8);
        steps_in(FUNCTION("computes"), 200, 40, 40);
        sp_allocated(1000, "table");
    }
    sp_lmf_pop(&entry);
    const profile *result = capture_finish(session);
    assert_near(time_in(result, "[profiler]") / total_time(result), 0, 0.02);
}

static size_t readings_per_sample_of(int rounds, void (*run_round)(void)) {
    capture *session = start_with_readings_of(60);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    test_clock.reads = 0;
    for (int round = 0; round < rounds; round++) {
        run_round();
    }
    sp_lmf_pop(&entry);
    return test_clock.reads / capture_finish(session)->sample_count;
}

static void compute_until_an_interrupt(void) {
    steps_in(FUNCTION("computes"), 2000, 40, 40);
    test_clock.now_ms += 6000 * NS;
}

TEST(interrupts_do_not_bring_many_more_looks) {
    assert_in_range(readings_per_sample_of(4000, compute_until_an_interrupt), 20, 70);
}

static void compute_and_wait_briefly(void) {
    steps_in(FUNCTION("computes"), 25000, 40, 40);
    steps_in(FUNCTION("waits for memory"), 60, 320, 8);
}

TEST(nor_does_slow_work_that_has_a_fiftieth_of_the_time) {
    assert_in_range(readings_per_sample_of(2000, compute_and_wait_briefly), 20, 66);
}

/* Steps are compared with that rate, so one that is too high gives their time by fuel. */
TEST(the_looks_of_cautious_windows_are_no_part_of_the_usual_rate) {
    const double ns_per_fuel = 0.5;
    const int32_t overdraft = 20;
    test_clock.reading_ms = 50 * NS;
    spi_clock_probe();
    spi_pacing pacing;
    int32_t fuel = spi_pacing_start(&pacing, spi_clock_now());
    for (int sample = 0; sample < 2000; sample++) {
        pacing.windows.caution = (spi_caution){.deadlines_left = 1, .reach_ns = 1e6F};
        uint64_t deadline = spi_clock_latest() + 1000000;
        for (uint64_t reached = 0; reached < deadline;) {
            test_clock.now_ms += ((fuel + overdraft) * ns_per_fuel + 80) * NS;
            reached = spi_pacing_look(&pacing, -overdraft, spi_clock_now());
            fuel = spi_pacing_refill(&pacing, deadline);
        }
        spi_pacing_arrive(&pacing, true);
    }
    assert_near(pacing.windows.usual_ns_per_fuel, ns_per_fuel, 0.05);
}

static size_t readings_per_sample_of_even_work(double interval_ms) {
    test_clock.reading_ms = 60 * NS;
    capture *session = START(.interval_ms = interval_ms);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    test_clock.reads = 0;
    steps_in(FUNCTION("computes"), 10000000, 200, 200);
    sp_lmf_pop(&entry);
    return test_clock.reads / capture_finish(session)->sample_count;
}

TEST(even_work_is_seldom_looked_at_while_the_deadline_is_far) {
    assert_in_range(readings_per_sample_of_even_work(1), 20, 50);
}

/* With a look every 20 microseconds there would be 500. */
TEST(even_on_a_coarse_clock) {
    test_clock.step_ms = 0.1;
    assert_in_range(readings_per_sample_of_even_work(10), 50, 130);
}

/* A leap that meets the slow phase spends its fuel there, and ends well after it. */
TEST(a_phase_that_is_ten_times_slower_gets_its_time) {
    test_clock.reading_ms = 60 * NS;
    capture *session = START(.interval_ms = 1);
    sp_lmf entry;
    guest_enter(&entry, &thread);
    for (int round = 0; round < 2000; round++) {
        steps_in(FUNCTION("slow"), 1000, 1000, 100);
        steps_in(FUNCTION("computes"), 20000, 200, 200);
    }
    sp_lmf_pop(&entry);
    assert_near(share_of(capture_finish(session), "slow"), 0.2, 0.01);
}

TEST(the_start_of_a_frame_gets_its_time_on_a_coarse_clock) {
    test_clock.step_ms = 0.1;
    capture *session = START(.interval_ms = 1);
    for (int frame = 0; frame < 60000; frame++) {
        sp_lmf entry;
        guest_enter(&entry, &thread);
        steps_in(FUNCTION("start"), 50, 200, 200);
        steps_in(FUNCTION("rest"), 450, 200, 200);
        sp_lmf_pop(&entry);
        test_clock.now_ms += 0.337;
    }
    const profile *result = capture_finish(session);
    assert_near(time_in(result, "start") / time_in(result, "rest"), 1.0 / 9, 0.02);
}

/* Each of a game's frames begins with an update. `finish_frame` does the rest, and pops `entry`. */
static void check_first_work_of_frames(double reading_ns, void (*finish_frame)(sp_lmf *entry)) {
    test_clock.step_ms = INTERVAL_MS;
    capture *session = start_with_readings_of(reading_ns);
    sp_lmf entry;
    double updating_ms = 0;
    for (int frame = 0; frame < 20000; frame++) {
        guest_enter(&entry, &thread);
        double start_ms = test_clock.now_ms;
        steps_in(FUNCTION("update"), 250, 40, 40);
        updating_ms += test_clock.now_ms - start_ms;
        finish_frame(&entry);
        test_clock.now_ms += 0.1 + 0.001 * (frame % 97);
    }
    assert_near(time_in(capture_finish(session), "update") / updating_ms, 1, 0.1);
}

static void call_the_host(sp_lmf *entry) {
    guest_call(&thread, FUNCTION("render"));
    for (int sprite = 0; sprite < 100; sprite++) {
        step(20, 20);
        timed_work(NULL, 50 * NS);
    }
    guest_return(&thread);
    sp_lmf_pop(entry);
}

static void be_called_by_the_host(sp_lmf *entry) {
    sp_lmf_pop(entry);
    for (int entity = 0; entity < 40; entity++) {
        guest_enter(entry, &thread);
        step(100, 100);
        steps_in(FUNCTION("tick"), 1, 20, 20);
        sp_lmf_pop(entry);
    }
}

TEST(a_coarse_clock_keeps_the_time_of_host_calls_from_the_next_frame) {
    check_first_work_of_frames(150, call_the_host);
}

TEST(a_coarse_clock_gives_the_time_before_the_first_frame_to_the_function_that_is_called) {
    check_first_work_of_frames(100, be_called_by_the_host);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_fine_clock_splits_short_calls_by_time_and_not_by_fuel_or_hooks),
        ENTRY(a_coarse_clock_leaves_short_calls_to_their_fuel),
        ENTRY(a_coarse_clock_times_work_of_some_microseconds),
        ENTRY(work_that_overpays_does_not_hide_the_work_after_it),
        ENTRY(a_tight_loop_is_not_stepped_through_for_long),
        ENTRY(a_clock_that_moves_only_when_it_is_read_still_brings_samples),
        ENTRY(a_quick_call_to_the_host_reads_a_fine_clock_about_once),
        ENTRY(looks_take_no_time_from_the_timed_work_after_them),
        ENTRY(nor_do_they_give_it_any_on_a_processor_that_they_do_not_upset),
        ENTRY(a_loop_that_takes_forty_times_what_it_pays_gets_its_time),
        ENTRY(so_does_one_that_takes_a_hundred_and_sixty_times),
        ENTRY(so_does_a_single_step),
        ENTRY(and_so_it_does_if_a_look_takes_longer_after_a_window),
        ENTRY(samples_of_allocations_take_no_deadline_that_the_looks_have_put_off),
        ENTRY(interrupts_do_not_bring_many_more_looks),
        ENTRY(nor_does_slow_work_that_has_a_fiftieth_of_the_time),
        ENTRY(the_looks_of_cautious_windows_are_no_part_of_the_usual_rate),
        ENTRY(even_work_is_seldom_looked_at_while_the_deadline_is_far),
        ENTRY(even_on_a_coarse_clock),
        ENTRY(a_phase_that_is_ten_times_slower_gets_its_time),
        ENTRY(the_start_of_a_frame_gets_its_time_on_a_coarse_clock),
        ENTRY(a_coarse_clock_keeps_the_time_of_host_calls_from_the_next_frame),
        ENTRY(a_coarse_clock_gives_the_time_before_the_first_frame_to_the_function_that_is_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

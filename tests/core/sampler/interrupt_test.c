#include "support/testing.h"

#include "eventpipe/session.h"
#include "sampler/lifecycle.h"

static jmp_buf trap;

static void jump_out(capture *self) {
    self->on_offer = NULL;
    longjmp(trap, 1);
}

static void interrupt_without_allocating(void) {
    fail_allocations(1, SIZE_MAX);
    spi_lifecycle_interrupt();
    assert_int_equal(fail_no_allocation(), 0);
}

/* An interrupted session is never freed, which the leak checker would report. */
static const profile *read_interrupted(capture *session) {
    assert_int_equal(sp_session_stop(session->session), SP_ERROR_STOPPED);
    assert_int_equal(sp_session_flush(session->session), SP_OK);
    session->session->references = 1;

    const profile *result = capture_read(session);
    cursor status = last_event(result, "SessionStatus")->payload;
    read_bytes(&status, 20);
    assert_int_equal(read_integer(&status, 4), true);
    return result;
}

static void run_until_trap(void) {
    if (setjmp(trap) == 0) {
        guest_run(FUNCTION("update"), 700);
        fail_msg("the sink was not called");
    }
}

TEST(a_jump_out_of_a_sink_leaves_every_trace_whole) {
    capture *torn = START(0);
    capture *bystander = START(0);
    torn->on_offer = jump_out;
    run_until_trap();
    interrupt_without_allocating();

    assert_near(time_in(read_interrupted(torn), "update"), 500, 2);
    assert_near(time_in(read_interrupted(bystander), "update"), 500, 2);
}

TEST(a_jump_in_a_burst_of_events_leaves_the_trace_whole) {
    capture *torn = START(0);
    torn->on_offer = jump_out;
    if (setjmp(trap) == 0) {
        flood_with_notes();
    }
    interrupt_without_allocating();

    const profile *result = read_interrupted(torn);
    assert_true(count_events(result, "Game", NULL) > 0);
    assert_true(result->trace.lost_events > 0);
}

TEST(interrupting_twice_writes_one_ending) {
    capture *session = START(0);
    guest_run(FUNCTION("update"), 100);
    write_note("still waiting for its sample");
    interrupt_without_allocating();
    interrupt_without_allocating();

    const profile *result = read_interrupted(session);
    assert_near(time_in(result, "update"), 100, 2);
    assert_int_equal(count_events(result, "Game", NULL), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_jump_out_of_a_sink_leaves_every_trace_whole),
        ENTRY(a_jump_in_a_burst_of_events_leaves_the_trace_whole),
        ENTRY(interrupting_twice_writes_one_ending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

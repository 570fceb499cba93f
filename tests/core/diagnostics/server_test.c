#include "support/testing.h"

#include "diagnostics/message.h"
#include "eventpipe/session.h"
#include "samplepoint/private/platform.h"
#include "support/tool.h"

static tool *attach(const char *arguments) {
    return tool_ask(collect_message(SP_SAMPLE_PROVIDER, arguments));
}

TEST(a_trace_follows_its_id_and_ends_when_another_connection_stops_it) {
    tool *client = attach("");
    assert_int_not_equal(tool_trace_id(client), 0);
    assert_memory_equal(tool_answer(client).end, "Nettrace", 8);

    guest_run(FUNCTION("update"), 100);
    assert_near(time_in(tool_finish(client), "update"), 100, 2);
    assert_int_equal(spi_session_slots_used, 0);
}

TEST(a_message_may_come_byte_by_byte_and_what_follows_it_is_ignored) {
    message request = collect_message(SP_SAMPLE_PROVIDER, "");
    tool *client = tool_connect();
    for (size_t index = 0; index < request.size; index++) {
        assert_int_equal(client->size, 0);
        spi_connection_receive(client->connection, &request.bytes[index], 1);
    }
    spi_connection_receive(client->connection, request.bytes, request.size);

    assert_int_equal(spi_session_slots_used, 1);
    guest_run(FUNCTION("update"), 50);
    assert_near(time_in(tool_finish(client), "update"), 50, 2);
}

TEST(each_tool_has_its_own_providers_interval_and_callspec) {
    tool *fine = attach("IntervalMs=0.1");
    tool *filtered = attach("Callspec=\"-F:draw\"");
    tool *notes = tool_ask(collect_message("Game", ""));
    guest_run(FUNCTION("draw"), 100);
    write_note("drawn");

    const profile *result = tool_finish(fine);
    assert_in_range(result->sample_count, 900, 1100);
    assert_int_equal(count_events(result, "Game", NULL), 0);

    guest_run(FUNCTION("update"), 100);
    result = tool_finish(filtered);
    assert_near(time_in(result, "[excluded]"), 100, 3);
    assert_near(time_in(result, "update"), 100, 2);

    result = tool_finish(notes);
    assert_int_equal(result->sample_count, 0);
    assert_int_equal(count_events(result, "Game", NULL), 1);
}

TEST(arguments_out_of_range_start_nothing) {
    const char *bad[] = {"IntervalMs=fast", "IntervalMs=60001", "Callspec=X:y",
                         "AllocationIntervalBytes=1", "AllocationIntervalBytes=4294967296"};
    for (size_t index = 0; index < COUNT_OF(bad); index++) {
        assert_int_equal(tool_error(attach(bad[index])), SPI_STATUS_BAD_ARGUMENT);
    }
    assert_int_equal(spi_session_slots_used, 0);
}

TEST(stopping_touches_no_other_session) {
    capture *own = START(0);
    tool *client = attach("");
    assert_int_equal(tool_trace_id(tool_ask(stop_message(0))), 0);
    tool_ask(stop_message(tool_trace_id(client) + (1ULL << 32)));

    guest_run(FUNCTION("update"), 50);
    assert_near(time_in(tool_finish(client), "update"), 50, 2);
    assert_near(time_in(capture_finish(own), "update"), 50, 2);
}

static void assert_string_follows(cursor *in, const char *expected) {
    cursor units = read_bytes(in, 2 * read_integer(in, 4));
    assert_string_equal(read_text(&units), expected);
    assert_ptr_equal(units.at, units.end);
}

TEST(process_info_names_the_program) {
    cursor answer = tool_answer(tool_ask(message_of(4, 0)));
    assert_int_equal(read_integer(&answer, 8), TOOL_PID);
    assert_memory_equal(read_bytes(&answer, SPI_COOKIE_SIZE).at, TOOL_COOKIE, SPI_COOKIE_SIZE);
    assert_string_follows(&answer, TOOL_COMMAND_LINE);
    assert_string_follows(&answer, spi_platform_os);
    assert_string_follows(&answer, spi_platform_architecture);
    assert_ptr_equal(answer.at, answer.end);
}

TEST(resuming_reaches_the_transport) {
    const tool *client = tool_ask(message_of(4, 1));
    cursor answer = tool_answer(client);
    assert_int_equal(read_integer(&answer, 4), 0);
    assert_true(client->has_resumed);
}

TEST(unknown_commands_get_the_code_on_which_tools_fall_back) {
    const uint8_t commands[][2] = {{1, 1}, {2, 6}, {2, 7}, {3, 1}, {4, 4}, {4, 8}, {0xFF, 0}};
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        const tool *client = tool_ask(message_of(commands[index][0], commands[index][1]));
        assert_int_equal(tool_error(client), 0x80131385);
    }
}

TEST(a_stalled_tool_gets_a_bounded_trace_that_counts_its_losses) {
    tool *stalled = tool_ask(collect_message("Game", ""));
    tool *healthy = tool_ask(collect_message("Game", ""));
    stalled->is_stalled = true;
    size_t written = flood_with_notes();

    const profile *result = tool_finish(stalled);
    assert_true(stalled->size < SPI_OUTPUT_CAPACITY);
    assert_true(result->trace.lost_events > 0);
    assert_int_equal(count_events(result, "Game", NULL) + result->trace.lost_events, written);
    assert_int_equal(count_events(tool_finish(healthy), "Game", NULL), written);
}

static bool is_history_wanted;

static void write_history(void) {
    if (is_history_wanted) {
        flood_with_notes();
    }
}

TEST(the_reply_comes_first_even_if_starting_fills_blocks) {
    static sp_event_source history = {write_history};
    sp_event_source_register(&history);
    is_history_wanted = true;
    tool *client = tool_ask(collect_message("Game", ""));
    is_history_wanted = false;

    assert_true(client->size > SPI_OUTPUT_CAPACITY);
    assert_int_equal(tool_finish(client)->trace.lost_events, 0);
}

TEST(one_tool_too_many_is_refused) {
    for (size_t count = 0; count < SPI_MAX_SESSIONS; count++) {
        assert_non_null(attach("")->connection);
    }
    assert_int_equal(tool_error(attach("")), SPI_STATUS_OUT_OF_MEMORY);
}

TEST(running_out_of_memory_costs_only_the_tool) {
    size_t first = 1;
    for (;; first++) {
        fail_allocations(first, SIZE_MAX);
        const tool *client = attach("");
        if (fail_no_allocation() == 0) {
            break;
        }
        assert_true(first == 1 || tool_error(client) == SPI_STATUS_OUT_OF_MEMORY);
        assert_int_equal(spi_session_slots_used, 0);
    }
    assert_true(first > 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_trace_follows_its_id_and_ends_when_another_connection_stops_it),
        ENTRY(a_message_may_come_byte_by_byte_and_what_follows_it_is_ignored),
        ENTRY(each_tool_has_its_own_providers_interval_and_callspec),
        ENTRY(arguments_out_of_range_start_nothing),
        ENTRY(stopping_touches_no_other_session),
        ENTRY(process_info_names_the_program),
        ENTRY(resuming_reaches_the_transport),
        ENTRY(unknown_commands_get_the_code_on_which_tools_fall_back),
        ENTRY(a_stalled_tool_gets_a_bounded_trace_that_counts_its_losses),
        ENTRY(the_reply_comes_first_even_if_starting_fills_blocks),
        ENTRY(one_tool_too_many_is_refused),
        ENTRY(running_out_of_memory_costs_only_the_tool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

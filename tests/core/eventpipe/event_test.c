#include "support/testing.h"

TEST(every_field_type_is_described_and_written) {
    static const sp_field fields[] = {
        {"A", SP_FIELD_I32}, {"B", SP_FIELD_U32},  {"C", SP_FIELD_I64},  {"D", SP_FIELD_U64},
        {"E", SP_FIELD_F64}, {"F", SP_FIELD_TEXT}, {"G", SP_FIELD_TEXT},
    };
    static const sp_event event = {"Game", "All",         7,      3,
                                   0x10,   SP_LEVEL_INFO, fields, COUNT_OF(fields)};
    const sp_value values[] = {
        {.i32 = -2},  {.u32 = 4000000000}, {.i64 = INT64_MIN}, {.u64 = UINT64_MAX},
        {.f64 = 1.5}, {.text = "cave"},    {.text = NULL},
    };
    capture *session = START(0);
    assert_int_equal(sp_event_write(&event, values), SP_OK);
    const decoded_event *written = last_event(capture_finish(session), "All");

    cursor details = written->type->details;
    assert_int_equal(written->type->id, event.id);
    assert_int_equal(read_integer(&details, 8), event.keywords);
    assert_int_equal(read_integer(&details, 4), event.version);
    assert_int_equal(read_integer(&details, 4), event.level);
    assert_int_equal(read_integer(&details, 4), COUNT_OF(fields));
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        assert_int_equal(read_integer(&details, 4), fields[index].type);
        assert_string_equal(read_text(&details), fields[index].name);
    }

    cursor payload = written->payload;
    assert_int_equal(read_integer(&payload, 4), 0xFFFFFFFE);
    assert_int_equal(read_integer(&payload, 4), 4000000000);
    assert_int_equal(read_integer(&payload, 8), 0x8000000000000000);
    assert_int_equal(read_integer(&payload, 8), UINT64_MAX);
    assert_int_equal(read_integer(&payload, 8), 0x3FF8000000000000);
    assert_string_equal(read_text(&payload), "cave");
    assert_string_equal(read_text(&payload), "");
    assert_ptr_equal(payload.at, payload.end);
}

TEST(an_event_keeps_its_time_and_takes_none_from_the_samples) {
    capture *session = START(.interval_ms = 10);
    guest_run(FUNCTION("update"), 33);
    write_note("midway");
    sp_session_flush(session->session);
    guest_run(FUNCTION("update"), 67);

    const profile *result = capture_finish(session);
    assert_near(last_event(result, "Note")->time_ms, 33, 0.001);
    assert_int_equal(last_event(result, "Note")->thread, UINT32_MAX);
    assert_near(time_in(result, "update"), 100, 0.001);
}

TEST(a_burst_between_two_samples_is_kept_whole) {
    capture *session = START(0);
    guest_run(FUNCTION("before"), 20);
    size_t count = flood_with_notes();
    guest_run(FUNCTION("after"), 20);

    const profile *result = capture_finish(session);
    assert_int_equal(count_events(result, "Game", "Note"), count);
    assert_int_equal(result->trace.lost_events, 0);
    assert_near(time_in(result, "after"), 20, 2);
    assert_near(total_time(result), 40, 0.001);
}

TEST(events_written_while_the_guest_is_idle_keep_their_order_and_time) {
    capture *session = START(0);
    for (int second = 0; second < 100; second++) {
        test_clock.now_ms += 1000;
        write_note(repeated("x", 1000));
    }
    const profile *result = capture_finish(session);
    size_t seen = 0;
    for (size_t index = 0; index < result->trace.event_count; index++) {
        const decoded_event *event = &result->trace.events[index];
        if (event->type == last_event(result, "Note")->type) {
            seen++;
            assert_near(event->time_ms, 1000.0 * seen, 2);
        }
    }
    assert_int_equal(seen, 100);
}

TEST(an_event_may_take_exactly_16_kib) {
    capture *session = START(0);
    for (int round = 0; round < 3; round++) {
        assert_int_equal(write_note(repeated("x", 8191)), SP_OK);
        assert_int_equal(write_note(repeated("x", 8192)), SP_ERROR_LIMIT);
    }
    assert_int_equal(count_events(capture_finish(session), "Game", NULL), 3);
}

TEST(a_malformed_event_is_refused) {
    static const sp_field unknown_type = {"A", (sp_field_type)0};
    static const sp_event broken[] = {
        {.name = "NoProvider"},
        {.provider = "Game"},
        {"Game", "NoFields", .field_count = 1},
        {"Game", "UnknownType", .fields = &unknown_type, .field_count = 1},
    };
    capture *session = START(0);
    assert_int_equal(sp_event_write(NULL, NULL), SP_ERROR_ARGUMENT);
    for (size_t index = 0; index < COUNT_OF(broken); index++) {
        assert_int_equal(sp_event_write(&broken[index], &(sp_value){0}), SP_ERROR_ARGUMENT);
    }
    assert_int_equal(count_events(capture_finish(session), "Game", NULL), 0);
}

static bool is_writing_latest;
static size_t events_from_sink;

static void write_nothing(void) {
}

/* It fills the queue, so that a sink runs meanwhile. */
static void write_long_notes(void) {
    for (int round = 0; is_writing_latest && round < 20; round++) {
        write_note(repeated("x", 8000));
    }
    is_writing_latest = false;
}

static void write_from_sink(capture *self) {
    static const sp_event event = {"Sink", "Offered"};
    (void)self;
    events_from_sink += is_writing_latest && sp_event_write(&event, NULL) == SP_OK;
}

TEST(a_source_writes_its_latest_to_the_ending_session_but_a_sink_to_all) {
    static sp_event_source source = {write_nothing, .write_latest = write_long_notes};
    sp_event_source_register(&source);
    capture *other = START(0);
    capture *ending = START(0);
    ending->on_offer = write_from_sink;
    is_writing_latest = true;
    sp_session_stop(ending->session);

    const profile *result = capture_finish(other);
    assert_int_equal(count_events(capture_read(ending), "Game", NULL), 20);
    assert_int_equal(count_events(result, "Game", NULL), 0);
    assert_true(events_from_sink > 0);
    assert_int_equal(count_events(result, "Sink", NULL), events_from_sink);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(every_field_type_is_described_and_written),
        ENTRY(an_event_keeps_its_time_and_takes_none_from_the_samples),
        ENTRY(a_burst_between_two_samples_is_kept_whole),
        ENTRY(events_written_while_the_guest_is_idle_keep_their_order_and_time),
        ENTRY(an_event_may_take_exactly_16_kib),
        ENTRY(a_malformed_event_is_refused),
        ENTRY(a_source_writes_its_latest_to_the_ending_session_but_a_sink_to_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

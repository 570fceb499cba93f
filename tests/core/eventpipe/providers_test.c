#include "support/testing.h"

static bool is_wanted(sp_provider_filter filter, sp_event event) {
    capture *filtered = START(.providers = &filter, .provider_count = 1);
    event.name = "Tick";
    bool is_enabled = sp_event_enabled(&event);
    assert_int_equal(sp_event_write(&event, NULL), SP_OK);
    assert_int_equal(count_events(capture_finish(filtered), NULL, "Tick"), is_enabled);
    return is_enabled;
}

TEST(the_provider_name_must_match) {
    assert_true(is_wanted((sp_provider_filter){"Game"}, (sp_event){"Game"}));
    assert_false(is_wanted((sp_provider_filter){"Game"}, (sp_event){"Games"}));
}

TEST(an_event_with_keywords_must_share_one) {
    const uint64_t high = (uint64_t)1 << 63;
    sp_provider_filter filter = {"Game", .keywords = high | 2};
    assert_true(is_wanted(filter, (sp_event){"Game", .keywords = 3}));
    assert_true(is_wanted(filter, (sp_event){"Game", .keywords = high}));
    assert_true(is_wanted(filter, (sp_event){"Game", .keywords = 0}));
    assert_false(is_wanted(filter, (sp_event){"Game", .keywords = 5}));
}

TEST(a_level_lets_through_what_is_no_more_verbose) {
    sp_provider_filter warnings = {"Game", .level = SP_LEVEL_WARNING};
    assert_true(is_wanted(warnings, (sp_event){"Game", .level = SP_LEVEL_ERROR}));
    assert_true(is_wanted(warnings, (sp_event){"Game", .level = SP_LEVEL_WARNING}));
    assert_false(is_wanted(warnings, (sp_event){"Game", .level = SP_LEVEL_INFO}));
    assert_true(is_wanted((sp_provider_filter){"Game", .level = SP_LEVEL_ALWAYS},
                          (sp_event){"Game", .level = SP_LEVEL_VERBOSE}));
}

TEST(each_session_gets_only_its_own_providers) {
    char name[] = "Game";
    capture *notes = START(.providers = &(sp_provider_filter){name}, .provider_count = 1);
    name[0] = 'N'; /* the session has a copy */
    capture *samples =
        START(.providers = &(sp_provider_filter){SP_SAMPLE_PROVIDER}, .provider_count = 1);
    write_note("hello");
    guest_run(FUNCTION("update"), 20);

    assert_int_equal(count_events(capture_finish(notes), "Game", NULL), 1);
    assert_int_equal(notes->result.sample_count, 0);
    assert_int_equal(count_events(capture_finish(samples), "Game", NULL), 0);
    assert_near(time_in(&samples->result, "update"), 20, 0.01);
}

TEST(a_broken_provider_list_is_refused) {
    sp_session_config config = {.provider_count = 1};
    assert_int_equal(capture_try_start(capture_create(), config), SP_ERROR_ARGUMENT);
    config.providers = &(sp_provider_filter){.name = NULL};
    assert_int_equal(capture_try_start(capture_create(), config), SP_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(the_provider_name_must_match),
        ENTRY(an_event_with_keywords_must_share_one),
        ENTRY(a_level_lets_through_what_is_no_more_verbose),
        ENTRY(each_session_gets_only_its_own_providers),
        ENTRY(a_broken_provider_list_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include <stdio.h>
#include <string.h>

TEST(a_label_is_written_when_a_sample_first_sees_it) {
    sp_label_set("level", "cave");
    capture *session = START(0);
    guest_run(FUNCTION("update"), 50);
    for (int request = 0; request < 1000; request++) {
        sp_label_set("request", "unseen");
        sp_label_set("request", NULL);
    }
    sp_label_set("level", "cave");
    guest_run(FUNCTION("update"), 50);
    sp_label_set("level", "tower");
    guest_run(FUNCTION("update"), 50);
    sp_label_set("level", NULL);

    const profile *result = capture_finish(session);
    assert_int_equal(count_events(result, NULL, "Label"), 2);
    const decoded_event *label = last_event(result, "Label");
    assert_near(label->time_ms, 100, 2);
    cursor payload = label->payload;
    read_integer(&payload, 4);
    assert_string_equal(read_text(&payload), "level");
    assert_string_equal(read_text(&payload), "tower");
}

static sp_result set_numbered_label(int number, const char *value) {
    char key[16];
    snprintf(key, sizeof key, "key%d", number);
    return sp_label_set(key, value);
}

TEST(the_seventeenth_label_is_refused_until_one_is_removed) {
    capture *session = START(0);
    for (int number = 0; number < 16; number++) {
        assert_int_equal(set_numbered_label(number, "set"), SP_OK);
    }
    assert_int_equal(set_numbered_label(16, "set"), SP_ERROR_LIMIT);
    assert_int_equal(set_numbered_label(3, "changed"), SP_OK);
    set_numbered_label(0, NULL);
    assert_int_equal(set_numbered_label(16, "set"), SP_OK);
    assert_int_equal(sp_session_warnings(session->session), 1);
    for (int number = 0; number <= 16; number++) {
        set_numbered_label(number, NULL);
    }
}

TEST(a_mark_keeps_its_moment_and_the_start_of_a_long_name) {
    char name[1000] = {0};
    memset(name, 'm', sizeof name - 1);
    capture *session = START(0);
    guest_run(FUNCTION("update"), 30);
    assert_int_equal(sp_mark(name), SP_OK);
    guest_run(FUNCTION("update"), 30);

    const decoded_event *mark = last_event(capture_finish(session), "Mark");
    assert_near(mark->time_ms, 30, 0.1);
    cursor payload = mark->payload;
    assert_int_equal(strlen(read_text(&payload)), 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_label_is_written_when_a_sample_first_sees_it),
        ENTRY(the_seventeenth_label_is_refused_until_one_is_removed),
        ENTRY(a_mark_keeps_its_moment_and_the_start_of_a_long_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

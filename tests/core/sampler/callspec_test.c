#include "support/testing.h"

#include "sampler/callspec.h"

#include <string.h>

static bool includes(const char *callspec, const char *name) {
    static const char chunk[] = "lib/game.lua";
    assert_true(spi_callspec_is_valid(callspec));
    return spi_callspec_includes(callspec, (spi_text){name, strlen(name)},
                                 (spi_text){chunk, strlen(chunk)});
}

TEST(the_start_is_none_unless_the_first_term_excludes) {
    assert_false(includes("F:draw", "update"));
    assert_true(includes("-F:draw", "update"));
    assert_false(includes("F:draw,-F:log", "update"));
}

TEST(the_last_match_wins) {
    assert_false(includes("all,-F:update", "update"));
    assert_true(includes("-F:update,all", "update"));
    assert_false(includes("F:update,none", "update"));
    assert_false(includes("-all", "update"));
    assert_true(includes(" -C:lib/* , F:up* ", "update"));
}

TEST(a_glob_must_match_the_whole_name_or_chunk) {
    assert_true(includes("C:*game.lua", "update"));
    assert_false(includes("C:game.lua", "update"));
    assert_false(includes("C:update", "update"));
    assert_false(includes("F:up", "update"));
    assert_true(includes("F:update**", "update"));
    assert_true(includes("F:*ab*abc", "aababxababc"));
    assert_true(includes("F:Obj:?", "Obj:m"));
    assert_false(includes("F:Obj:?", "Obj:"));
}

TEST(a_question_mark_is_one_character_not_one_byte) {
    assert_true(includes("F:caf?", "caf\xC3\xA9"));
    assert_false(includes("F:caf??", "caf\xC3\xA9"));
}

TEST(many_stars_do_not_make_matching_explode) {
    assert_false(includes("F:*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", repeated("a", 256)));
}

TEST(a_session_refuses_a_callspec_that_does_not_parse) {
    const char *broken[] = {
        "", "-", "all,", ",all", "allx", "update", "F:", "C:", "f:x", "--all", repeated("F:", 513),
    };
    for (size_t index = 0; index < COUNT_OF(broken); index++) {
        sp_session_config config = {.callspec = broken[index]};
        assert_int_equal(capture_try_start(capture_create(), config), SP_ERROR_CALLSPEC);
    }
}

TEST(the_longest_callspec_is_recorded_in_the_trace) {
    const char *longest = repeated("F:", 512);
    const profile *result = capture_finish(START(.callspec = longest));
    cursor status = last_event(result, "SessionStatus")->payload;
    read_bytes(&status, 24);
    assert_string_equal(read_text(&status), longest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(the_start_is_none_unless_the_first_term_excludes),
        ENTRY(the_last_match_wins),
        ENTRY(a_glob_must_match_the_whole_name_or_chunk),
        ENTRY(a_question_mark_is_one_character_not_one_byte),
        ENTRY(many_stars_do_not_make_matching_explode),
        ENTRY(a_session_refuses_a_callspec_that_does_not_parse),
        ENTRY(the_longest_callspec_is_recorded_in_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include <stdio.h>

#define EURO_SIGN "\xE2\x82\xAC"

static const profile_method *method_for(guest_function function) {
    capture *session = START(0);
    guest_run(&function, 5);
    const profile *result = capture_finish(session);
    assert_int_equal(result->method_count, 1);
    return result->methods;
}

TEST(a_long_name_keeps_its_start_in_whole_characters) {
    const profile_method *method = method_for((guest_function){repeated(EURO_SIGN, 100), "game"});
    assert_string_equal(method->name, repeated("<20AC>", 256 / 3));
}

TEST(a_long_chunk_keeps_its_end_in_whole_characters) {
    char chunk[1024];
    snprintf(chunk, sizeof chunk, "folder/%s", repeated(EURO_SIGN, 200));
    const profile_method *method = method_for((guest_function){"update", chunk});
    assert_string_equal(method->chunk, repeated("<20AC>", 512 / 3));
}

TEST(the_longest_names_fit_even_when_every_byte_is_escaped) {
    const char *invalid = repeated("\xFF", 600);
    const profile_method *method = method_for((guest_function){invalid, invalid});
    assert_string_equal(method->name, repeated("\\xff", 256));
    assert_string_equal(method->chunk, repeated("\\xff", 512));
}

TEST(a_nul_does_not_end_a_name) {
    assert_string_equal(method_for((guest_function){"a\0z", .name_size = 3})->name, "a\\x00z");
}

TEST(ids_tell_apart_texts_that_only_split_differently) {
    assert_int_not_equal(sp_frame_id(sp_frame_id(0, "ab", 2), "c", 1),
                         sp_frame_id(sp_frame_id(0, "a", 1), "bc", 2));
}

TEST(ever_new_functions_keep_their_names_as_the_tables_start_afresh) {
    const int function_count = 20000;
    char name[16]; /* overwritten, as a guest reuses the memory of a collected function */
    capture *session = START(.interval_ms = 0.05);
    for (int index = 0; index < function_count; index++) {
        snprintf(name, sizeof name, "f%d", index);
        guest_run(&(guest_function){name, "game"}, 0.2);
        guest_run(FUNCTION("steady"), 0.1);
    }

    const profile *result = capture_finish(session);
    assert_true(result->trace.sequence_points > 0);
    assert_int_equal(result->trace.lost_events, 0);
    assert_near(time_in(result, "steady"), 0.1 * function_count, 60);
    for (int index = 0; index < function_count; index += 499) {
        snprintf(name, sizeof name, "f%d", index);
        assert_near(time_in(result, name), 0.2, 0.12);
    }
    size_t rundown = count_events(result, "Microsoft-Windows-DotNETRuntimeRundown", NULL);
    assert_in_range(rundown, 1000, 8200);
}

TEST(running_out_of_addresses_loses_samples_rather_than_reuse_one) {
    char name[16];
    capture *session = START(.interval_ms = 0.05);
    for (int index = 0; index < 4200; index++) {
        snprintf(name, sizeof name, "f%d", index);
        guest_run(&(guest_function){name, "game", 1, UINT32_MAX}, 0.2);
    }
    const profile *result = capture_finish(session);
    assert_in_range(result->method_count, 4000, 4100);
    assert_in_range(result->trace.lost_events, 300, 600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_long_name_keeps_its_start_in_whole_characters),
        ENTRY(a_long_chunk_keeps_its_end_in_whole_characters),
        ENTRY(the_longest_names_fit_even_when_every_byte_is_escaped),
        ENTRY(a_nul_does_not_end_a_name),
        ENTRY(ids_tell_apart_texts_that_only_split_differently),
        ENTRY(ever_new_functions_keep_their_names_as_the_tables_start_afresh),
        ENTRY(running_out_of_addresses_loses_samples_rather_than_reuse_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include <string.h>

#define BOM "\xEF\xBB\xBF"

/* Also checks that the size of the pieces makes no difference. */
static uint64_t hash_of(const char *text) {
    sp_source_hasher whole = {0};
    sp_source_hasher by_bytes = {0};
    sp_source_hasher_add(&whole, text, strlen(text));
    for (const char *byte = text; *byte != '\0'; byte++) {
        sp_source_hasher_add(&by_bytes, byte, 1);
    }
    assert_int_equal(sp_source_hash(&whole), sp_source_hash(&by_bytes));
    return sp_source_hash(&whole);
}

TEST(the_hash_is_fnv_1a) {
    assert_int_equal(hash_of(""), 0xCBF29CE484222325U);
    assert_int_equal(hash_of("foobar"), 0x85944171F73967E8U);
}

TEST(the_way_a_file_was_saved_makes_no_difference) {
    const char *texts[] = {"\r\na\r\nb", "\ra\rb", BOM "\na\nb", "#!lua\na\nb", BOM "#\r\na\nb"};
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        assert_int_equal(hash_of(texts[index]), hash_of("\na\nb"));
    }
}

TEST(any_other_change_does) {
    const char *texts[] = {"",     "a",        "\na",    "\n\na", "\n#a", " #a", "a\xEF\xBB\xBF",
                           "\xEF", "\xEF\xBB", "\xEF#a", "\xEF#b"};
    for (size_t later = 0; later < COUNT_OF(texts); later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            assert_int_not_equal(hash_of(texts[earlier]), hash_of(texts[later]));
        }
    }
}

TEST(a_name_has_its_column_only_where_its_line_is_taken) {
    capture *session = START(0);
    guest_run(&(guest_function){"run", "min.js", 1, 1, .first_column = 13}, 5);
    guest_run(&(guest_function){"stop", "min.js", 1, 1, .first_column = 30}, 5);
    guest_run(&(guest_function){"run", "min.js", 1, 1, .first_column = 40, .source_hash = 7}, 5);

    const profile *result = capture_finish(session);
    assert_int_equal(result->methods[0].column_in_name, 0);
    assert_int_equal(result->methods[1].column_in_name, 0);
    assert_int_equal(result->methods[2].column_in_name, 40);
    cursor source = last_event(result, "MethodSource")->payload;
    read_bytes(&source, 20);
    assert_int_equal(read_integer(&source, 4), 40);
    assert_int_equal(read_integer(&source, 8), 7);
}

TEST(columns_cost_no_addresses) {
    static guest_thread thread;
    capture *session = START(0);
    guest_run(FUNCTION("without"), 10);
    sp_lmf entry;
    sp_lmf_push_guest(&entry, &guest_runtime_with_columns, &thread, thread.frames, NULL);
    guest_call(&thread, &(guest_function){"run", "min.js", 1, 1, .first_column = 13});
    for (uint32_t round = 0; round < 30; round++) {
        thread.frames[1].column = 5000000 + round % 3;
        guest_work(5);
    }
    guest_return(&thread);
    sp_lmf_pop(&entry);

    const profile *result = capture_finish(session);
    assert_int_equal(result->method_count, 2);
    assert_int_equal(result->methods[1].size, 1);
    assert_near(time_in(result, "run"), 150, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(the_hash_is_fnv_1a),        ENTRY(the_way_a_file_was_saved_makes_no_difference),
        ENTRY(any_other_change_does),     ENTRY(a_name_has_its_column_only_where_its_line_is_taken),
        ENTRY(columns_cost_no_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

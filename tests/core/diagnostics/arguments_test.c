#include "support/testing.h"

#include "diagnostics/arguments.h"

static const char *value_of(const char *arguments, const char *key) {
    static char value[16];
    return spi_argument_text(arguments, key, value, sizeof value) ? value : "(absent)";
}

TEST(a_value_is_found_by_its_whole_key) {
    const char *arguments = "Rate=1;RateLimit=2;Flag;Empty=;;Last=x=y";
    assert_string_equal(value_of(arguments, "Rate"), "1");
    assert_string_equal(value_of(arguments, "RateLimit"), "2");
    assert_string_equal(value_of(arguments, "Flag"), "");
    assert_string_equal(value_of(arguments, "Empty"), "");
    assert_string_equal(value_of(arguments, "Last"), "x=y");
    assert_string_equal(value_of(arguments, "Limit"), "(absent)");
    assert_string_equal(value_of("", "Rate"), "(absent)");
}

TEST(quotes_hide_separators) {
    const char *arguments = "Spec=\"a;Rate=9\";\"x=y\"=z;Rate=1;Open=\"a;b";
    assert_string_equal(value_of(arguments, "Spec"), "a;Rate=9");
    assert_string_equal(value_of(arguments, "x=y"), "z");
    assert_string_equal(value_of(arguments, "Rate"), "1");
    assert_string_equal(value_of(arguments, "Open"), "a;b");
}

TEST(a_long_value_is_cut_to_fit) {
    assert_string_equal(value_of("Key=0123456789abcdefghij;Next=1", "Key"), "0123456789abcde");
    assert_string_equal(value_of("Key=0123456789abcdefghij;Next=1", "Next"), "1");
}

TEST(numbers_are_plain_decimals) {
    assert_near(spi_argument_number("N=65536", "N", 7), 65536, 0);
    assert_near(spi_argument_number("N=0.25", "N", 7), 0.25, 0);
    assert_near(spi_argument_number("N=.5", "N", 7), 0.5, 0);
    assert_near(spi_argument_number("M=1", "N", 7), 7, 0);

    const char *malformed[] = {"N=-1", "N=1e3", "N=1.2.3", "N=fast", "N=1ms"};
    for (size_t index = 0; index < COUNT_OF(malformed); index++) {
        assert_near(spi_argument_number(malformed[index], "N", 7), -1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(a_value_is_found_by_its_whole_key),
        ENTRY(quotes_hide_separators),
        ENTRY(a_long_value_is_cut_to_fit),
        ENTRY(numbers_are_plain_decimals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/testing.h"

#include "samplepoint/private/bytes.h"

static const char *encoded(const char *text, size_t size) {
    uint8_t storage[256];
    spi_bytes bytes = SPI_BYTES_OVER(storage);
    spi_bytes_utf16(&bytes, text, size);
    assert_true(bytes.size <= size * SPI_TEXT_MAX_GROWTH);
    spi_bytes_u16(&bytes, 0);
    return read_text(&(cursor){storage, storage + bytes.size});
}

#define ENCODED(literal) encoded(literal, sizeof(literal) - 1)

TEST(utf8_of_every_length_becomes_utf16) {
    assert_string_equal(ENCODED("a\xC2\x80\xDF\xBF"), "a<0080><07FF>");
    assert_string_equal(ENCODED("\xE0\xA0\x80\xEF\xBF\xBF"), "<0800><FFFF>");
    assert_string_equal(ENCODED("\xF0\x90\x80\x80\xF4\x8F\xBF\xBF"), "<D800><DC00><DBFF><DFFF>");
}

TEST(nul_and_invalid_bytes_become_escapes) {
    assert_string_equal(ENCODED("a\0z"), "a\\x00z");
    assert_string_equal(ENCODED("\x80\xFF\xC3z"), "\\x80\\xff\\xc3z");
    assert_string_equal(ENCODED("\xC0\xAF"), "\\xc0\\xaf");                   /* overlong */
    assert_string_equal(ENCODED("\xED\xA0\x80"), "\\xed\\xa0\\x80");          /* a surrogate */
    assert_string_equal(ENCODED("\xF4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80"); /* too high */
}

TEST(a_character_is_not_completed_from_beyond_the_text) {
    assert_string_equal(encoded("\xE2\x82\xAC", 2), "\\xe2\\x82");
}

TEST(varints_read_back_at_every_width) {
    for (int bit = 0; bit < 64; bit++) {
        uint8_t storage[10];
        spi_bytes bytes = SPI_BYTES_OVER(storage);
        spi_bytes_varint(&bytes, (uint64_t)1 << bit);
        assert_int_equal(bytes.size, bit / 7 + 1);
        assert_int_equal(read_varint(&(cursor){storage, storage + bytes.size}), (uint64_t)1 << bit);
    }
}

TEST(a_write_that_does_not_fit_writes_nothing) {
    uint8_t storage[5];
    spi_bytes bytes = SPI_BYTES_OVER(storage);
    spi_bytes_u32(&bytes, 1);
    assert_false(bytes.has_failed);
    spi_bytes_u16(&bytes, 2);
    spi_bytes_append(&bytes, "ab", 2);
    assert_true(bytes.has_failed);
    assert_int_equal(bytes.size, 4);
}

TEST(bytes_with_no_memory_of_their_own_grow) {
    spi_bytes bytes = {0};
    size_t start = spi_bytes_begin_sized(&bytes);
    for (uint32_t value = 0; value < 1000; value++) {
        spi_bytes_u32(&bytes, value);
    }
    spi_bytes_signed_varint(&bytes, -65);
    spi_bytes_pad(&bytes, start, 8);
    spi_bytes_end_sized(&bytes, start);

    assert_false(bytes.has_failed);
    assert_int_equal(bytes.size, 4008);
    assert_memory_equal(bytes.data, "\xA4\x0F\0\0", 4);
    assert_memory_equal(bytes.data + 4000, "\xE7\x03\0\0\xBF\x7F\0\0", 8);
    spi_bytes_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENTRY(utf8_of_every_length_becomes_utf16),
        ENTRY(nul_and_invalid_bytes_become_escapes),
        ENTRY(a_character_is_not_completed_from_beyond_the_text),
        ENTRY(varints_read_back_at_every_width),
        ENTRY(a_write_that_does_not_fit_writes_nothing),
        ENTRY(bytes_with_no_memory_of_their_own_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

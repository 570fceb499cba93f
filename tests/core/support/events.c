#include "events.h"

#include "testing.h"

#include <string.h>

sp_result write_note(const char *text) {
    static const sp_field field = {"Text", SP_FIELD_TEXT};
    static const sp_event note = {"Game", "Note", .id = 1, .fields = &field, .field_count = 1};
    return sp_event_write(&note, &(sp_value){.text = text});
}

size_t flood_with_notes(void) {
    const size_t count = 1024;
    for (size_t index = 0; index < count; index++) {
        assert_int_equal(write_note(repeated("x", 512)), SP_OK);
    }
    return count;
}

const char *repeated(const char *piece, size_t times) {
    static char text[16 * 1024];
    size_t size = strlen(piece);
    assert_true(size * times < sizeof text);
    for (size_t index = 0; index < size * times; index++) {
        text[index] = piece[index % size];
    }
    text[size * times] = '\0';
    return text;
}

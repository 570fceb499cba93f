#include "messages.h"

#include "samplepoint/private/bytes.h"
#include "testing.h"

#include <string.h>

#define SIZE_OFFSET 14

void add_integer(message *to, uint64_t value, size_t size) {
    assert_true(to->size + size <= sizeof to->bytes);
    for (size_t index = 0; index < size; index++, value >>= 8) {
        to->bytes[to->size++] = (uint8_t)value;
    }
    to->bytes[SIZE_OFFSET] = (uint8_t)to->size;
    to->bytes[SIZE_OFFSET + 1] = (uint8_t)(to->size >> 8);
}

message message_of(uint8_t set, uint8_t id) {
    message result = {.size = SIZE_OFFSET + 2, .bytes = "DOTNET_IPC_V1"};
    add_integer(&result, set, 1);
    add_integer(&result, id, 1);
    add_integer(&result, 0, 2);
    return result;
}

void add_string(message *to, const char *utf8) {
    uint8_t storage[sizeof to->bytes];
    spi_bytes units = SPI_BYTES_OVER(storage);
    spi_bytes_string(&units, utf8);
    add_integer(to, units.size / 2, 4);
    for (size_t index = 0; index < units.size; index++) {
        add_integer(to, storage[index], 1);
    }
}

void add_provider(message *to, const char *name, const char *arguments) {
    add_integer(to, 0xF00000000000, 8);
    add_integer(to, SP_LEVEL_INFO, 4);
    add_string(to, name);
    add_string(to, arguments);
}

message collect_heading(uint32_t provider_count) {
    message result = message_of(2, 3);
    add_integer(&result, 256, 4);
    add_integer(&result, 1, 4);
    add_integer(&result, true, 1);
    add_integer(&result, provider_count, 4);
    return result;
}

message collect_message(const char *provider, const char *arguments) {
    message result = collect_heading(1);
    add_provider(&result, provider, arguments);
    return result;
}

message stop_message(uint64_t trace_id) {
    message result = message_of(2, 1);
    add_integer(&result, trace_id, 8);
    return result;
}

size_t random_below(size_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % limit;
}

void damage(message *victim) {
    static const uint8_t telling[] = {0,    1,    2,    4,    64,  65,  0x7F,
                                      0x80, 0xD8, 0xDC, 0xFF, ';', '=', '"'};
    for (size_t left = 1 + random_below(4); left > 0; left--) {
        size_t place = random_below(victim->size);
        switch (random_below(6)) {
        case 0:
            victim->size = place + 1;
            add_integer(victim, 0, 0); /* so that the header agrees */
            break;
        case 1:
            add_integer(victim, random_below(UINT32_MAX), random_below(9));
            break;
        case 2:
            victim->bytes[place] = (uint8_t)random_below(256);
            break;
        default:
            victim->bytes[place] = telling[random_below(COUNT_OF(telling))];
        }
    }
}

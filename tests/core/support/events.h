/* Custom events for the tests that need some, whatever they hold. */
#ifndef TEST_EVENTS_H
#define TEST_EVENTS_H

#include "samplepoint/event.h"

/* Writes the event `Note` of the provider `Game`, whose one field is `text`. */
sp_result write_note(const char *text);

/* Writes a MiB of notes, which is twice what a session can hold. Returns how many. */
size_t flood_with_notes(void);

/* `piece` over and over. It lasts until the next call. */
const char *repeated(const char *piece, size_t times);

#endif

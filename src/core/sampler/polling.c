#include "polling.h"

#include "eventpipe/session.h"

#include <errno.h>

void (*spi_poller)(void);

void spi_call_poller(void) {
    /* A stack walk or a sink may run code that has hooks in it. */
    for (size_t slot = 0; slot < spi_session_slots_used; slot++) {
        if (spi_sessions[slot] != NULL && spi_sessions[slot]->is_entered) {
            return;
        }
    }
    int guest_errno = errno;
    spi_poller();
    errno = guest_errno;
}

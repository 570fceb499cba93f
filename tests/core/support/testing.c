#include "testing.h"

#include "sampler/lmf.h"
#include "sampler/polling.h"
#include "tool.h"

int reset_everything(void **state) {
    (void)state;
    fail_no_allocation();
    clock_reset();
    /* A failed assertion has left the test's records dangling. */
    spi_lmf_forget();
    spi_poller = NULL;
    tools_free();
    captures_free();
    return 0;
}

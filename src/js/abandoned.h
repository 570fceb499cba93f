#ifndef SPI_JS_ABANDONED_H
#define SPI_JS_ABANDONED_H

#include "sampler/lmf.h"

#include <emscripten/stack.h>

/*
 * A trap or a JavaScript exception that only the app saw has skipped the pops. If the stack has
 * been taken back since, as Emscripten's glue may do, our own calls would overwrite the records.
 */
static inline void forget_abandoned_records(void) {
    spi_lmf_forget_if_in(emscripten_stack_get_end(), emscripten_stack_get_current());
}

#endif

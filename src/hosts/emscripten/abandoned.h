#ifndef SPI_JS_ABANDONED_H
#define SPI_JS_ABANDONED_H

#include "sampler/lmf.h"

#include <emscripten/stack.h>

/*
 * crashes.js cannot see a crash in a call that goes round Emscripten's glue, straight to the wasm
 * instance. If the stack has been taken back since, our own calls would overwrite the records.
 */
static inline void forget_abandoned_records(void) {
    spi_lmf_forget_if_in(emscripten_stack_get_end(), emscripten_stack_get_current());
}

#endif

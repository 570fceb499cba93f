/* What crashes.js calls around each entry into an app's module. */
#include "sampler/lmf.h"
#include "sampler/lifecycle.h"
#include "sampler/sampler.h"

#include <emscripten.h>
#include <emscripten/stack.h>

/* Null inside a sink, which must keep its exceptions to itself. */
EMSCRIPTEN_KEEPALIVE sp_lmf *sp_js_newest_record(void) {
    return spi_sampler_is_in_own_work() ? NULL : sp_lmf_newest();
}

EMSCRIPTEN_KEEPALIVE sp_pinned *sp_js_capture_labels(void) {
    return sp_pinned_capture();
}

EMSCRIPTEN_KEEPALIVE void sp_js_release_labels(sp_pinned *labels) {
    sp_pinned_release(labels);
}

/* An exception has left a call at whose start `record` was the newest, and `labels` were pinned. */
EMSCRIPTEN_KEEPALIVE void sp_js_crashed(sp_lmf *record, sp_pinned *labels) {
    if (record == NULL) {
        return;
    }
    if (spi_sampler_is_in_own_work()) {
        spi_lifecycle_interrupt(); /* a sample is half written */
    } else if (!spi_lmf_recover(record, emscripten_stack_get_end(),
                                emscripten_stack_get_current())) {
        return;
    }
    sp_pinned_release(sp_pinned_enter(labels));
}

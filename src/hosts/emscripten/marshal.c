/* Timed records for JavaScript's copying of values, which has no C frame to keep them in. */
#include "samplepoint/private/marshal.h"

#include "sampler/sampler.h"

#include <emscripten.h>

/* Copying nests only where it runs a getter or a finalizer that calls the host in turn. */
#define MAX_DEPTH 64

/* The most that a library's JavaScript takes around one call, and for each byte that it handles. */
#define NS_PER_CROSSING 2000
#define NS_PER_BYTE 20

static sp_lmf records[MAX_DEPTH];
static int depth;
/* Of the outermost record, since nothing nests around the copying of a promise's value. */
static sp_lmf recipients[MAX_DEPTH];
static int recipient_count;

EMSCRIPTEN_KEEPALIVE bool sp_js_marshal_begin(void) {
    bool is_copying = depth > 0 && sp_lmf_newest() == &records[depth - 1];
    if (is_copying || depth == MAX_DEPTH) {
        return false;
    }
    sp_lmf_push_timed(&records[depth++], SP_LABEL_MARSHAL);
    return true;
}

void spi_marshal_add_recipient(const sp_runtime *runtime, const void *thread, const void *frame) {
    if (depth == 1 && recipient_count < MAX_DEPTH) {
        /* It is slipped in below and popped with the other, since it does not run. */
        sp_lmf *recipient = &recipients[recipient_count++];
        *recipient = (sp_lmf){records[0].previous, runtime, thread, frame};
        records[0].previous = recipient;
    }
}

EMSCRIPTEN_KEEPALIVE void sp_js_marshal_end(void) {
    sp_lmf *record = &records[--depth];
    /* A guest's error may have unwound the chain already. */
    if (sp_lmf_newest() == record) {
        sp_lmf_pop(depth == 0 && recipient_count > 0 ? &recipients[0] : record);
    }
    if (depth == 0) {
        recipient_count = 0;
    }
}

/* For each of a library's small calls into the module, so that a run of them shows as [marshal]. */
EMSCRIPTEN_KEEPALIVE void sp_js_crosses(size_t bytes) {
    spi_sampler_claim_for_marshal(NS_PER_CROSSING + (uint64_t)bytes * NS_PER_BYTE);
}

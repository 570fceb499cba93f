/* The slow paths of paying. */
#ifndef SPQ_ADAPTER_METERING_H
#define SPQ_ADAPTER_METERING_H

#include "frames_impl.h"

/* Just past any byte of the run, in proportion to its cost. */
static const uint8_t *spq_position_in(const uint8_t *start, const uint8_t *end,
                                      uint32_t last_cost) {
    /* Steps of the golden ratio spread more evenly than random numbers do. */
    static uint32_t fraction;
    fraction += 0x9E3779B9U;

    uint64_t slots = (uint64_t)(end - start) + last_cost / SPQ_COST_CODE_BYTE;
    ptrdiff_t chosen = (ptrdiff_t)((slots * fraction) >> 32);
    return chosen < end - start ? start + chosen + 1 : end;
}

SPQ_OUT_OF_LINE void spq_look_in_run(JSRuntime *rt, const uint8_t *start, const uint8_t *end,
                                     uint32_t last_cost) {
    if (sp_should_record_sample()) {
        sp_lmf site;
        sp_lmf_push_guest(&site, &spq_runtime, rt, rt->current_stack_frame,
                          spq_position_in(start, end, last_cost));
        sp_record_sample();
        sp_lmf_pop(&site);
    }
}

#endif

/* The slow paths of paying. */
#ifndef SPQ_ADAPTER_METERING_H
#define SPQ_ADAPTER_METERING_H

#include "frames_impl.h"
#include "samplepoint/private/spread.h"

SPQ_OUT_OF_LINE void spq_look_in_run(JSRuntime *rt, const uint8_t *start, const uint8_t *end,
                                     uint32_t last_cost) {
    if (sp_should_record_sample()) {
        /* Just past any byte of the run. */
        const uint8_t *position =
            start + spi_spread_in_run(end - start, last_cost / SPQ_COST_CODE_BYTE);
        sp_lmf site;
        sp_lmf_push_guest(&site, &spq_runtime, rt, rt->current_stack_frame, position);
        sp_record_sample();
        sp_lmf_pop(&site);
    }
}

#endif

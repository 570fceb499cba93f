/* Where the sampler may look at the clock: see ../hooks/fuel.h. */
#ifndef SPQ_ADAPTER_METERING_H
#define SPQ_ADAPTER_METERING_H

#include "frames_impl.h"
#include "samplepoint/private/spread.h"

_Thread_local uint32_t spq_portion = SPQ_FUEL_PER_TICK;
_Thread_local uint32_t spq_tick_reserve;

SPQ_OUT_OF_LINE void spq_look(void) {
    uint32_t until_tick = spq_settle();
    sp_fuel_spend(0);
    spq_refuel(until_tick);
}

SPQ_OUT_OF_LINE void spq_look_in_run(JSRuntime *rt, const uint8_t *start, const uint8_t *end,
                                     uint32_t last_cost) {
    uint32_t until_tick = spq_settle();
    if (sp_fuel_debit(0) && sp_should_record_sample()) {
        /* Just past any byte of the run. */
        const uint8_t *position =
            start + spi_spread_in_run(end - start, last_cost / SPQ_COST_CODE_BYTE);
        sp_lmf site;
        sp_lmf_push_guest(&site, &spq_runtime, rt, rt->current_stack_frame, position);
        sp_record_sample();
        sp_lmf_pop(&site);
    }
    spq_refuel(until_tick);
}

SPQ_OUT_OF_LINE void spq_push_timed(sp_lmf *record, const char *label) {
    uint32_t until_tick = spq_settle();
    sp_lmf_push_timed(record, label);
    spq_refuel(until_tick);
}

SPQ_OUT_OF_LINE void spq_pop_record(sp_lmf *record) {
    uint32_t until_tick = spq_settle();
    sp_lmf_pop(record);
    spq_refuel(until_tick);
}

#endif

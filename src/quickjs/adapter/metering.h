/* The slow paths of paying. */
#ifndef SPQ_ADAPTER_METERING_H
#define SPQ_ADAPTER_METERING_H

#include "frames.h"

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

int spq_compare_in_slices(const char *left, const char *right, size_t size) {
    const size_t longest_slice = 256;
    int order = 0;
    for (size_t offset = 0; offset < size && order == 0; offset += longest_slice) {
        size_t slice = size - offset < longest_slice ? size - offset : longest_slice;
        order = memcmp(left + offset, right + offset, slice);
        /* Comparing is slower than copying, which the engine does in one instruction. */
        sp_fuel_debit(slice / 2);
    }
    return order;
}

static int spq_exponent_of(double number) {
    const int mantissa_bits = 52;
    const int exponent_mask = 0x7FF;
    return (int)(float64_as_uint64(number) >> mantissa_bits) & exponent_mask;
}

double spq_fmod(double dividend, double divisor) {
    int quotient_bits = max_int(1, spq_exponent_of(dividend) - spq_exponent_of(divisor));
    sp_fuel_debit(quotient_bits * SPQ_COST_DIVISION_BIT);
    return fmod(dividend, divisor);
}

#endif

/* The C library's functions whose cost hooks/implicit_costs.h cannot tell beforehand. */
#ifndef SPQ_PAID_LIBRARY_H
#define SPQ_PAID_LIBRARY_H

int spq_compare_in_slices(const char *left, const char *right, size_t size) {
    const size_t longest_slice = 256;
    int order = 0;
    for (size_t offset = 0; offset < size && order == 0; offset += longest_slice) {
        size_t slice = size - offset < longest_slice ? size - offset : longest_slice;
        order = memcmp(left + offset, right + offset, slice);
        /* Comparing is slower than copying, which the engine does in one instruction. */
        spq_pay(slice / 2);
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
    spq_pay(quotient_bits * SPQ_COST_DIVISION_BIT);
    return fmod(dividend, divisor);
}

#endif

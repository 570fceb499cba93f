/* Makes malloc and calloc fail, through the linker's --wrap. */
#ifndef TEST_ALLOCATIONS_H
#define TEST_ALLOCATIONS_H

#include <stddef.h>

/* Counts from now, from 1. */
void fail_allocations(size_t first, size_t last);

/* Returns how many failed since fail_allocations. */
size_t fail_no_allocation(void);

#endif

#ifndef SPI_LMF_H
#define SPI_LMF_H

#include "samplepoint/runtime.h"

/* Empties the chain without reading it, after the C stack that held it was thrown away. */
void spi_lmf_forget(void);

/* The same, if a record lies between these addresses. Such a record is never read. */
void spi_lmf_forget_if_in(uintptr_t start, uintptr_t end);

/*
 * As sp_lmf_unwind, after the fact: newer records between these addresses are never read. Returns
 * false, and does nothing, if the program has itself unwound past `saved`.
 */
bool spi_lmf_recover(sp_lmf *saved, uintptr_t start, uintptr_t end);

#endif

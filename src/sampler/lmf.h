#ifndef SPI_LMF_H
#define SPI_LMF_H

/* Empties the chain without reading it, after the C stack that held it was thrown away. */
void spi_lmf_forget(void);

#endif

#ifndef SPI_RECORDING_H
#define SPI_RECORDING_H

/*
 * Ends every session from its last committed event, after a trap, an exit or Ctrl-C threw the C
 * stack away. It allocates nothing and does not touch the guest.
 */
void spi_recording_interrupt(void);

#endif

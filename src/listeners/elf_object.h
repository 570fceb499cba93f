#ifndef SPN_ELF_OBJECT_H
#define SPN_ELF_OBJECT_H

#include "samplepoint/private/bytes.h"
#include "listener.h"

/* Fills an empty buffer with an object file that describes `code` where it lies. */
void spn_put_elf_object(spi_bytes *buffer, const spn_code *code);

#endif

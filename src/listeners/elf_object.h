#ifndef SPN_ELF_OBJECT_H
#define SPN_ELF_OBJECT_H

#include "buffer.h"
#include "listener.h"

/* Fills an empty buffer with an object file that describes `code` where it lies. */
void spn_put_elf_object(spn_buffer *buffer, const spn_code *code);

#endif

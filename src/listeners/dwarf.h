/* The DWARF 4 sections for one function that has source: its name, inlined calls and lines. */
#ifndef SPN_DWARF_H
#define SPN_DWARF_H

#include "samplepoint/private/bytes.h"
#include "listener.h"

void spn_put_debug_abbrev(spi_bytes *buffer);
void spn_put_debug_info(spi_bytes *buffer, const spn_code *code);
void spn_put_debug_line(spi_bytes *buffer, const spn_code *code);

#endif

/* The DWARF 4 sections for one function that has source: its name, inlined calls and lines. */
#ifndef SPN_DWARF_H
#define SPN_DWARF_H

#include "buffer.h"
#include "listener.h"

void spn_put_debug_abbrev(spn_buffer *buffer);
void spn_put_debug_info(spn_buffer *buffer, const spn_code *code);
void spn_put_debug_line(spn_buffer *buffer, const spn_code *code);

#endif

/* Call frame information for x86-64. */
#ifndef SPN_UNWIND_H
#define SPN_UNWIND_H

#include "samplepoint/private/bytes.h"
#include "listener.h"

#define SPN_EH_FRAME_HEADER_SIZE 20

/* The rules for code that keeps its frame in rbp, as all of V8's does. */
spn_unwind spn_unwind_by_frame_pointer(const uint8_t *start, size_t size);

size_t spn_eh_frame_size(const spn_unwind *unwind);

/* An .eh_frame for `code`, that is to lie `distance` bytes after the code's start. */
void spn_put_eh_frame(spi_bytes *buffer, const spn_code *code, size_t distance);

/* The .eh_frame_hdr that directly follows such an .eh_frame. */
void spn_put_eh_frame_header(spi_bytes *buffer, const spn_code *code, size_t distance);

/* One that lists no function, which sends an unwinder to the frame pointer. */
void spn_put_empty_eh_frame_header(spi_bytes *buffer);

#endif

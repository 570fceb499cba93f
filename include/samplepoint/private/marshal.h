/* What a runtime's JavaScript API needs of src/hosts/emscripten/marshal.c. */
#ifndef SPI_MARSHAL_H
#define SPI_MARSHAL_H

#include "samplepoint/runtime.h"

/* Returns whether it has begun a record, which JavaScript must then end. */
bool sp_js_marshal_begin(void);

/*
 * Right after that, for a value that a suspended script waits for. The copying shows under the
 * frames that a guest record with these fields would have. Add the outermost first.
 */
void spi_marshal_add_recipient(const sp_runtime *runtime, const void *thread, const void *frame);

#endif

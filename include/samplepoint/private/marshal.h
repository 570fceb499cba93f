/* What a runtime's JavaScript API needs of src/hosts/emscripten/marshal.c. */
#ifndef SPI_MARSHAL_H
#define SPI_MARSHAL_H

#include "samplepoint/runtime.h"

/*
 * As sp_js_marshal_begin, for a value that a suspended script waits for. The copying shows under
 * the frames that a guest record with these fields would have.
 */
bool spi_marshal_begin_for(const sp_runtime *runtime, const void *thread, const void *frame);

#endif

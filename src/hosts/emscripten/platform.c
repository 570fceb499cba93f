/* spi_platform_now_ms is in platform.js. */
#include "samplepoint/private/platform.h"

const char spi_platform_os[] = "Emscripten";
const char spi_platform_architecture[] = "wasm32";

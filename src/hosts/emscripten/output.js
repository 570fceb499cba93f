/* global addToLibrary, Module, HEAPU8 */

addToLibrary({
  spi_js_output: (file, bytes, size) =>
    Module["output"](file, HEAPU8.subarray(bytes, bytes + size)),
});

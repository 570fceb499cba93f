/* global addToLibrary, Module */

addToLibrary({
  spi_js_sink: (key, bytes, size, offset) => Module["samplepointSink"](key, bytes, size, offset),
});

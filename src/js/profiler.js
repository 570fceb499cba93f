/* global addToLibrary, HEAPU8, Module */

addToLibrary({
  // A module's own HEAPU8 is there only if its author exported it.
  $samplepointHeap: () => HEAPU8,
  $samplepointHeap__postset: 'Module["samplepointHeap"] = samplepointHeap;',

  spi_js_sink__deps: ["$samplepointHeap"],
  spi_js_sink: (key, bytes, size, offset) =>
    Module["samplepointSink"](key, bytes >>> 0, size, offset),
  spi_js_segment_ends: (key, timeMs) => Module["samplepointSegmentEnds"](key, timeMs),
});

/* global addToLibrary, HEAPU8, Module */

addToLibrary({
  // A module's own HEAPU8 is there only if its author exported it.
  $samplepointHeap: () => HEAPU8,
  $samplepointHeap__postset: 'Module["samplepointHeap"] = samplepointHeap;',

  spi_js_sink__deps: ["$samplepointHeap"],
  spi_js_sink: (key, bytes, size, offset) =>
    Module["samplepointSink"](key, bytes >>> 0, size, offset),
  spi_js_segment_ends: (key, timeMs) => Module["samplepointSegmentEnds"](key, timeMs),
  spi_js_trace_is_due: (key, nowMs) => Module["samplepointTraceIsDue"](key, nowMs),
  spi_js_sampled_frame: (...frame) => Module["samplepointSampledFrame"](...frame),
  spi_js_sampled: (key, startMs, endMs) => Module["samplepointSampled"](key, startMs, endMs),

  spi_js_heap_node: (address, isRoot, size, type, name, nameSize, encoding) =>
    Module["samplepointHeapGraph"].addNode(address, isRoot, size, type, name, nameSize, encoding),
  spi_js_heap_edge: (from, to, type, index, name, nameSize, encoding) =>
    Module["samplepointHeapGraph"].addEdge(from, to, type, index, name, nameSize, encoding),
  sp_js_program_ends: () => Module["samplepointProgramEnds"]?.(),

  spi_js_poll: () => Module["samplepointServer"].poll(),
  spi_transport_send: (connection, bytes, size, mayRefuse) =>
    Module["samplepointServer"].send(connection, bytes >>> 0, size, Boolean(mayRefuse)),
  spi_transport_close: (connection) => Module["samplepointServer"].close(connection),
  spi_transport_resume: (connection) => Module["samplepointServer"].resume(connection),
});

/* global addToLibrary, HEAPF64, Module, spiHasNodeClocks, spiReaderOf, spiReaderOfHrtime */
/* global spiHrtimeOriginMs: writable */

addToLibrary({
  $spiReaderOf: (now) => (address) => {
    HEAPF64[address >>> 3] = now();
  },

  $spiHrtimeOriginMs: undefined,

  $spiReaderOfHrtime__deps: ["$spiHrtimeOriginMs"],
  // Node's performance.now puts each reading on the heap, and the page faults which that brings
  // would be blamed on the script. Once optimised, this gives the same time and allocates nothing.
  $spiReaderOfHrtime: (hrtime) => {
    const MS_PER_NS = 1e-6;
    const originMs = Number(hrtime()) * MS_PER_NS - performance.now();
    spiHrtimeOriginMs = originMs;
    const ns = new BigUint64Array(1);
    const halves = new Uint32Array(ns.buffer);
    return (address) => {
      ns[0] = hrtime();
      HEAPF64[address >>> 3] = (halves[1] * 2 ** 32 + halves[0]) * MS_PER_NS - originMs;
    };
  },

  // A test may have faked either.
  $spiHasNodeClocks: () => {
    const hrtime = globalThis.process?.hrtime?.bigint;
    if (!hrtime || !performance.nodeTiming || Object.hasOwn(performance, "now")) {
      return false;
    }
    const startNs = hrtime();
    const earlierMs = performance.nodeTiming.duration;
    const nowMs = performance.now();
    return earlierMs <= nowMs && nowMs <= performance.nodeTiming.duration && hrtime() > startNs;
  },

  $spiChooseReader__deps: ["$spiHasNodeClocks", "$spiReaderOf", "$spiReaderOfHrtime"],
  $spiChooseReader: () => {
    if (Module["samplepointClock"]) {
      return spiReaderOf(Module["samplepointClock"]);
    }
    return spiHasNodeClocks()
      ? spiReaderOfHrtime(globalThis.process.hrtime.bigint)
      : spiReaderOf(performance.now.bind(performance));
  },

  // Emscripten pastes the string in as code.
  spi_js_read_clock: "spiChooseReader()",
  spi_js_read_clock__deps: ["$spiChooseReader"],
  spi_js_read_clock__sig: "vp",

  // No other clock can be read from another thread.
  spi_js_start_bell__deps: ["$spiHrtimeOriginMs"],
  spi_js_start_bell: (board, ceiling) =>
    spiHrtimeOriginMs !== undefined &&
    Module["samplepointStartBell"]?.({
      ["memory"]: HEAPF64.buffer,
      ["boardAddress"]: board >>> 0,
      ["ceilingAddress"]: ceiling >>> 0,
      ["originMs"]: spiHrtimeOriginMs,
    }),

  spi_js_count_sleeps__deps: ["$spiHrtimeOriginMs"],
  spi_js_count_sleeps: () =>
    spiHrtimeOriginMs === undefined ? NaN : (Module["samplepointCountSleeps"]?.() ?? NaN),
});

/* global addToLibrary */

addToLibrary({
  // Emscripten pastes the string in as code. Chromium calls a bound function from wasm twice as
  // fast as an arrow function.
  spi_platform_now_ms: 'Module["samplepointClock"] ?? performance.now.bind(performance)',
  spi_platform_now_ms__sig: "d",
});

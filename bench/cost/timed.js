// Usage: timed.js PROGRAM. Prints the program's output, then its seconds on a line of their own.
// Timing from inside leaves out the host's start-up, and counts the engine's lazy compiling.
/* global scriptArgs */
const started = performance.now();
import(scriptArgs[1]).then(() => {
  console.log(((performance.now() - started) / 1000).toFixed(6));
});

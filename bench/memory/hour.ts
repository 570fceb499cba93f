// Streams a simulated hour at an interval of 1 ms, and fails unless memory stays flat.
import { BlockReader } from "../../js/trace/decode/block-reader.js";
import { forEachRecord } from "../../js/trace/decode/records.js";
import { createSimulation, type MemoryUse } from "./simulation.js";
import { mebibytes, printRow } from "./table.js";

const TOTAL_MINUTES = 60;
const MINUTES_PER_ROW = 10;
/** Room for the engine's compiled code and caches to settle. */
const MAX_RATIO = 1.1;
/** With fewer, flat memory could just mean that little was recorded. */
const MIN_EVENTS = 3_500_000;

// Events are only counted: a full reader's tables would show up in the heap that is measured.
const written = { bytes: 0, events: 0 };
const reader = new BlockReader((name, body) => {
  if (name === "EventBlock") {
    forEachRecord(body, () => written.events++);
  }
});

const simulation = await createSimulation();
const session = simulation.lua.profiler.start({
  intervalMs: 1,
  sink(bytes) {
    written.bytes += bytes.length;
    reader.push(bytes);
  },
});

function runOneRow(minute: number): MemoryUse {
  simulation.runMinutes(MINUTES_PER_ROW);
  const use = simulation.measure();
  const sizes = [written.bytes, use.wasmBytes, use.jsBytes].map(mebibytes);
  printRow(minute, written.events, ...sizes);
  return use;
}

printRow("minute", "events", "trace MiB", "wasm MiB", "JS MiB");
const first = runOneRow(MINUTES_PER_ROW);
let last = first;
for (let minute = 2 * MINUTES_PER_ROW; minute <= TOTAL_MINUTES; minute += MINUTES_PER_ROW) {
  last = runOneRow(minute);
}
session.stop();
const { truncated } = reader.finish();
const { lostEvents } = session;

const wasmRatio = last.wasmBytes / first.wasmBytes;
const jsRatio = last.jsBytes / first.jsBytes;
console.log(
  `\nThe end against minute ${MINUTES_PER_ROW}: wasm ${wasmRatio.toFixed(3)}, ` +
    `JS ${jsRatio.toFixed(3)} (flat is at most ${MAX_RATIO}).`,
);

if (truncated || lostEvents > 0 || written.events < MIN_EVENTS) {
  console.error(`The trace is not whole: ${written.events} events, ${lostEvents} lost.`);
  process.exitCode = 1;
} else if (Math.max(wasmRatio, jsRatio) > MAX_RATIO) {
  console.error("Memory is not flat.");
  process.exitCode = 1;
}

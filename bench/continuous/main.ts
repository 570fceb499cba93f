// `npm run bench:continuous`: how many bytes a minute of the demo's game sends, at a 10 ms interval.
//
// The game runs at 60 frames a second, on the real clock except that the wait for the next frame is
// skipped. The sessions record the same minute side by side.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import type { SessionOptions } from "samplepoint";
import type * as LuaApi from "samplepoint/lua";
import type * as TraceApi from "samplepoint/trace";

const built = (path: string): string => new URL(`../../dist/${path}`, import.meta.url).href;
const { createLua } = (await import(built("lua/index.js"))) as typeof LuaApi;
const { readTrace } = (await import(built("query/index.js"))) as typeof TraceApi;

const FRAME_MS = 1000 / 60;
const MINUTE_MS = 60_000;
/** Left for stopping, so that no further trace begins. */
const STOP_MS = 200;
const MODULES = ["flock", "hawk", "render", "steering", "trail", "search.grid", "search.naive"];
const SESSIONS: (SessionOptions & { everySeconds: number })[] = [
  { everySeconds: 60 },
  { everySeconds: 15 },
  { everySeconds: 60, allocations: true },
];

const { values } = parseArgs({
  options: {
    birds: { type: "string", default: "400" },
    /** Makes the clock this many times as fast, as a slower machine would see it. */
    slowdown: { type: "string", default: "4" },
  },
});

function sourceOf(name: string): string {
  const path = `../../examples/demo/lua/${name.replaceAll(".", "/")}.lua`;
  return readFileSync(new URL(path, import.meta.url), "utf8");
}

const realNow = performance.now.bind(performance);
const slowdown = Number(values.slowdown);
let skippedMs = 0;
performance.now = () => realNow() * slowdown + skippedMs;

const lua = await createLua({
  perf: true,
  modules: Object.fromEntries(MODULES.map((name) => [name, sourceOf(name)])),
});
const draw = (): void => undefined;
lua.setGlobal("canvas", { width: 960, height: 540, fade: draw, drawBird: draw, drawDot: draw });
lua.run(sourceOf("main"), { name: "main.lua" });
lua.call("set_search", "grid");
lua.call("set_population", Number(values.birds));

const recordings = SESSIONS.map((options) => {
  const traces: Uint8Array[] = [];
  const onTrace = (bytes: Uint8Array): unknown => traces.push(bytes);
  return { options, traces, session: lua.profiler.start({ ...options, intervalMs: 10, onTrace }) };
});

let busyMs = 0;
for (const endMs = performance.now() + MINUTE_MS - STOP_MS; performance.now() < endMs;) {
  const startMs = performance.now();
  lua.call("frame", FRAME_MS / 1000);
  const frameMs = performance.now() - startMs;
  busyMs += frameMs;
  skippedMs += Math.max(FRAME_MS - frameMs, 0);
  await Promise.resolve(); // as between real frames
}

recordings.forEach(({ session }) => session.stop());

console.log(`The game was busy for ${Math.round((100 * busyMs) / MINUTE_MS)}% of the minute.`);
console.table(
  recordings.map(({ options, traces }) => {
    const sumOf = (amountOf: (trace: Uint8Array) => number): number =>
      traces.reduce((sum, trace) => sum + amountOf(trace), 0);
    return {
      options: JSON.stringify(options),
      traces: traces.length,
      seconds: Math.round(sumOf((trace) => readTrace(trace).durationMs) / 1000),
      bytes: sumOf((trace) => trace.length),
      gzipped: sumOf((trace) => gzipSync(trace).length),
    };
  }),
);

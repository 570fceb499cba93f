import { gzip } from "pako";
import { createLua } from "samplepoint/lua";

/** Short, so that there is soon something to see. A real app sends less with 60. */
const everySeconds = Number(new URLSearchParams(location.search).get("every") ?? 5);

const context = document.querySelector("canvas")?.getContext("2d") as CanvasRenderingContext2D;
const status = document.querySelector("[role=status]") as HTMLElement;

// A closing page gets no further turn, so nothing may be awaited before the beacon. That rules out
// CompressionStream.
async function send(trace: Uint8Array): Promise<void> {
  const body = new Blob([gzip(trace)]);
  // Beacons outlive the page, but all that are under way share 64 KiB.
  if (!navigator.sendBeacon("traces", body)) {
    await fetch("traces", { method: "POST", body });
  }
  status.textContent = `Sent ${body.size} bytes at ${new Date().toLocaleTimeString()}.`;
}

const lua = await createLua({ perf: true, wasmUrl: "lua-perf.wasm" });
lua.setGlobal("draw", (x: number, y: number, radius: number) => {
  context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
});
lua.run(await (await fetch("game.lua")).text(), { name: "game.lua" });

lua.profiler.setLabel("release", "1.0");
// A trace of a quarter of a MiB still fits a beacon, once it is gzipped.
lua.profiler.start({ intervalMs: 10, everySeconds, bufferMB: 0.25, onTrace: send });

for (;;) {
  await new Promise(requestAnimationFrame);
  context.reset();
  lua.call("frame");
}

import { createLua, type Lua } from "samplepoint/lua";
import flock from "../lua/flock.lua";
import main from "../lua/main.lua";
import render from "../lua/render.lua";
import grid from "../lua/search/grid.lua";
import naive from "../lua/search/naive.lua";
import steering from "../lua/steering.lua";
import { canvasApi } from "./canvas.js";
import { elementById, showStatus } from "./elements.js";
import { connectRecorder } from "./recorder.js";

/** A hidden tab gets no frames, and the birds should not leap when it returns. */
const MAX_STEP_SECONDS = 0.05;
const FRAME_TIME_SMOOTHING = 0.1;

function connectSettings(lua: Lua): void {
  const search = elementById("search", HTMLSelectElement);
  const population = elementById("population", HTMLInputElement);
  const apply = (): void => {
    lua.call("set_search", search.value);
    lua.call("set_population", population.valueAsNumber);
    elementById("population-value", HTMLElement).textContent = population.value;
  };
  search.addEventListener("input", apply);
  population.addEventListener("input", apply);
  apply();
}

async function animate(lua: Lua): Promise<never> {
  const frameTime = elementById("frame-time", HTMLElement);
  let averageMs = 0;
  let previous = performance.now();
  for (;;) {
    await new Promise(requestAnimationFrame);
    const now = performance.now();
    lua.call("frame", Math.min((now - previous) / 1000, MAX_STEP_SECONDS));
    previous = now;
    averageMs += (performance.now() - now - averageMs) * FRAME_TIME_SMOOTHING;
    frameTime.textContent = `${averageMs.toFixed(1)} ms per frame`;
  }
}

try {
  const lua = await createLua({
    perf: true,
    wasmUrl: "lua-perf.wasm",
    modules: { flock, render, steering, "search.grid": grid, "search.naive": naive },
  });
  lua.setGlobal("canvas", canvasApi(elementById("sky", HTMLCanvasElement)));
  lua.run(main, { name: "main.lua" });
  connectSettings(lua);
  connectRecorder(lua.profiler);
  await animate(lua);
} catch (error) {
  showStatus(String(error));
  throw error;
}

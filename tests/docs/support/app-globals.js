// What the pages' JavaScript takes for granted of the reader's app, on an injected clock.
import { createLua } from "samplepoint/lua";

let nowMs = 0;
performance.now = () => (nowMs += 0.1);

globalThis.fetch = async () => new Response("a level");
globalThis.socket = { send() {} };

const lua = await createLua({ perf: true });
lua.setGlobal("spend", (ms) => void (nowMs += ms));
lua.run(`
  function update() spend(60) end
  function simulate(frames) for _ = 1, frames do update() spend(240) end end`);
globalThis.lua = lua;

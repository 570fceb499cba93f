import { createLua } from "/dist/lua/index.js";

const FRAMES = 1500;

async function highestHeap() {
  const lua = await createLua();
  lua.setGlobal("withCanvas", (draw) => draw());
  lua.run(`function frame()
    local pixels = ("x"):rep(1024):rep(1024)
    withCanvas(function() return #pixels end)
  end`);

  let highest = 0;
  for (let frame = 0; frame < FRAMES; frame++) {
    lua.call("frame");
    highest = Math.max(highest, lua.memoryUsage());
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { highest };
}

const outcome = await highestHeap().catch((error) => ({ error: String(error) }));
await fetch("/", { method: "POST", body: JSON.stringify(outcome) });

// One use of both builds, to be repeated wherever the API has to work.
const GAME = `local words = require("words")
function greet(name)
  return { text = words.hello .. ", " .. name, length = #name }
end
function update()
  wait(30)
end`;

/** Spans many intervals by the clock, so that it is sampled on a machine of any speed. */
function wait(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}

async function loadGame(createLua, perf) {
  const lua = await createLua({ perf, modules: { words: `return { hello = "héllo" }` } });
  lua.setGlobal("wait", wait);
  lua.run(GAME, { name: "game.lua" });
  return lua;
}

export async function runScenario(createLua) {
  try {
    const plain = await loadGame(createLua, false);
    const perf = await loadGame(createLua, true);
    const collected = perf.profiler.collectCpuSamples({ durationSeconds: 0, skipDownload: true });
    perf.call("update");
    return { greeting: plain.call("greet", "browser"), trace: [...(await collected)] };
  } catch (error) {
    return { error: error.stack };
  }
}

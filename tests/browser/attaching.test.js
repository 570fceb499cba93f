import assert from "node:assert/strict";
import { test } from "node:test";
import { workshop } from "../support/background.js";
import { profileOf } from "../support/profile.js";
import { findDotnetTrace, skipUnless } from "../support/requirements.js";
import { downloadDuring, inChromium, openPage } from "./support/chromium.js";
import { serve, unbundledFiles } from "./support/site.js";

const GAME = `local function physics() local x = 0 for i = 1, 3e5 do x = x + i % 7 end return x end
function update() return physics() + 1 end
require("samplepoint").mark("loaded")
require("samplepoint").counter("enemies", 7)`;

const STACK = "update (game.lua:2);physics (game.lua:1)";
const withDotnetTrace = {
  ...inChromium,
  skip: inChromium.skip || skipUnless(findDotnetTrace(), "dotnet-trace"),
};

/** Resolves when the game is running, which a suspended one is only once a tool resumes it. */
async function playGame(t, diagnostics) {
  const page = await openPage(t, `${await serve(t, unbundledFiles())}/blank.html`);
  await page.evaluate(
    async ([diagnostics, source]) => {
      const { createLua } = await import("/dist/lua/index.js");
      const lua = (globalThis.lua = await createLua({ perf: true, diagnostics }));
      lua.run(source, { name: "game.lua" });
      setInterval(() => lua.call("update"), 10);
    },
    [diagnostics, GAME],
  );
  return page;
}

test("dotnet-trace gets named Lua stacks through the bridge", withDotnetTrace, async (t) => {
  const { samplepoint, start, profile } = workshop(t);
  const bridge = samplepoint("bridge", "--port", "0");
  await playGame(t, { connect: (await bridge.says(/ws:\S+(?=\n)/))[0] });

  const dotnetTrace = (...args) => start(findDotnetTrace(), ...args).ended;
  const options = ["-p", bridge.pid, "--duration", "00:00:02", "-o", "tab.nettrace"];
  const collected = await dotnetTrace("collect", ...options);
  assert.equal(collected.status, 0, collected.stdout + collected.stderr);
  const { stdout } = await dotnetTrace("report", "tab.nettrace", "topN");
  assert.match(stdout, /lua!game\.lua\.physics:1/);
  assert.ok(profile("tab.nettrace").stacks.has(STACK));
  assert.equal(profile("tab.nettrace").truncated, false);

  // The tab is still there for the next tool.
  assert.equal(
    (await samplepoint("collect", "-p", bridge.pid, "--duration", "0.5").ended).status,
    0,
  );
  assert.ok(profile().stacks.has(STACK));
});

test("collect --tab records a suspended page from its start", inChromium, async (t) => {
  const { samplepoint, profile } = workshop(t);
  const collecting = samplepoint("collect", "--tab", "--port", "0", "--counters");
  const [connect] = await collecting.says(/ws:\S+(?=\n)/);
  const page = await playGame(t, { connect, suspend: true });
  await page.evaluate(() => Array.from({ length: 50 }, () => globalThis.lua.call("update")));
  assert.equal((await collecting.kill("SIGINT")).status, 130);

  const { stacks, marks, counters, truncated } = profile();
  assert.ok(stacks.has(STACK));
  assert.deepEqual([marks[0].name, truncated], ["loaded", false]);
  assert.ok(counters.find(({ name }) => name === "heap-size").last > 0);
});

test("a page outlives its bridge, and finds the next one", inChromium, async (t) => {
  const { samplepoint, profile } = workshop(t);
  const bridge = samplepoint("bridge", "--port", "0");
  const [connect] = await bridge.says(/ws:\S+(?=\n)/);
  await playGame(t, { connect });
  const cutOff = samplepoint("collect", "-p", bridge.pid, "-o", "cut.nettrace");
  await cutOff.says(/recording/);
  await bridge.kill("SIGKILL");
  await cutOff.ended;

  const options = ["--tab", "--port", new URL(connect).port, "--duration", "0.5"];
  assert.equal((await samplepoint("collect", ...options).ended).status, 0);
  assert.ok(profile().stacks.has(STACK));
});

test("collectMetrics downloads a page's counters", inChromium, async (t) => {
  const page = await playGame(t, undefined);
  const { fileName, bytes } = await downloadDuring(page, () =>
    page.evaluate(() => void globalThis.lua.profiler.collectMetrics({ durationSeconds: 0.5 })),
  );
  const last = Object.fromEntries(profileOf(bytes).counters.map(({ name, last }) => [name, last]));
  assert.equal(fileName, "samplepoint-metrics.nettrace");
  assert.equal(last.enemies, 7);
  assert.ok(last["heap-size"] > 0 && last["time-in-guest"] > 0);
});

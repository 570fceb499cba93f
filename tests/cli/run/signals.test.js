// A signal ends a run at once, and the trace has what came before it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { readProfile } from "../../../dist/trace/index.js";
import { patiently, workshop } from "../../support/background.js";
import { gameTrace } from "../../trace/support/trace-builder.js";
import { wasiModule, withWasi } from "../../runtimes/wasi/support/modules.js";

const MOST_LOST_MS = 50;
const wasiProgram = await wasiModule("program");
const OLDER = gameTrace().stop();

// The script's own clock says how long it had worked, so a slow machine changes nothing.
const LUA = `local start = os.clock()
local function work() for i = 1, 1000 do end end
repeat work() until os.clock() > start + 0.3
print("worked") io.stdout:flush()
while true do work() end`;

const javaScript = (rest) => `const start = performance.now();
function work() { for (let i = 0; i < 1000; i++); }
while (performance.now() < start + 300) work();
console.error("worked");
${rest}`;

for (const [script, source, signal] of [
  ["main.lua", LUA, "SIGTERM"],
  ["main.lua", LUA, "SIGKILL"],
  ["main.js", javaScript("for (;;) work();"), "SIGHUP"],
  ["waits.js", javaScript("setTimeout(work, 1e6);"), "SIGTERM"],
]) {
  test(`${signal} costs ${script} at most ${MOST_LOST_MS} ms`, patiently, async (t) => {
    const place = workshop(t, { [script]: source, "out.nettrace": OLDER });
    const program = place.samplepoint("run", "-o", "out.nettrace", script);
    await program.says(/worked/);

    assert.equal((await program.kill(signal)).signal, signal);
    const { durationMs } = readProfile(place.read("out.nettrace"));
    assert.ok(durationMs >= 300 - MOST_LOST_MS, String(durationMs));
    while (readdirSync(place.folder).length > 2) {
      await sleep(10); // until the older trace has been cleared away
    }
  });
}

test("so it is for a WASI module", { ...patiently, ...withWasi }, async (t) => {
  const place = workshop(t, { "program.nettrace": OLDER });
  const program = place.samplepoint("run", wasiProgram, "work=300", "say=worked", "work=1e6");
  await program.says(/worked/);

  assert.equal((await program.kill("SIGTERM")).signal, "SIGTERM");
  assert.ok(readProfile(place.read("program.nettrace")).durationMs >= 300 - MOST_LOST_MS);
});

test("a wait for a timer is written while it lasts", patiently, async (t) => {
  const place = workshop(t, { "main.js": "console.error('begun'); setTimeout(() => {}, 1e6)" });
  await place.samplepoint("run", "main.js").says(/begun/);
  while (readProfile(place.read("main.nettrace")).durationMs < 100) {
    await sleep(10);
  }
  assert.ok(place.profile("main.nettrace").functions.has("[idle]"));
});

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { patiently, workshop } from "../../support/background.js";
import { Random } from "../../runtimes/lua/jit/generator/random.js";
import { socketsIn, toolAt } from "./support/client.js";
import { collect, TRACE_OFFSET } from "./support/messages.js";

const CYCLES = 10_000;
const WARM_UP_CYCLES = 1000;
const AT_ONCE = 8;

/** Spins in Lua, and prints what it holds whenever the file `measure` appears. */
const APP = `
import { existsSync, readdirSync, rmSync } from "node:fs";
import { createLua } from "${new URL("../../../dist/lua/index.js", import.meta.url)}";

let memory;
const { Instance } = WebAssembly;
WebAssembly.Instance = function (...args) {
  const instance = new Instance(...args);
  memory ??= Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory);
  return instance;
};

const lua = await createLua({ perf: true, diagnostics: true });
let round = 0;
lua.setGlobal("measureIfAsked", () => {
  if (existsSync("measure")) {
    rmSync("measure");
    gc();
    gc(); // which waits until the array buffers of the first have been swept
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    const files = readdirSync("/proc/self/fd").length;
    const held = { wasm: memory.buffer.byteLength, js: heapUsed + arrayBuffers, files };
    console.log("held", ++round, JSON.stringify(held));
  }
});
console.log("begun");
lua.run("while true do for i = 1, 1e5 do end measureIfAsked() end");`;

/** Drops the connection inside the request, just after it, or some way into the trace. */
async function visit(tool, random) {
  const request = collect();
  const point = random.between(0, 2);
  const sent = point === 0 ? request.subarray(0, random.between(1, request.length - 1)) : request;
  const { socket, atLeast, whole } = await tool.send(sent);
  await (point === 2
    ? atLeast(TRACE_OFFSET + random.between(0, 1000))
    : new Promise((resolve) => socket.write("", resolve)));
  socket.destroy();
  await whole;
}

test("memory is flat over 10,000 tools that come and go", patiently, async (t) => {
  const place = workshop(t, { "app.mjs": APP });
  const app = place.start(process.execPath, "--expose-gc", "app.mjs");
  await app.says(/begun/);
  const tool = toolAt(socketsIn(place.folder)[0]);
  const random = new Random(1);

  async function heldAfter(cycles, round) {
    // A crowd first, so that the heap has grown for more sessions than the visits will overlap.
    const crowd = await Promise.all(Array.from({ length: 48 }, () => tool.attach()));
    await Promise.all(crowd.map((session) => session.stop()));
    const visitor = async () => {
      for (let count = 0; count < cycles / AT_ONCE; count++) {
        await visit(tool, random);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, visitor));
    await (await tool.attach()).stop();
    writeFileSync(join(place.folder, "measure"), "");
    return JSON.parse((await app.says(new RegExp(`held ${round} (.*)\n`)))[1]);
  }

  const before = await heldAfter(WARM_UP_CYCLES, 1);
  const after = await heldAfter(CYCLES, 2);
  t.diagnostic(JSON.stringify({ before, after }));
  assert.equal(after.wasm, before.wasm);
  assert.ok(after.js - before.js < 1_000_000);
  assert.ok(after.files <= before.files + AT_ONCE);
});

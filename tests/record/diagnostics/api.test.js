// The `diagnostics` option and `openDiagnostics`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { linkSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { attach } from "../../../dist/index.js";
import { createLua } from "../../../dist/lua/index.js";
import { createQuickJS } from "../../../dist/quickjs/index.js";
import { instantiate } from "../../../dist/record/module/emscripten.js";
import { patiently, workshop } from "../../support/background.js";
import { MARK_MS, createMarkingLua } from "../../support/recorded-lua.js";
import { scratchFolder } from "../../trace/support/scratch.js";
import { eventually, listeningTool, socketsIn, toolAt } from "./support/client.js";
import { answerIn, PROCESS_INFO, RESUME } from "./support/messages.js";

const built = (path) => new URL(`../../../dist/${path}`, import.meta.url);

function portFor(t) {
  const folder = scratchFolder(t);
  const listen = join(folder, "port");
  return { listen, tool: toolAt(listen), sockets: () => socketsIn(folder) };
}

test("a tool attaches to an idle state, and closing it ends the trace", patiently, async (t) => {
  const { listen, tool, sockets } = portFor(t);
  const lua = await createMarkingLua({ diagnostics: { listen } });
  const session = await tool.attach();
  lua.run("local function update() mark() end update()", { name: "game.lua" });
  lua.close();

  assert.deepEqual(sockets(), []);
  const { functions, truncated } = await session.ended();
  assert.equal(truncated, false);
  assert.ok(Math.abs(functions.get("update (game.lua:1)").totalMs - MARK_MS) < 2);
});

test("with suspend, creating waits for the tool to resume", patiently, async (t) => {
  const { listen: connect } = portFor(t);
  const tool = await listeningTool(t, connect);
  let quickjs;
  const options = { perf: true, diagnostics: { connect, suspend: true } };
  const creating = createQuickJS(options).then((created) => (quickjs = created));

  const session = await tool.attach();
  await session.shows("[idle]");
  assert.equal(quickjs, undefined);
  answerIn(await tool.ask(RESUME));
  (await creating).close();
  assert.equal((await session.ended()).truncated, false);
});

test("attach() opens ports too, and closing one leaves the other", patiently, async (t) => {
  const { default: factory } = await import(built("wasm/lua-perf.mjs"));
  const profiler = attach(await instantiate({ factory, wasmUrl: built("wasm/lua-perf.wasm") }, {}));
  const [first, second] = [portFor(t), portFor(t)];
  const closed = await profiler.openDiagnostics({ listen: first.listen });
  const kept = await profiler.openDiagnostics({ listen: second.listen });
  const [ended, running] = [await first.tool.attach(), await second.tool.attach()];

  closed.close();
  closed.close();
  assert.deepEqual(first.sockets(), []);
  assert.equal((await ended.ended()).truncated, false);
  assert.equal(running.socket.destroyed, false);
  assert.equal((await running.stop()).truncated, false);
  kept.close();
});

test("the death of the state ends the trace and removes the socket", patiently, async (t) => {
  const { listen, tool, sockets } = portFor(t);
  const lua = await createLua({ perf: true, diagnostics: { listen } });
  const session = await tool.attach();
  assert.throws(() => lua.run("os.exit(3)"));
  assert.deepEqual(sockets(), []);
  assert.equal((await session.ended()).truncated, false);
});

test("a stale socket is replaced, and one in use is not", patiently, async (t) => {
  const { listen, tool } = portFor(t);
  const other = createServer();
  await once(other.listen(`${listen}2`), "listening");
  linkSync(`${listen}2`, listen);
  const create = () => createLua({ perf: true, diagnostics: { listen } });
  await assert.rejects(create(), /^Error: cannot listen on .*port: file already exists$/);

  await once(other.close(), "close");
  const lua = await create();
  answerIn(await tool.ask(PROCESS_INFO));
  lua.close();
});

test("closing leaves a socket that has taken the place of ours", patiently, async (t) => {
  const { listen, tool } = portFor(t);
  const first = await createLua({ perf: true, diagnostics: { listen } });
  rmSync(listen);
  const second = await createLua({ perf: true, diagnostics: { listen } });
  first.close();
  answerIn(await tool.ask(PROCESS_INFO));
  second.close();
});

test("bad options say what is wrong", async () => {
  await assert.rejects(createLua({ diagnostics: true }), /createLua\({ perf: true }\)/);
  for (const [diagnostics, cause] of [
    ["port", /must be true, { listen/],
    [null, /must be an object, not null/],
    [{}, /either listen or connect/],
    [{ listen: "a", connect: "b" }, /either listen or connect/],
    [{ listen: 8 }, /listen must be a string/],
    [{ connect: "" }, /connect must not be empty/],
    [{ connect: "http://127.0.0.1:0" }, /connect must be a path or a ws:\/\/ URL/],
    [{ listen: "ws://127.0.0.1:0" }, /listen must be a path, not ws:/],
    [{ connect: "a\0b" }, /cannot hold a zero byte/],
    [{ connect: "a", suspend: 1 }, /suspend must be a boolean/],
    [{ path: "a" }, /there is no option path/],
  ]) {
    await assert.rejects(createLua({ perf: true, diagnostics }), cause);
  }
});

function startApp(t, body) {
  const source = `import { createLua } from "${built("lua/index.js")}";
    const lua = await createLua({ perf: true, diagnostics: true });
    lua.run("function update() end", { name: "game.lua" });
    ${body}`;
  const place = workshop(t, { "app.mjs": source });
  return { place, app: place.start(process.execPath, "app.mjs") };
}

test("an open port keeps no process alive", patiently, async (t) => {
  const { place, app } = startApp(t, "");
  assert.deepEqual(await app.ended, { status: 0, signal: null, stdout: "", stderr: "" });
  assert.deepEqual(socketsIn(place.folder), []);
});

test("an app that never yields is served, up to its process.exit", patiently, async (t) => {
  const loop = `import { existsSync } from "node:fs";
    while (!existsSync("end")) lua.call("update");
    process.exit(5);`;
  const { place, app } = startApp(t, loop);
  const session = await toolAt(await eventually(() => socketsIn(place.folder)[0])).attach();
  await session.shows("[idle]");
  writeFileSync(join(place.folder, "end"), "");

  assert.equal((await app.ended).status, 5);
  assert.deepEqual(socketsIn(place.folder), []);
  assert.equal((await session.ended()).truncated, false);
});

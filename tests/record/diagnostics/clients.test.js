// Tools that crowd in, vanish, stall or talk rubbish, while the script is in one endless loop.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { patiently } from "../../support/background.js";
import { eventually } from "./support/client.js";
import { answerIn, collect, errorIn, message, PROCESS_INFO, SAMPLES } from "./support/messages.js";
import { runAttachable, SPINNING_LUA } from "./support/scripts.js";

const MAX_SESSIONS = 64;
const SPIN = "spin (main.lua:1)";

const spinning = (t) => runAttachable(t, "main.lua", SPINNING_LUA, "--no-record");

test("tools that attach at once get separate sessions", patiently, async (t) => {
  const { tool } = await spinning(t);
  const [plain, filtered] = await Promise.all([
    tool.attach(),
    tool.attach({ [SAMPLES]: "IntervalMs=0.5;Callspec=-F:spin" }),
  ]);
  await Promise.all([plain.shows("spin"), filtered.shows("<main>")]);

  assert.ok((await plain.stop()).functions.has(SPIN));
  assert.equal(filtered.socket.destroyed, false);
  assert.equal((await filtered.stop()).functions.has(SPIN), false);
});

test("the sessions of tools that vanish are released", patiently, async (t) => {
  const { tool } = await spinning(t);
  const quiet = { Nothing: "" };
  const crowd = await Promise.all(Array.from({ length: MAX_SESSIONS }, () => tool.attach(quiet)));
  assert.equal(errorIn(await tool.ask(collect())), 0x8007000e);

  crowd.forEach(({ socket }) => socket.destroy());
  for (let count = 0; count < MAX_SESSIONS; count++) {
    await eventually(() => tool.attach(quiet).catch(() => false));
  }
});

test("rubbish gets an error, and disturbs no session", patiently, async (t) => {
  const { path, tool } = await spinning(t);
  const session = await tool.attach();
  const silent = connect(path).on("error", () => {});
  const halfway = await tool.send(collect().subarray(0, 30));

  assert.equal(errorIn(await tool.ask("GET / HTTP/1.1\r\n\r\n")), 0x80131386);
  assert.equal(errorIn(await tool.ask(message(2, 3, Buffer.alloc(10, 0xff)))), 0x80131384);
  assert.equal(errorIn(await tool.ask(message(9, 9))), 0x80131385);
  await tool.ask(Buffer.alloc(20_000_000, "x"));

  await session.shows("spin");
  assert.equal((await session.stop()).lostEvents, 0);
  assert.equal(halfway.received().length, 0);
  silent.destroy();
});

test("a tool that has stopped writing still gets its reply", patiently, async (t) => {
  const { socket, whole } = await (await spinning(t)).tool.send(PROCESS_INFO);
  socket.end();
  assert.ok(answerIn(await whole).length > 0);
});

/** Writes 10 MB of marks, between the moments at which two files appear. */
const MARKING_LUA = `local samplepoint, name = require "samplepoint", ("m"):rep(250)
print("begun") io.stdout:flush()
repeat until io.open("go")
for round = 1, 200 do
  for i = 1, 100 do samplepoint.mark(name) end
  local resume = os.clock() + 0.002 repeat until os.clock() > resume
end
print("marked") io.stdout:flush()
repeat until io.open("end")`;

test("a stalled tool holds nothing up, and its losses are counted", patiently, async (t) => {
  const { place, program, tool } = await runAttachable(t, "main.lua", MARKING_LUA, "--no-record");
  const stalled = await tool.attach({ "Samplepoint-App": "" });
  stalled.socket.pause();
  writeFileSync(join(place.folder, "go"), "");
  await program.says(/marked/);

  const stopping = stalled.stop();
  stalled.socket.resume();
  const { marks, lostEvents, truncated } = await stopping;
  assert.equal(truncated, false);
  assert.equal(marks[0].count + lostEvents, 20_000);
  assert.ok(lostEvents > 0);
});

test("a stalled tool does not keep the process from ending", patiently, async (t) => {
  const { place, program, tool } = await runAttachable(t, "main.lua", MARKING_LUA, "--no-record");
  const { socket } = await tool.attach({ "Samplepoint-App": "" });
  socket.pause();
  ["go", "end"].forEach((name) => writeFileSync(join(place.folder, name), ""));
  assert.equal((await program.ended).status, 0);
  await once(socket.resume(), "close");
});

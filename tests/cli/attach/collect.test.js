import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { createLua } from "../../../dist/lua/index.js";
import { openTarget } from "../../../dist/cli/attach/collect.js";
import { patiently, workshop } from "../../support/background.js";
import { ENDLESS_LUA, startEndless } from "../../support/endless.js";
import { assertOneLineError, CLI } from "../../trace/support/command.js";

const CHURN = "churn (main.lua:1)";

async function endlessLua(t) {
  const place = workshop(t, { "main.lua": ENDLESS_LUA, "old.nettrace": "precious" });
  return { ...place, guest: await startEndless(place, "main.lua") };
}

async function dialAsTab(t, connect) {
  globalThis.WebSocket ??= WebSocket;
  const lua = await createLua({ perf: true, diagnostics: { connect } });
  t.after(() => lua.close());
}

/** Starts `collect`, and waits until well more than the head of the trace has come. */
async function collectUntilSampled({ samplepoint, folder, guest }) {
  const collecting = samplepoint("collect", "-p", guest.pid);
  const path = join(folder, "samplepoint.nettrace");
  await collecting.says(/recording process/);
  while ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) < 10_000) {
    await sleep(20);
  }
  return collecting;
}

test("it records a process in an endless loop, with the settings given", patiently, async (t) => {
  const { samplepoint, profile, guest } = await endlessLua(t);
  const settings = ["--interval", "0.5", "--callspec", "-F:<main>", "--allocations", "--counters"];
  const { status, stderr } = await samplepoint(
    "collect",
    "-p",
    guest.pid,
    "--duration",
    "0.5",
    ...settings,
  ).ended;
  assert.match(stderr, /wrote samplepoint\.nettrace/);
  assert.equal(status, 0);

  const { stacks, intervalMs, allocations, counters, truncated } = profile();
  assert.ok(stacks.has(CHURN));
  assert.deepEqual([intervalMs, truncated], [0.5, false]);
  assert.ok(allocations.bytes > 0);
  assert.equal(counters.find(({ name }) => name === "enemies").last, 7);
});

test("it records Python in an endless loop", patiently, async (t) => {
  const source = 'def churn(): sum(range(100))\nprint("begun", flush=True)\nwhile True: churn()';
  const place = workshop(t, { "main.py": source });
  const guest = await startEndless(place, "main.py");
  const { status } = await place.samplepoint("collect", "-p", guest.pid, "--duration", "0.5").ended;
  assert.equal(status, 0);
  assert.ok(place.profile().functions.has("churn (main.py:1)"));
});

test("Ctrl-C ends the trace whole, and counters are off by default", patiently, async (t) => {
  const place = await endlessLua(t);
  const collecting = await collectUntilSampled(place);
  assert.equal((await collecting.kill("SIGINT")).status, 130);
  const { functions, truncated, counters } = place.profile();
  assert.ok(functions.has(CHURN));
  assert.deepEqual([truncated, counters], [false, []]);
});

test("a process that is killed leaves a trace that reads, and a failure", patiently, async (t) => {
  const place = await endlessLua(t);
  const collecting = await collectUntilSampled(place);
  await place.guest.kill("SIGKILL");
  const { status, stderr } = await collecting.ended;
  assert.match(stderr, /the connection ended before the trace/);
  assert.equal(status, 2);
  assert.ok(place.profile().functions.has(CHURN));
});

test("a suspended program is traced from its start to its end", patiently, async (t) => {
  const { samplepoint, profile, folder } = workshop(t, {
    "main.lua": `require("samplepoint").mark("first line")`,
  });
  const guest = samplepoint(
    "run",
    "--no-record",
    "--diagnostic-port",
    "port,listen,suspend",
    "main.lua",
  );
  while (statSync(join(folder, "port"), { throwIfNoEntry: false }) === undefined) {
    await sleep(20);
  }
  assert.equal((await samplepoint("collect", "--socket", "port").ended).status, 0);
  assert.equal((await guest.ended).status, 0);
  assert.deepEqual([profile().marks[0].name, profile().truncated], ["first line", false]);
});

test("a process that has yet to open its socket is waited for", patiently, async (t) => {
  const { folder } = workshop(t);
  const usual = tmpdir();
  process.env.TMPDIR = folder;
  t.after(() => (process.env.TMPDIR = usual));

  const finding = openTarget({ processId: process.pid });
  const server = createServer((socket) => socket.end("found"));
  t.after(() => server.close());
  server.listen(join(folder, `dotnet-diagnostic-${process.pid}-1-socket`));
  assert.equal(await text(await (await finding).connect()), "found");
});

test("what cannot be recorded is one line, and an older trace is kept", patiently, async (t) => {
  const { samplepoint, read, folder, guest } = await endlessLua(t);
  const stranger = createServer((socket) =>
    socket.resume().end("HTTP/1.1 400 Bad Request\r\n\r\n"),
  );
  await once(stranger.listen(join(folder, "stranger")), "listening");
  t.after(() => stranger.close());

  const gone = samplepoint("--version");
  await gone.ended;

  const failures = [
    [["-p", gone.pid], /there is no process/],
    [["-p", guest.pid, "-o", "."], /cannot write \.: it is a directory/],
    [[], /say what to record/],
    [["-p", guest.pid, "--tab"], /cannot be used with/],
    [["-p", String(process.pid)], /has no diagnostics socket/],
    [["--socket", "missing"], /cannot record missing: no such file/],
    [["--socket", "stranger"], /does not speak the diagnostics protocol/],
    [["-p", guest.pid, "--callspec", "nonsense"], /check the callspec/],
    [["-p", guest.pid, "-o", "no/folder"], /cannot write no\/folder/],
  ];
  for (const [options, cause] of failures) {
    assertOneLineError(await samplepoint("collect", "-o", "old.nettrace", ...options).ended, cause);
  }
  assert.equal(String(read("old.nettrace")), "precious");
});

test("the command that the bridge prints for its socket reaches it", patiently, async (t) => {
  const { samplepoint } = workshop(t);
  const bridge = samplepoint("bridge", "--port", "0", "--socket", "port");
  const [url] = await bridge.says(/ws:\S+(?=\n)/);
  const [, command] = await bridge.says(/"samplepoint ([^"]+)"/);
  await dialAsTab(t, url);
  await samplepoint(...command.split(" ")).says(/recording port/);
});

// The name of a pipe is also a name for a socket in the current folder.
test("on Windows a process is found by the pipe that .NET would use", patiently, async (t) => {
  const { start, folder } = workshop(t);
  const pretence = 'Object.defineProperty(process, "platform", { value: "win32" })';
  const onWindows = (...args) =>
    start(process.execPath, "--import", `data:text/javascript,${pretence}`, CLI, ...args);
  const bridge = onWindows("bridge", "--port", "0");
  const [url] = await bridge.says(/ws:\S+(?=\n)/);
  const name = `dotnet-diagnostic-${bridge.pid}`;
  const pipe = `\\\\.\\pipe\\${name}`;
  assert.deepEqual(readdirSync(folder), [pipe]);

  await dialAsTab(t, url);
  for (const target of [
    ["-p", bridge.pid],
    ["--socket", pipe],
    ["--socket", name],
  ]) {
    const { status, stderr } = await onWindows("collect", ...target, "--duration", "0.01").ended;
    assert.equal(status, 0, stderr);
  }
});

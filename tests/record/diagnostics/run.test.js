// `samplepoint run` with a tool attached.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { patiently, workshop } from "../../support/background.js";
import { DEFINE_BUSY, project } from "../../support/cli.js";
import { assertOneLineError } from "../../trace/support/command.js";
import { eventually, listeningTool, socketsIn, toolAt } from "./support/client.js";
import { answerIn, PROCESS_INFO, RESUME } from "./support/messages.js";
import { runAttachable, SPINNING_JAVASCRIPT, SPINNING_LUA } from "./support/scripts.js";

const BEGIN = 'print("begun") io.stdout:flush()';

async function recordUntil(tool, frame) {
  const session = await tool.attach();
  await session.shows(frame);
  const profile = await session.stop();
  assert.equal(profile.truncated, false);
  return profile;
}

for (const [tier, flag] of [
  ["interpretedMs", "--no-jit"],
  ["compiledMs", "--jit-threshold=0"],
]) {
  test(`an endless Lua loop is attached to twice, with ${flag}`, patiently, async (t) => {
    const { tool } = await runAttachable(t, "main.lua", SPINNING_LUA, "--no-record", flag);
    for (let round = 0; round < 2; round++) {
      const { stacks, tiers } = await recordUntil(tool, "spin");
      assert.ok(stacks.has("<main> (main.lua:0);spin (main.lua:1)"), [...stacks.keys()].join());
      assert.ok(tiers.get("spin (main.lua:1)")[tier] > 0);
    }
  });
}

for (const [activity, script, source, frame] of [
  ["an endless JavaScript loop", "main.js", SPINNING_JAVASCRIPT, "spin"],
  ["a wait for a timer", "main.js", 'console.error("begun"); setTimeout(() => {}, 1e9)', "[idle]"],
  ["a wait for standard input", "main.lua", `${BEGIN} io.read()`, "io.read"],
  [
    "a loop of slow commands",
    "main.lua",
    `${BEGIN} repeat os.execute("sleep 0.1") until false`,
    "os.execute",
  ],
]) {
  test(`attaching and stopping work during ${activity}`, patiently, async (t) => {
    const { tool } = await runAttachable(t, script, source, "--no-record");
    const { functions } = await recordUntil(tool, frame);
    assert.ok([...functions.keys()].some((name) => name.startsWith(frame)));
  });
}

test("a wait for standard input is attached to after a command too", patiently, async (t) => {
  const source = `io.read() os.execute("true") ${BEGIN} io.read()`;
  const { folder, start } = project(t, { "main.lua": source });
  const child = start(["--no-record", "--diagnostic-port", "port,listen,nosuspend", "main.lua"]);
  child.stdin.write("first line\n");
  await once(child.stdout, "data");
  assert.ok((await recordUntil(toolAt(join(folder, "port")), "io.read")).functions.has("io.read"));
  child.stdin.end();
  await once(child, "exit");
});

test("the socket is named for the process, and is its owner's alone", patiently, async (t) => {
  const umask = process.umask(0);
  t.after(() => process.umask(umask));
  const { place, program, path, tool } = await runAttachable(t, "main.lua", SPINNING_LUA);

  assert.match(basename(path), new RegExp(`^dotnet-diagnostic-${program.pid}-\\d+-socket$`));
  assert.equal(statSync(path).mode & 0o777, 0o600);
  assert.deepEqual(readdirSync(place.folder).sort(), [basename(path), "main.lua", "main.nettrace"]);

  const info = answerIn(await tool.ask(PROCESS_INFO));
  assert.equal(String(info.readBigUInt64LE()), program.pid);
  assert.ok(info.includes("lua main.lua", 0, "utf16le"));
});

test("nothing listens unless asked", patiently, async (t) => {
  const place = workshop(t, { "main.lua": SPINNING_LUA });
  await place.samplepoint("run", "main.lua").says(/begun/);
  assert.deepEqual(socketsIn(place.folder), []);
});

for (const [ending, exitCode] of [
  ["return", 0],
  ["os.exit(7)", 7],
  ["error('boom')", 1],
]) {
  test(`after ${ending} the tool's trace is whole and the socket gone`, patiently, async (t) => {
    const source = `${DEFINE_BUSY}print(io.read("a")); busy(); ${ending}`;
    const { folder, start, profile } = project(t, { "main.lua": source });
    const child = start(["--diagnostic-port", "port,listen,nosuspend", "main.lua"]);
    const path = await eventually(() => socketsIn(folder)[0]);
    const session = await toolAt(path).attach();

    // The session has made the memory grow, under a read that was waiting.
    await session.shows("io.read");
    child.stdin.end("typed");
    assert.equal(String((await once(child.stdout, "data"))[0]), "typed\n");
    assert.deepEqual(await once(child, "exit"), [exitCode, null]);

    assert.deepEqual(socketsIn(folder), []);
    for (const { truncated, functions } of [await session.ended(), profile()]) {
      assert.equal(truncated, false);
      assert.ok(functions.has("busy (main.lua:1)"));
    }
  });
}

for (const [script, source] of [
  ["main.lua", SPINNING_LUA],
  ["main.js", SPINNING_JAVASCRIPT],
]) {
  test(`Ctrl-C ends the tool's trace of ${script} and removes the socket`, patiently, async (t) => {
    const { place, program, tool } = await runAttachable(t, script, source, "--no-record");
    const session = await tool.attach();
    await session.shows("spin");

    assert.equal((await program.kill("SIGINT")).status, 130);
    assert.deepEqual(socketsIn(place.folder), []);
    assert.equal((await session.ended()).truncated, false);
  });
}

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`${signal} still ends a busy script, and the socket goes`, patiently, async (t) => {
    const { place, program } = await runAttachable(t, "main.lua", SPINNING_LUA, "--no-record");
    assert.equal((await program.kill(signal)).signal, signal);
    await eventually(() => socketsIn(place.folder).length === 0);
  });
}

const SHORT_SCRIPT = { "main.lua": `${DEFINE_BUSY}io.open("ran", "w"):close(); busy()` };

async function assertTracesFromStart(place, program, tool) {
  answerIn(await tool.ask(PROCESS_INFO));
  const session = await tool.attach();
  await session.shows("[idle]");
  assert.ok(!readdirSync(place.folder).includes("ran"));

  answerIn(await tool.ask(RESUME));
  assert.ok((await session.ended()).functions.has("busy (main.lua:1)"));
  assert.equal((await program.ended).status, 0);
}

test("in listen mode the script waits until it is resumed", patiently, async (t) => {
  const place = workshop(t, SHORT_SCRIPT);
  const program = place.samplepoint("run", "--diagnostic-port", "port,listen", "main.lua");
  await program.says(/waiting for: dotnet-trace collect --diagnostic-port port,connect\n/);
  await assertTracesFromStart(place, program, toolAt(join(place.folder, "port")));
});

test("in connect mode it dials until a tool listens, and greets it", patiently, async (t) => {
  const place = workshop(t, SHORT_SCRIPT);
  const program = place.samplepoint("run", "--diagnostic-port", "port", "main.lua");
  await program.says(/waiting for: dotnet-trace collect --diagnostic-port port\n/);
  const tool = await listeningTool(t, join(place.folder, "port"));
  await assertTracesFromStart(place, program, tool);

  const [first, ...later] = tool.greetings;
  assert.equal(first.toString("latin1", 0, 8), "ADVR_V1\0");
  assert.equal(String(first.readBigUInt64LE(24)), program.pid);
  assert.deepEqual(later, [first, first]);
});

test("a busy script dials again when one tool has gone and another comes", patiently, async (t) => {
  const port = ["--diagnostic-port", "port,nosuspend"];
  const { place } = await runAttachable(t, "main.lua", SPINNING_LUA, "--no-record", ...port);
  for (let round = 0; round < 2; round++) {
    const tool = await listeningTool(t, join(place.folder, "port"));
    await recordUntil(tool, "spin");
    tool.close();
  }
});

test("with nosuspend and no tool, the script just runs", (t) => {
  const { run } = project(t, { "main.lua": "print(1)" });
  const { status, stdout } = run(["--diagnostic-port", "port,nosuspend", "main.lua"]);
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "1\n" });
});

test("bad ports and flags get a one-line error, and no file is harmed", (t) => {
  const { folder, run, read } = project(t, { "main.lua": "", "main.js": "", "main.wasm": "" });
  writeFileSync(join(folder, "notes"), "mine");
  for (const [args, cause] of [
    ["--diagnostic-port port,loud main.lua", /must be PATH\[,connect\|listen\]/],
    ["--diagnostic-port port,listen,connect main.lua", /contradict/],
    ["--diagnostic-port ws://127.0.0.1:0 main.lua", /only pages dial a URL/],
    ["--diagnostic-port a --diagnostic-port b main.lua", /Only one port/],
    ["--diagnostic-port notes,listen main.lua", /cannot listen on notes: file already exists/],
    ["--diagnostic-port absent/port,listen main.js", /absent\/port: no such file or directory/],
    [`--diagnostic-port ${"p".repeat(120)} main.lua`, /path is too long/],
    ["--diagnostics --no-perf main.lua", /--diagnostics needs the perf build/],
    ["--diagnostics main.wasm", /cannot attach to WASI modules/],
  ]) {
    assertOneLineError(run(args.split(" ")), cause);
  }
  assert.equal(String(read("notes")), "mine");
  assert.deepEqual(readdirSync(folder).sort(), ["main.js", "main.lua", "main.wasm", "notes"]);
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { project } from "../../support/cli.js";

const DUMP = ["--jit-threshold", "0", "--dump-precise-debug-info", "info.json"];
const WORK = "local function work() return 1 end; work(); print('ready'); io.flush();";

function assertDumpIsWhole(read) {
  const { functions, flowGraphs, ...header } = JSON.parse(read("info.json"));
  assert.deepEqual(header, {
    format: "samplepoint-debug-info",
    version: 1,
    lostEvents: 0,
    watchedFunctions: [],
  });
  assert.deepEqual(
    functions.map(({ inlineTree }) => inlineTree[0].name),
    ["<main>", "work"],
  );
  assert.ok(functions.every(({ sites }) => sites.length > 0));
  assert.equal(flowGraphs.length, functions.length);
}

for (const options of [[], ["--no-record"]]) {
  const args = [...options, ...DUMP, "main.lua"];
  const mode = options.length === 0 ? "beside a trace" : "without a trace";

  for (const [ending, exitCode] of [
    ["", 0],
    ["error('boom')", 1],
    ["os.exit(7)", 7],
  ]) {
    test(`the dump is whole after ${ending || "a return"}, ${mode}`, (t) => {
      const { run, read, profile } = project(t, { "main.lua": WORK + ending });
      assert.equal(run(args).status, exitCode);
      assertDumpIsWhole(read);
      if (options.length === 0) {
        assert.equal(profile().truncated, false);
      } else {
        assert.throws(profile, { code: "ENOENT" });
      }
    });
  }

  test(`the dump is whole after Ctrl-C, ${mode}`, async (t) => {
    const { start, read } = project(t, { "main.lua": `${WORK} while true do work() end` });
    const child = start(args);
    await once(child.stdout, "data");
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "close"), [130, null]);
    assertDumpIsWhole(read);
  });
}

test("with --no-jit the dump has no functions", (t) => {
  const { run, read } = project(t, { "main.lua": WORK });
  run(["--no-jit", ...DUMP, "main.lua"]);
  assert.deepEqual(JSON.parse(read("info.json")).functions, []);
});

test("a trace that cannot be started leaves the older dump", (t) => {
  const { run, read } = project(t, { "main.lua": WORK, "info.json": "{}" });
  assert.equal(run(["--callspec", "bad", ...DUMP, "main.lua"]).status, 2);
  assert.equal(String(read("info.json")), "{}");
});

test("functions that were collected stay in the dump, and their names stay text", (t) => {
  const source = String.raw`
    for i = 1, 1500 do load("return " .. i, '="\n\u{9b}' .. i)(); collectgarbage("step") end`;
  const { run, read } = project(t, { "main.lua": source });
  run([...DUMP, "main.lua"]);

  const { functions } = JSON.parse(read("info.json"));
  assert.equal(functions.length, 1501);
  assert.equal(functions.at(-1).inlineTree[0].chunk, '"\n\u009b1500');
  assert.ok(!read("info.json").includes("\u009b"));
});

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { nodesOf, pathTo } from "../../record/heap/support/snapshot.js";
import { project } from "../../support/cli.js";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";

const LUA = `local history = {}
local function remember(i) history[#history + 1] = setmetatable({ i }, history.class) end
history.class = { __name = "Entry" }
for i = 1, 3e5 do local garbage = { i, i, i, i, i, i }; if i % 100 == 0 then remember(i) end end
`;
const MODULE = `const history = [];
function remember(i) { history.push(new Entry()); }
class Entry {}
for (let i = 0; i < 1e5; i++) { const garbage = [i, i]; garbage.push(garbage); if (i % 30 === 0) remember(i); }
`;
const SHORT_RUNS = {
  "main.lua": `local function leak() kept = { kept } end
    for i = 1, 3e4 do local garbage = { i, i, i, i }; if i % 250 == 0 then leak() end end`,
  "main.js": `var kept; function leak() { kept = { kept }; }
    for (let i = 1; i <= 4e4; i++) { const garbage = [i, i, i, i]; if (i % 300 === 0) leak(); }`,
};
const FLAGS = ["--allocations", "--heap-snapshot", "heap.heapsnapshot"];

const liveBytesOf = ({ live }, name) =>
  live.stacks
    .filter(({ locations }) => locations.some(({ frame }) => frame.functionName === name))
    .reduce((sum, { bytes }) => sum + bytes, 0);

for (const [ending, file, source, status] of [
  ["returns", "main.lua", LUA, 0],
  ["exits", "main.lua", `${LUA} os.exit(3, true)`, 3],
  ["fails", "main.lua", `load(error)\n${LUA} error("the end")`, 1],
  ["is a module", "main.mjs", MODULE, 0],
]) {
  test(`top-level variables still hold their objects when a script ${ending}`, (t) => {
    const { run, read, profile } = project(t, { [file]: source });
    const result = run([...FLAGS, file]);
    assert.equal(result.status, status, result.stderr);
    assert.match(pathTo(nodesOf(read("heap.heapsnapshot")), "Entry"), /> history > \d+$/);
    assert.ok(profile().live.isExact);
    assert.ok(liveBytesOf(profile(), "remember") > 1e5);
  });
}

for (const [file, source] of Object.entries(SHORT_RUNS)) {
  test(`in ${file}, a leak of a few kilobytes comes before the engine's own set-up`, (t) => {
    const { run, profile } = project(t, { [file]: source });
    run(["--allocations", file]);
    const { live, allocations } = profile();
    assert.ok(live.bytes < allocations.bytes * 0.005 && live.bytes < 2e4, `${live.bytes}`);
    assert.ok(liveBytesOf(profile(), "leak") > live.bytes / 2);
  });
}

test("report shows the leak, and check limits it", (t) => {
  const { run, read } = project(t, { "main.lua": LUA });
  run(["--allocations", "main.lua"]);
  const { samplepoint } = folderWithTrace(t, read("main.nettrace"));

  const { stdout } = samplepoint("report", TRACE, "--live");
  assert.match(stdout, /Live at the end: about \d.*\n\n.*\n.* remember \(main.lua:2\)\n/);
  assert.match(stdout, /main.lua:2 +remember/);
  assert.match(stdout, /Still live\n[^]*kB +#{30}\n/);

  const flags = ["--live", "--allocations", "--lines", "--json"];
  const { live, allocations } = JSON.parse(samplepoint("report", TRACE, ...flags).stdout);
  const inBoth = Object.keys(allocations).filter((key) => key !== "mostUnsureBytes");
  assert.deepEqual(Object.keys(live), [...inBoth, "isExact", "overTime"]);
  assert.equal(live.types[0].type, "table");
  assert.equal(
    live.overTime.reduce((sum, { bytes }) => sum + bytes, 0),
    live.bytes,
  );

  const budgets = ["1MB", "50kB", "remember=1MB", "remember=50kB"];
  const checked = samplepoint(
    "check",
    TRACE,
    "--json",
    ...budgets.map((text) => `--max-live=${text}`),
  );
  const verdicts = JSON.parse(checked.stdout).budgets.map(({ verdict }) => verdict);
  assert.deepEqual([checked.status, verdicts], [1, ["kept", "broken", "kept", "broken"]]);
  assertOneLineError(samplepoint("check", TRACE, "--max-live", "5ms"), /B, kB, MB or GB/);
});

test("after Ctrl-C, what has outlived a collection is live, and there is no snapshot", async (t) => {
  const forEver = "collectgarbage(); print('ready'); io.flush(); while true do end";
  const { start, read, profile, folder } = project(t, { "main.lua": LUA + forEver });
  const child = start([...FLAGS, "main.lua"]);
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  child.stdout.once("data", () => child.kill("SIGINT"));
  await new Promise((resolve) => child.on("close", resolve));

  assert.match(stderr, /cannot take a heap snapshot/);
  assert.ok(!existsSync(join(folder, "heap.heapsnapshot")));
  assert.equal(profile().live.isExact, false);
  assert.ok(liveBytesOf(profile(), "remember") > profile().live.bytes * 0.9);
  const { samplepoint } = folderWithTrace(t, read("main.nettrace"));
  const checked = samplepoint("check", TRACE, "--max-live", "1MB");
  assert.match(checked.stderr, /stopped in mid-step/);
  assert.equal(checked.status, 2);
});

test("a snapshot replaces no input, and needs a runtime that has one", (t) => {
  const { run } = project(t, { "main.lua": "print(1)", "main.wasm": "\0asm" });
  assertOneLineError(run(["--heap-snapshot", "main.lua", "main.lua"]), /the script itself/);
  assertOneLineError(run(["--heap-snapshot", "main.nettrace", "main.lua"]), /also the trace/);
  assertOneLineError(run(["--heap-snapshot", "h", "--no-perf", "main.lua"]), /perf build/);
  assertOneLineError(run(["--heap-snapshot", "h", "main.wasm"]), /only for Lua and JavaScript/);
});

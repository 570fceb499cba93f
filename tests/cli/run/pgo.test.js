import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { luaWorkloads } from "../../../bench/cost/programs.js";
import { parsePgoProfile, serializePgoProfile } from "../../../dist/runtimes/lua/pgo/format.js";
import { project } from "../../support/cli.js";
import { findLuaLibraries, skipUnless } from "../../support/requirements.js";
import { assertOneLineError } from "../../trace/support/command.js";
import { comparable, functionNamed } from "../../runtimes/lua/pgo/support/counted-lua.js";

const MAIN = `
local function double(n) return n * 2 end
local function square(n) return n * n end
local sum = 0
for n = 1, 1000 do sum = sum + double(n) + square(n) end
print(sum)
`;
const INSTRUMENT = ["--no-record", "--instrument", "p.json"];

function profileIn({ read }, path = "p.json") {
  return parsePgoProfile(String(read(path)));
}

test("a second instrumented run adds its counts, and replaces those of an edited function", (t) => {
  const folder = project(t, { "main.lua": MAIN });
  assert.match(folder.run([...INSTRUMENT, "main.lua"]).stderr, /wrote the counts of 3 functions/);

  writeFileSync(join(folder.folder, "main.lua"), `\n\n${MAIN.replace("n * 2", "n + n")}`);
  const { stderr } = folder.run([...INSTRUMENT, "main.lua"]);
  assert.match(stderr, /stale schema.* for double \(main.lua:2\)\n/);
  assert.equal(functionNamed(profileIn(folder), "double").entries, 1000);
  assert.equal(functionNamed(profileIn(folder), "square").entries, 2000);
  assert.equal(functionNamed(profileIn(folder), "square").runs, 2);
});

test("--pgo names the stale functions, and says when it knows none", (t) => {
  const folder = project(t, { "main.lua": MAIN, "other.lua": "print(1)" });
  const { stdout } = folder.run([...INSTRUMENT, "main.lua"]);
  const guided = (script) => folder.run(["--no-perf", "--pgo", "p.json", script]);
  assert.deepEqual([guided("main.lua").stdout, guided("main.lua").stderr], [stdout, ""]);
  assert.match(guided("other.lua").stderr, /knows none of the functions that ran/);

  writeFileSync(join(folder.folder, "main.lua"), MAIN.replace("n * 2", "n + n"));
  assert.match(guided("main.lua").stderr, /stale schema.* for double \(main.lua:2\)\n$/);
  assert.equal(guided("main.lua").stdout, stdout);
});

test("other input that calls other anonymous functions makes nothing stale", (t) => {
  const source = `local handlers = {
    function(n) return n + 1 end,
    function(n) return n * 2 end,
  }
  handlers[tonumber((...))](7)`;
  const folder = project(t, { "main.lua": source });
  folder.run([...INSTRUMENT, "main.lua", "1"]);
  const { stderr } = folder.run([...INSTRUMENT, "--pgo", "p.json", "main.lua", "2"]);
  assert.equal(stderr, "samplepoint: added the counts of 2 functions to p.json\n");
  const lines = profileIn(folder).functions.map(({ definedLine }) => definedLine);
  assert.deepEqual(lines.sort(), [0, 2, 3]);
});

for (const [ending, status] of [
  ["os.exit(3)", 3],
  ["error('late')", 1],
]) {
  test(`the counts are written after ${ending}`, (t) => {
    const folder = project(t, { "main.lua": MAIN + ending });
    assert.equal(folder.run(["--instrument", "p.json", "main.lua"]).status, status);
    assert.equal(functionNamed(profileIn(folder), "square").entries, 1000);
  });
}

test("bad options and files are refused before the script runs, and no file is lost", (t) => {
  const sampled = serializePgoProfile({ source: "samples", functions: [] });
  const files = { "main.lua": MAIN, "app.js": "", "notes.txt": "mine", "sampled.json": sampled };
  const folder = project(t, files);
  const refuse = (args, cause) => assertOneLineError(folder.run([...args, "main.lua"]), cause);

  refuse(["--pgo", "missing.json"], /missing.json/);
  refuse(["--pgo", "notes.txt"], /notes.txt/);
  refuse(["--instrument", "notes.txt"], /notes.txt/);
  refuse(["--instrument", "main.lua"], /main.lua/);
  refuse(["--instrument", "sampled.json"], /it was made from samples/);
  refuse(["--instrument", "-"], /cannot go to standard output/);
  refuse(["--instrument", "nowhere/p.json"], /cannot write nowhere\/p.json/);
  refuse(["--pgo", "sampled.json", "-o", "sampled.json"], /it is also the profile/);
  refuse(["--instrument", "p.json", "--no-perf"], /needs the perf build/);
  refuse(["--branch-records", "--no-record"], /needs a trace/);
  assertOneLineError(folder.run(["--pgo", "sampled.json", "app.js"]), /only for Lua/);
  for (const [path, content] of Object.entries(files)) {
    assert.equal(String(folder.read(path)), content);
  }
});

function assertSameCountsInBothTiers(folder, args, env) {
  const [compiled, interpreted] = ["--jit-threshold=200", "--no-jit"].map((tier, index) => {
    const options = ["--no-record", "--instrument", `${index}.json`, tier];
    const { status, stderr } = folder.run([...options, ...args], { env });
    assert.equal(status, 0, stderr);
    return comparable(profileIn(folder, `${index}.json`));
  });
  assert.equal(compiled.length, interpreted.length);
  compiled.forEach((each, index) => assert.deepEqual(each, interpreted[index]));
}

test("hashes, random numbers and pivots are the same in every instrumented run", (t) => {
  const source = `
    local keys, list, rises, previous = {}, {}, 0, 0
    for n = 1, 3000 do keys["k" .. n], list[n] = math.random(1000), n % 1500 end
    for _, value in pairs(keys) do
      if value > previous then rises = rises + 1 end
      previous = value
    end
    table.sort(list, function(a, b) return a < b end)`;
  assertSameCountsInBothTiers(project(t, { "main.lua": source }), ["main.lua"]);
});

const skip = skipUnless(findLuaLibraries(), "Debian's Lua libraries");

test("real libraries have the same counts in both tiers", { skip }, (t) => {
  const names = ["dkjson", "heap_coro", "markdown", "penlight"];
  for (const { path } of luaWorkloads().filter(({ name }) => names.includes(name))) {
    const env = { SCALE: "0.05", LUA_PATH: join(path, "..", "?.lua") };
    assertSameCountsInBothTiers(project(t, {}), [path], env);
  }
});

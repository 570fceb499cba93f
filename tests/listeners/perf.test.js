// Against the real perf.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/cli.js";
import { CLI } from "../trace/support/command.js";
import { dumpIn, functionsIn } from "./support/jitdump.js";
import { perfIn, shareOf } from "./support/perf.js";
import { HOT, HOT_OUTPUT } from "./support/programs.js";
import { run, skipWithoutPerf } from "./support/tools.js";

const skip = skipWithoutPerf();

const HOT_NAME = "hot (main.lua:1)";
const ROUNDS = "8000";
const RETURN_ADDRESS_IS_SAVED = Buffer.from([0x0c, 7, 8, 0x90, 1]);
const RETURN_ADDRESS_IS_UNDEFINED = Buffer.from([0x0c, 7, 8, 0x07, 16]);

const reachesMain = (stack) => stack.some((name) => name === "main" || name.includes("start_main"));

function linuxPerf(folder, ...args) {
  return run(process.execPath, [CLI, "linux-perf", ...args], { cwd: folder });
}

function recordRun(perf, perfOptions, listener) {
  const command = [process.execPath, CLI, "run", "--no-record", "--listeners", listener];
  perf("record", "-e", "cpu-clock", "-F", "499", ...perfOptions, ...command, "main.lua", ROUNDS);
}

test("perf names the hot function, a line in it and its callers", { skip }, (t) => {
  const { folder } = project(t, { "main.lua": HOT });
  // By default `middle` would stay interpreted, and so have no frame of its own.
  const options = ["--jit-threshold", "200", "-o", "out.data"];
  const { status, stdout, stderr } = linuxPerf(folder, ...options, "main.lua", ROUNDS, "7");
  assert.deepEqual([status, stdout], [7, HOT_OUTPUT], stderr);
  assert.match(stderr, /see it with: perf report -i out\.data$/m);

  const perf = perfIn(folder);
  assert.equal(perf.rows("out.data", "--sort", "sym")[0], HOT_NAME);
  const [recording] = readdirSync(join(folder, "out.data.jit"));
  const files = readdirSync(join(folder, "out.data.jit", recording));
  assert.match(perf.hottestLine("out.data", files), /^main\.lua:[34]$/);

  const stacks = perf.generatedStacks("out.data").filter(([leaf]) => leaf === HOT_NAME);
  assert.ok(shareOf(stacks, (stack) => stack.includes("middle (main.lua:8)")) > 0.9);
  assert.ok(shareOf(stacks, (stack) => stack.includes("lua_pcallk")) > 0.9);
});

test("with --call-graph dwarf, samples in generated code unwind to main", { skip }, (t) => {
  const { folder } = project(t, { "main.lua": HOT });
  assert.equal(linuxPerf(folder, "--call-graph", "dwarf", "main.lua", ROUNDS).status, 0);

  const stacks = perfIn(folder).generatedStacks("perf.data");
  assert.ok(shareOf(stacks, reachesMain) >= 0.95);
  assert.ok(shareOf(stacks, ([leaf]) => leaf === HOT_NAME) > 0.5);
});

test("perf reads our unwinding tables: spoiling them ends the stacks at once", { skip }, (t) => {
  const { folder } = project(t, { "main.lua": HOT });
  recordRun(perfIn(folder), ["-k", "mono", "--call-graph", "dwarf,32768"], "jitdump");
  const hotStacksAs = (name) => {
    const perf = perfIn(folder, `${name}-ids`);
    perf("inject", "--jit", "-i", "perf.data", "-o", name);
    return perf.generatedStacks(name).filter(([leaf]) => leaf === HOT_NAME);
  };
  assert.ok(shareOf(hotStacksAs("intact"), reachesMain) >= 0.95);

  const dump = readFileSync(dumpIn(folder));
  for (const { tables } of functionsIn(dump).filter(({ name }) => name === HOT_NAME)) {
    RETURN_ADDRESS_IS_UNDEFINED.copy(tables, tables.indexOf(RETURN_ADDRESS_IS_SAVED));
  }
  writeFileSync(dumpIn(folder), dump);
  const spoiled = hotStacksAs("spoiled");
  assert.equal(
    shareOf(spoiled, (stack) => stack.length === 1),
    1,
  );
});

test("a perf map names the hot function with no injecting", { skip }, (t) => {
  const { folder } = project(t, { "main.lua": HOT });
  const perf = perfIn(folder);
  recordRun(perf, [], "perf-map");
  const [pid] = /\d+/.exec(perf("script", "-F", "pid"));
  t.after(() => rmSync(`/tmp/perf-${pid}.map`));

  assert.equal(perf.rows("perf.data", "--sort", "sym")[0], HOT_NAME);
});

test("a recording takes the place of earlier ones, killed too, with no litter", { skip }, (t) => {
  const { folder } = project(t, {
    "main.lua": HOT,
    "bad.lua": "error('on purpose')",
    "killed.lua": "os.execute('kill -KILL $PPID')",
  });
  const recordings = () => readdirSync(join(folder, "perf.data.jit"));
  linuxPerf(folder, "main.lua", "1");
  assert.equal(linuxPerf(folder, "killed.lua").signal, "SIGKILL");
  const earlier = recordings();
  assert.equal(earlier.length, 2);

  assert.equal(linuxPerf(folder, "bad.lua").status, 1);
  const [kept, ...others] = recordings();
  assert.deepEqual([earlier.includes(kept), others], [false, []]);
  const files = readdirSync(join(folder, "perf.data.jit", kept));
  assert.deepEqual(
    files.filter((name) => !/^jitted-.*\.so$/.test(name)),
    [],
  );
  assert.deepEqual(readdirSync(folder).sort(), [
    "bad.lua",
    "killed.lua",
    "main.lua",
    "perf.data",
    "perf.data.jit",
  ]);
});

test("when perf runs out of room, the script still ends and the old file stays", { skip }, (t) => {
  const { folder, read } = project(t, { "main.lua": HOT });
  linuxPerf(folder, "main.lua", "1");
  const contents = () => [read("perf.data"), readdirSync(folder, { recursive: true }).sort()];
  const earlier = contents();
  const command = [
    process.execPath,
    CLI,
    "linux-perf",
    "--call-graph",
    "dwarf",
    "main.lua",
    ROUNDS,
  ];
  const limited = ["-c", 'ulimit -c 0; ulimit -f 4000; exec "$@"', "sh", ...command];
  const { status, stdout, stderr } = run("sh", limited, { cwd: folder });

  assert.match(stderr, /perf cannot record: there is no room .* Free some space/);
  assert.deepEqual([status, stdout], [2, HOT_OUTPUT]);
  assert.deepEqual(contents(), earlier);
});

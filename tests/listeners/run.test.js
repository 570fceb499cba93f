import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../support/cli.js";
import { assertOneLineError, CLI } from "../trace/support/command.js";
import { dumpIn, functionsIn } from "./support/jitdump.js";
import { HOT, HOT_OUTPUT } from "./support/programs.js";
import { messagesIn, run as runProgram, skipWithoutAddon } from "./support/tools.js";

const skip = skipWithoutAddon();

const HOT_NAME = "hot (main.lua:1)";
const DEBUG_INFO = 2;
const UNWINDING_INFO = 4;

const functionsDumpedIn = (folder) => functionsIn(readFileSync(dumpIn(folder)));

function takeMap({ pid }) {
  const path = `/tmp/perf-${pid}.map`;
  const text = readFileSync(path, "utf8");
  rmSync(path);
  return text;
}

function assertRanWithWarning({ status, stdout, stderr }, warning) {
  assert.match(messagesIn(stderr), /^samplepoint: warning: [^\n]*\n$/);
  assert.match(stderr, warning);
  assert.deepEqual([status, stdout], [0, HOT_OUTPUT]);
}

test("unless they are asked for, no listener writes and nothing is built", (t) => {
  const { folder, run } = project(t, { "main.lua": HOT });
  const { pid } = run(["main.lua"], { env: { SAMPLEPOINT_CACHE: join(folder, "cache") } });
  assert.deepEqual(readdirSync(folder).sort(), ["main.lua", "main.nettrace"]);
  assert.ok(!existsSync(`/tmp/perf-${pid}.map`));
});

test("an unknown listener, or a language with no generated code, is refused", (t) => {
  const { run } = project(t, { "main.lua": HOT, "app.js": "" });
  assertOneLineError(run(["--listeners", "gdb,lldb", "main.lua"]), /perf-map,jitdump,gdb,vtune/);
  assertOneLineError(run(["--listeners", "", "main.lua"]), /Choose from/);
  assertOneLineError(run(["--listeners", "gdb", "app.js"]), /--listeners is only for Lua/);
});

test("several listeners work at once, beside a trace and a dump", { skip }, (t) => {
  const { folder, run, read, profile } = project(t, { "main.lua": HOT });
  const options = ["--listeners", "perf-map,jitdump", "--listeners", "gdb,jitdump"];
  const result = run([...options, "--dump-precise-debug-info", "info.json", "main.lua", "2000"]);

  assert.equal(result.stdout, HOT_OUTPUT);
  assert.match(takeMap(result), /^[0-9a-f]+ [0-9a-f]+ hot \(main\.lua:1\)$/m);
  const { kinds } = functionsDumpedIn(folder).find(({ name }) => name === HOT_NAME);
  assert.deepEqual(kinds, [DEBUG_INFO, UNWINDING_INFO]);
  assert.ok(profile().functions.has(HOT_NAME));
  assert.equal(JSON.parse(read("info.json")).lostEvents, 0);
});

test("the plain build gives names with no lines, in JITDUMPDIR", { skip }, (t) => {
  const { folder, run } = project(t, { "main.lua": HOT });
  mkdirSync(join(folder, "dumps"));
  run(["--no-perf", "--listeners", "jitdump", "main.lua"], { env: { JITDUMPDIR: "dumps" } });

  const { kinds } = functionsDumpedIn(join(folder, "dumps")).find(({ name }) => name === HOT_NAME);
  assert.deepEqual(kinds, [UNWINDING_INFO]);
});

test("a chunk's name cannot add a line to the map", { skip }, (t) => {
  const source = String.raw`load("function f() end f()", "=é-1-x\n1 1 forged")()`;
  const { run } = project(t, { "main.lua": source });
  for (const build of ["--no-record", "--no-perf"]) {
    const map = takeMap(run([build, "--jit-threshold=0", "--listeners=perf-map", "main.lua"]));
    assert.match(map, / f \(é-1-x\S+1 1 forged:1\)$/m);
    assert.doesNotMatch(map, /^1 1 forged/m);
  }
});

test("Ctrl-C leaves a whole jitdump", { skip }, async (t) => {
  const source = "local function spin() while true do end end print() io.flush() spin()";
  const { folder, start } = project(t, { "main.lua": source });
  const child = start(["--jit-threshold", "0", "--listeners", "jitdump", "main.lua"]);
  await once(child.stdout, "data");
  child.kill("SIGINT");

  assert.deepEqual(await once(child, "close"), [130, null]);
  assert.ok(functionsDumpedIn(folder).some(({ name }) => name === "<main> (main.lua:0)"));
});

test("a full disk stops the listener and not the script", { skip }, (t) => {
  const { folder, run } = project(t, { "main.lua": HOT });
  run(["--no-record", "--listeners", "gdb", "main.lua"]); // builds the addon
  const command = [process.execPath, CLI, "run", "--no-record", "--listeners=jitdump", "main.lua"];
  const limited = ["-c", 'ulimit -f 200; exec "$@"', "sh", ...command];

  assertRanWithWarning(
    runProgram("sh", limited, { cwd: folder }),
    /jitdump listener is off.*ulimit/,
  );
  assert.notEqual(functionsDumpedIn(folder).length, 0);
});

test("a folder that cannot be written stops one listener and not the others", { skip }, (t) => {
  const { run } = project(t, { "main.lua": HOT });
  const result = run(["--no-record", "--listeners", "jitdump,perf-map", "main.lua"], {
    env: { JITDUMPDIR: "absent" },
  });
  assertRanWithWarning(result, /jitdump listener is off: cannot write .*absent.* Make sure/);
  assert.ok(takeMap(result).includes(HOT_NAME));
});

test("a vendor's missing library gets advice, and the script runs", { skip }, (t) => {
  const { run } = project(t, { "main.lua": HOT });
  const env = { CONDA_PREFIX: "", VTUNE_PROFILER_DIR: "", INTEL_JIT_PROFILER64: "" };
  const result = run(["--no-record", "--listeners", "vtune", "main.lua"], { env });
  // The second, if this machine has the library in /usr.
  assertRanWithWarning(result, /Set VTUNE_PROFILER_DIR|VTune is not collecting/);
});

test("if the addon cannot be built, a warning says what to do", { skip }, (t) => {
  const { folder, run } = project(t, { "main.lua": HOT });
  const runWith = (env) =>
    run(["--no-record", "--listeners", "gdb", "main.lua"], {
      env: { SAMPLEPOINT_CACHE: join(folder, "cache"), ...env },
    });

  assertRanWithWarning(runWith({ CC: "absent-cc" }), /cannot run absent-cc.*build-essential/);
  assertRanWithWarning(runWith({ CC: "cc --no-such-flag" }), /no-such-flag.*compiler in CC/);
  assertRanWithWarning(runWith({ SAMPLEPOINT_CACHE: "main.lua" }), /Set SAMPLEPOINT_CACHE/);
  assert.deepEqual(readdirSync(join(folder, "cache", "listeners")), []);
});

test("on another platform, a warning says what is supported", (t) => {
  const { run } = project(t, {
    "main.lua": HOT,
    "pretend.cjs": 'Object.defineProperty(process, "arch", { value: "riscv64" });',
  });
  const result = run(["--no-record", "--listeners", "gdb", "main.lua"], {
    nodeOptions: ["--require", "./pretend.cjs"],
  });
  assertRanWithWarning(result, /need Linux on x64, and this is \w+ on riscv64.*--cpu-prof/);
});

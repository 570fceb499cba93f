import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../support/cli.js";
import { assertOneLineError, folderWithTrace, TRACE } from "../../trace/support/command.js";
import { join, u32, wstr } from "../../trace/support/encoding.js";
import { gameTrace, TraceBuilder } from "../../trace/support/trace-builder.js";

const COMPILED = { provider: "Samplepoint-Jiterpreter", id: 1 };
const GIVEN_UP = { provider: "Samplepoint-Jiterpreter", id: 2 };

function identity(codeId, name, definedLine, instructions) {
  return [u32(codeId), wstr(name), wstr("game.lua"), u32(definedLine), u32(instructions)];
}

function compiled(who, trigger, bodySize) {
  return join(who, wstr(trigger), [1, 19, 200, bodySize].map(u32));
}

/** `update` waits for a module, and is then compiled with `idle`. `huge` never is. */
function tieredTrace() {
  const trace = new TraceBuilder().status();
  const interpretedUpdate = trace.script("update", "game.lua", 12, 0);
  const compiledUpdate = trace.script("update", "game.lua", 12, 1);
  const update = identity(1, "update", 12, 40);
  return trace
    .event(GIVEN_UP, join(update, wstr("too many modules")))
    .spend(10, [interpretedUpdate()])
    .spend(2, [interpretedUpdate(), trace.builtin("[compile]")])
    .event(COMPILED, compiled(identity(2, "id\u001ble", 3, 5), "batch", 300))
    .event(COMPILED, compiled(update, "loop", 2000))
    .event(GIVEN_UP, join(identity(3, "huge", 50, 9000), wstr("too large")))
    .spend(68, [compiledUpdate()])
    .spend(20, [trace.script("huge", "game.lua", 50)()])
    .stop();
}

function report(t, bytes, ...options) {
  return folderWithTrace(t, bytes).samplepoint("report", TRACE, ...options);
}

test("a function has one row, with its self time by tier", (t) => {
  assert.deepEqual(report(t, tieredTrace()).stdout.split("\n").slice(2), [
    "Self ms  Self %  Total ms  Total %  Interpreted ms  Compiled ms  Function",
    "   78.0   78.0%      80.0    80.0%            10.0         68.0  update (game.lua:12)",
    "   20.0   20.0%      20.0    20.0%            20.0            -  huge (game.lua:50)",
    "   ~2.0    2.0%      ~2.0     2.0%               -            -  [compile]",
    "~ too few samples: the sampling error is as large as the time",
    "",
  ]);
});

test("folded stacks do not tell tiers apart", (t) => {
  const { samplepoint } = folderWithTrace(t, tieredTrace());
  const { stdout } = samplepoint("convert", TRACE, "--format", "folded");
  assert.match(stdout, /^update \(game\.lua:12\) 78000$/m);
});

test("--jit lists each function's last outcome, hottest first", (t) => {
  assert.deepEqual(report(t, tieredTrace(), "--jit").stdout.split("\n").slice(8), [
    "Compiled 2 functions to 2300 bytes of wasm in 1 module:",
    "Interpreted ms  Compiled ms  Instructions  Wasm bytes  Trigger  Function",
    "          10.0         68.0            40        2000  loop     update (game.lua:12)",
    "             -            -             5         300  batch    id\\x1ble (game.lua:3)",
    "",
    "Gave up on 1 function:",
    "Interpreted ms  Compiled ms  Instructions  Reason     Function",
    "          20.0            -          9000  too large  huge (game.lua:50)",
    "",
    "Time in [compile], which includes parsing: 2.0 ms",
    "",
  ]);
});

test("--jit --json gives the same, and --json alone leaves it out", (t) => {
  const { jit } = JSON.parse(report(t, tieredTrace(), "--jit", "--json").stdout);

  assert.equal(jit.compileMs, 2);
  assert.deepEqual(jit.compiled[0], {
    name: "update (game.lua:12)",
    instructions: 40,
    interpretedMs: 10,
    compiledMs: 68,
    trigger: "loop",
    module: "lua-1",
    wasmBytes: 2000,
  });
  assert.deepEqual(jit.givenUp, [
    {
      name: "huge (game.lua:50)",
      instructions: 9000,
      interpretedMs: 20,
      compiledMs: 0,
      reason: "too large",
    },
  ]);
  assert.equal(JSON.parse(report(t, tieredTrace(), "--json").stdout).jit, undefined);
});

test("--jit says when nothing was compiled", (t) => {
  assert.match(
    report(t, gameTrace().stop(), "--jit").stdout,
    /^Nothing was compiled, or .* not recorded/m,
  );
});

test("the jiterpreter's events are read only for --jit", (t) => {
  const damaged = gameTrace().event(COMPILED, u32(1)).stop();
  assert.equal(report(t, damaged).status, 0);
  assertOneLineError(report(t, damaged, "--jit"), /damaged.*FunctionCompiled/);
});

test("a real run's compiled time is found under the function that was compiled", (t) => {
  const huge = `local function huge(x) ${"x = x + 1 ".repeat(20_000)} end`;
  const source = `${huge} huge(1)
    function spin() for _ = 1, 3e7 do end end; spin()`;
  const { run, read } = project(t, { "main.lua": source });
  run(["--jit-threshold", "0", "main.lua"]);
  const { jit } = JSON.parse(report(t, read("main.nettrace"), "--jit", "--json").stdout);

  assert.ok(jit.compiled.find(({ name }) => name === "spin (main.lua:2)").compiledMs > 0);
  assert.deepEqual(
    jit.givenUp.map(({ name, reason }) => [name, reason]),
    [["huge (main.lua:1)", "too large"]],
  );
});

// Against the real GDB.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/cli.js";
import { CLI } from "../trace/support/command.js";
import { EAGER_COLLECTOR, INLINING, twins } from "./support/programs.js";
import { run, skipWithoutGdb } from "./support/tools.js";

const skip = skipWithoutGdb();

function debug(folder, commands, { nodeOptions = [], runOptions = [] } = {}) {
  const script = ["set breakpoint pending on", "set filename-display basename", ...commands];
  const node = [process.execPath, ...nodeOptions, CLI, "run", "--no-record", ...runOptions];
  const args = ["-nx", "-batch", ...script.flatMap((command) => ["-ex", command]), "--args"];
  return run("gdb", [...args, ...node, "--listeners", "gdb", "main.lua"], { cwd: folder }).stdout;
}

/** As "name file:line", for those that are Lua's. */
function luaFramesIn(backtrace) {
  const frames = backtrace.matchAll(/^#\d+ +(?:0x\w+ in )?(\S+) \(\) at (\S+\.lua:\d+)$/gm);
  return [...frames].map(([, name, place]) => `${name} ${place}`);
}

test("GDB stops at a function by name, and shows the Lua frames, inlined too", { skip }, (t) => {
  const { folder } = project(t, INLINING);
  const onceOuterIsCompiled = ["tbreak -qualified outer", "run"];
  const output = debug(folder, [...onceOuterIsCompiled, "break leaf", "continue", "backtrace"]);

  assert.deepEqual(
    luaFramesIn(output),
    ["leaf main.lua:3", "relay library.lua:3", "outer main.lua:10"],
    output,
  );
  assert.match(output, /^#\d+ .* in lua_pcallk /m);
  assert.match(output, /^#\d+ .* in Builtins_JSEntry /m);
  assert.match(output, /^#\d+ .* in (node::Start|main)\b/m);
  assert.doesNotMatch(output, /^#\d+ .* in \?\? /m);
});

test("GDB stops at the first call of a method, and forgets freed code", { skip }, (t) => {
  const source = `Game = {}
function Game:over() end
${twins(60)}
assert(load("function twin() end", "=twin.lua"))()
twin()
Game:over()`;
  const { folder } = project(t, { "main.lua": source });
  const commands = ["break -qualified -function Game:over", "run", "backtrace", "info line twin"];
  const output = debug(folder, commands, {
    nodeOptions: EAGER_COLLECTOR,
    runOptions: ["--jit-threshold", "0"],
  });

  assert.deepEqual(luaFramesIn(output), ["Game:over main.lua:2", "<main> main.lua:13"], output);
  const knownTwins = output.match(/^Line 1 of "twin\.lua"/gm)?.length;
  assert.ok(knownTwins >= 1 && knownTwins < 60, output);
});

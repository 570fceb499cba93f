import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { createLua } from "../../../dist/lua/index.js";
import { project } from "../../support/cli.js";
import { TIERS } from "../../support/lua-tiers.js";
import { findNativeLua, skipUnless } from "../../support/requirements.js";
import { CLI } from "../../trace/support/command.js";

const SCRIPT = readFileSync(new URL("like-native.lua", import.meta.url));
const nativeLua = findNativeLua();
const OUR_LUA = `"${process.execPath}" "${CLI}" run --no-perf`;

/** Runs a shell command in which `lua` is `command`, in a new folder. */
function shell(t, command, line, { script = SCRIPT, zone = "UTC" } = {}) {
  const { folder } = project(t, { "main.lua": script, "input.txt": "one\ntwo\nthree\n" });
  const { status, stdout, stderr } = spawnSync(
    "sh",
    ["-c", `lua() { ${command} "$@"; }; ${line}`],
    {
      cwd: folder,
      encoding: "latin1",
      env: { ...process.env, TZ: zone },
    },
  );
  assert.equal(status, 0, stderr);
  return { lines: stdout.trimEnd().split("\n"), files: readdirSync(folder, "latin1").sort() };
}

describe("as in native Lua", { skip: skipUnless(nativeLua, "Lua 5.4") }, () => {
  for (const [flags, zone] of [
    ["--no-jit", "UTC"],
    ["--jit-threshold 0", "America/New_York"],
    ["--jit-threshold 4", "Asia/Kolkata"],
  ]) {
    test(`large integers, far years and odd file names, with run ${flags} in ${zone}`, (t) => {
      assert.deepEqual(
        shell(t, `${OUR_LUA} ${flags}`, "lua main.lua", { zone }),
        shell(t, nativeLua, "lua main.lua", { zone }),
      );
    });
  }

  for (const [tier, options] of Object.entries(TIERS)) {
    test(`the same with createLua, ${tier}`, async (t) => {
      process.env.TZ = "UTC";
      const lines = [];
      const lua = await createLua({ ...options, print: (line) => lines.push(...line.split("\n")) });
      lua.run(SCRIPT, { name: "main.lua" });
      assert.deepEqual(lines, shell(t, nativeLua, "lua main.lua").lines);
    });
  }

  const SEEKS = `
    local function seek(file, ...) local place, _, code = file:seek(...); return place, code end
    print(io.read(), seek(io.stdin))
    print(seek(io.stdin, "set"))
    print(io.read(), seek(io.stdin, "end", -3))
    print(io.read(), seek(io.stdout))`;
  const OVERWRITES = `io.write("abcdef"); io.stdout:seek("set", 2); io.write("X")`;
  const SHARES = `
    io.write("out\\n"); io.stdout:seek("cur"); io.stderr:write("err\\n"); io.write("out\\n")`;
  const BYTES = `print(arg[1], os.getenv("WORD")); io.open(arg[1], "w"):close()`;

  for (const [name, script, line] of [
    ["seeking in redirected input", SEEKS, "lua main.lua < input.txt | cat"],
    ["the same, partly read", SEEKS, "{ read skipped; lua main.lua; } < input.txt | cat"],
    ["seeking in a pipe", SEEKS, "cat input.txt | lua main.lua | cat"],
    ["seeking in redirected output", OVERWRITES, "lua main.lua > out; cat out"],
    ["output that shares a file", SHARES, "lua main.lua > out 2>&1; cat out"],
    ["appending to a pipe", `io.open("/dev/stdout", "a"):write("x"):close()`, "lua main.lua | cat"],
    [
      "arguments and variables that are not UTF-8",
      BYTES,
      `export WORD=$(printf 'caf\\351'); lua main.lua $WORD.txt`,
    ],
  ]) {
    test(name, (t) => {
      assert.deepEqual(shell(t, OUR_LUA, line, { script }), shell(t, nativeLua, line, { script }));
    });
  }
});

test("states that are made at one moment draw different numbers, unless they are seeded", async (t) => {
  t.mock.method(Date, "now", () => 0);
  const draws = [];
  for (let count = 0; count < 3; count++) {
    const lua = await createLua();
    draws.push(
      lua.run("return math.random(0)"),
      lua.run("math.randomseed(); return math.random(0)"),
    );
    assert.equal(lua.run("math.randomseed(42); return math.random(1000)"), 742);
  }
  assert.equal(new Set(draws).size, draws.length);
});

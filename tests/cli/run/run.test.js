import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { DEFINE_BUSY, project } from "../../support/cli.js";

test("output is the script's, and the summary and trace are ours", (t) => {
  const { run, profile } = project(t, { "src/game.lua": `${DEFINE_BUSY}busy(); io.write("done")` });
  const { status, stdout, stderr } = run(["src/game.lua"]);
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "done" });
  assert.match(stderr, /^samplepoint: wrote game\.nettrace[^\n]*\n$/);
  assert.ok(profile("game.nettrace").functions.has("busy (src/game.lua:1)"));
  assert.equal(profile("game.nettrace").interrupted, false);
});

test("the suggested command quotes a path that a shell would split", (t) => {
  const { run } = project(t, { "bob's game.lua": `${DEFINE_BUSY}busy()` });
  assert.match(run(["bob's game.lua"]).stderr, /report 'bob'\\''s game\.nettrace'\n$/);
});

test("the options reach the session", (t) => {
  const { run, profile } = project(t, { "main.lua": `${DEFINE_BUSY}busy()` });
  run(["-o", "out", "--interval", "0.25", "--callspec", "-F:busy", "--no-jit", "main.lua"]);
  const { intervalMs, callspec, functions } = profile("out");
  assert.deepEqual({ intervalMs, callspec }, { intervalMs: 0.25, callspec: "-F:busy" });
  assert.ok(functions.has("<main> (main.lua:0)"));
  assert.ok(!functions.has("busy (main.lua:1)"));
});

for (const option of ["--no-record", "--no-perf"]) {
  test(`${option} runs the script and writes nothing`, (t) => {
    const { run, folder } = project(t, { "main.lua": "print(_VERSION)" });
    const { stdout, stderr } = run([option, "main.lua"]);
    assert.deepEqual({ stdout, stderr }, { stdout: "Lua 5.4\n", stderr: "" });
    assert.deepEqual(readdirSync(folder), ["main.lua"]);
  });
}

test("all that follows the script is the script's", (t) => {
  const { run } = project(t, { "main.lua": "print(arg[0], #arg, ...)" });
  const args = ["--", "--help", "-o", "", "é 😀", "--version"];
  assert.equal(run(["main.lua", ...args]).stdout, `main.lua\t6\t${args.join("\t")}\n`);
});

test("a script whose name looks like an option runs after --", (t) => {
  const { run } = project(t, { "-v.lua": "print('ran')" });
  assert.equal(run(["--", "-v.lua"]).stdout, "ran\n");
});

test("megabytes of any bytes pass from standard input to standard output", (t) => {
  const { run } = project(t, {
    "main.lua": "for piece in io.lines(nil, 999) do io.write(piece) end",
  });
  const input = Buffer.alloc(5_000_000, Uint8Array.of(0, 255, 13, 10, 26, 97, 195));
  assert.ok(run(["main.lua"], { input, encoding: "buffer" }).stdout.equals(input));
});

test("the script may come from standard input", (t) => {
  const { run, profile } = project(t, {});
  assert.equal(run(["-", "x"], { input: `${DEFINE_BUSY}busy(); print(...)` }).stdout, "x\n");
  assert.ok(profile("stdin.nettrace").functions.has("busy (stdin:1)"));
});

test("files can be written, appended to, sought in, renamed and removed", (t) => {
  const { run, read } = project(t, {
    "old.txt": "",
    "main.lua": `
      io.open("a.txt", "w"):write("hello"):close()
      io.open("a.txt", "a"):write(" world"):close()
      assert(os.rename("a.txt", "é.txt"))
      local file = io.open("é.txt", "r+")
      print(file:seek("end"), file:seek("set", 6), file:read("a"))
      assert(os.remove("old.txt"))
      print(io.open("old.txt"))
      print(io.tmpfile():write("abc"):seek("cur"), os.remove(os.tmpname()))
      io.open("unclosed.txt", "w"):write("kept")
      os.exit(0)`,
  });
  const lines = run().stdout.split("\n");
  assert.equal(lines[0], "11\t6\tworld");
  assert.equal(lines[1], "nil\told.txt: No such file or directory\t2");
  assert.equal(lines[2], "3\ttrue");
  assert.equal(String(read("unclosed.txt")), "kept");
});

test("the script has the environment, and require follows LUA_PATH", (t) => {
  const { run } = project(t, {
    "lib/greeting.lua": "return os.getenv('GREETING')",
    "main.lua": "print(require 'greeting', os.getenv('NO_SUCH_VARIABLE'))",
  });
  const env = { LUA_PATH: "lib/?.lua;;", GREETING: "grüß=dich 😀" };
  assert.equal(run(["main.lua"], { env }).stdout, "grüß=dich 😀\tnil\n");
});

test("os.clock moves in steps far below a millisecond", (t) => {
  const { run } = project(t, {
    "main.lua": `
      local fractions = {}
      for _ = 1, 1000 do fractions[math.floor(os.clock() * 1e6 + 0.5) % 100] = true end
      local count = 0
      for _ in pairs(fractions) do count = count + 1 end
      print(count)`,
  });
  assert.ok(Number(run().stdout) > 10);
});

test("a script may have a BOM, a shebang, CRLF and a path that is not ASCII", (t) => {
  const source = `\uFEFF#!/usr/bin/env lua\n${DEFINE_BUSY}busy()\n`.replaceAll("\n", "\r\n");
  const { run, profile } = project(t, { "mein ördner/遊戯.lua": source });
  assert.equal(run(["mein ördner/遊戯.lua"]).status, 0);
  assert.ok(profile("遊戯.nettrace").functions.has("busy (mein ördner/遊戯.lua:2)"));
});

test("a run too short to sample says so", (t) => {
  const { run, profile } = project(t, { "main.lua": "" });
  const { status, stderr } = run(["--interval", "60000", "main.lua"]);
  assert.match(stderr, /^samplepoint: warning: the run was too short to sample/);
  assert.equal(status, 0);
  assert.equal(profile().truncated, false);
});

test("--help lists every option", (t) => {
  const { status, stdout } = project(t, {}).run(["--help"]);
  assert.equal(status, 0);
  for (const option of ["output", "interval", "callspec", "no-jit", "no-record", "no-perf"]) {
    assert.ok(stdout.includes(`--${option} `), option);
  }
});

// What every command's outputs may replace, and when.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DEFINE_BUSY, project } from "../../support/cli.js";
import { assertOneLineError, CLI } from "../../trace/support/command.js";
import { gameTrace, wideTrace } from "../../trace/support/trace-builder.js";
import { wasiModule, withWasi } from "../../runtimes/wasi/support/modules.js";

const GAME = gameTrace().stop();
const BUSY = `${DEFINE_BUSY}busy()`;
const FOLDED = "convert game.nettrace --format folded";
const program = await wasiModule("program");

/** `shell` runs a line in which `sp` is samplepoint. */
function folderOf(t, files) {
  const place = project(t, { "game.nettrace": GAME, ...files });
  const shell = (line) =>
    spawnSync("sh", ["-c", `sp() { "$NODE" "$CLI" "$@"; }; ${line}`], {
      cwd: place.folder,
      encoding: "utf8",
      env: { ...process.env, NODE: process.execPath, CLI },
    });
  const contents = () =>
    Object.fromEntries(fs.readdirSync(place.folder).map((name) => [name, place.read(name)]));
  return { ...place, shell, contents };
}

const SCRIPTS = {
  "main.lua": BUSY,
  "other.lua": "-- to do",
  "OTHER.MJS": "",
  "noted.lua": "-- mends the crash (game.lua:12), see ticket 42\n",
  "global.lua": "Nettrace = {}",
  "package.json": '{"name": "game"}',
  "index.html": '<script type="module">start()</script>',
  tool: "print 'no extension'",
  "module.bin": "\0asm\x01\0\0\0",
};
const LINKS = "ln -s other.lua soft.nettrace; ln tool hard.nettrace; ln tool hard.html";

for (const line of [
  ...["other.lua", "OTHER.MJS", "tool", "module.bin", "soft.nettrace", "hard.nettrace"].map(
    (output) => `run -o ${output} main.lua`,
  ),
  "run -o game.nettrace main.lua game.nettrace",
  "run -o game.nettrace main.lua < game.nettrace",
  "run --dump-precise-debug-info other.lua main.lua",
  "run --dump-precise-debug-info game.nettrace main.lua",
  "run --instrument OTHER.MJS main.lua",
  "convert game.nettrace --format html -o other.lua",
  "convert game.nettrace --format html -o hard.html",
  "convert game.nettrace --format folded -o noted.lua",
  "convert game.nettrace --format speedscope -o package.json",
  "convert game.nettrace --format html -o index.html",
  "run -o global.lua main.lua",
  "run --dump-precise-debug-info package.json main.lua",
  "pgo create game.nettrace -o OTHER.MJS",
  "collect --socket none -o other.lua",
  "linux-perf -o other.lua main.lua",
]) {
  test(`${line} is refused, and changes nothing`, (t) => {
    const { shell, contents } = folderOf(t, SCRIPTS);
    shell(LINKS);
    const before = contents();

    assertOneLineError(shell(`sp ${line}`), /cannot write \S+: it (is|exists)/);
    assert.deepEqual(contents(), before);
  });
}

test("an earlier output is replaced, whatever its name", (t) => {
  const { shell } = folderOf(t, { "main.lua": BUSY });
  const formats = ["folded", "html", "speedscope", "pprof", "cpuprofile", "folded"];
  const run = "sp run -o trace --dump-precise-debug-info dump main.lua";
  const lines = formats.map((format) => `sp convert game.nettrace --format ${format} -o out`);
  const { status, stderr } = shell([...lines, run, run].join(" && "));

  assert.equal(status, 0, stderr);
});

const FAILURES = {
  "a full disk under convert": [
    "ulimit -f 8; sp convert game.nettrace --format html -o old.html",
    2,
  ],
  "a disk that fills during a run": [
    "ulimit -f 16; sp run --interval 0.01 -o game.nettrace long.lua",
    2,
  ],
  "a syntax error": ["sp run -o game.nettrace --dump-precise-debug-info old.json bad.lua", 1],
  "a syntax error after a long parse": ["sp run -o game.nettrace huge.lua", 1],
  "a syntax error in an import": ["sp run -o game.nettrace imports.mjs", 1],
  "a missing script": ["sp run -o game.nettrace none.lua", 2],
  "a failed connection": ["sp collect --socket none -o game.nettrace", 2],
};

for (const [cause, [line, exitCode]] of Object.entries(FAILURES)) {
  test(`${cause} leaves the older files, and no other`, (t) => {
    const { shell, contents } = folderOf(t, {
      "old.html": "<p>older</p>",
      "old.json": "older",
      "long.lua": `${DEFINE_BUSY}for i = 1, 10 do busy() end`,
      "bad.lua": "x = = 1",
      "huge.lua": `${"x = x + 1\n".repeat(300_000)}x = = 1`,
      "imports.mjs": "import './bad.mjs'",
      "bad.mjs": "let = = 1",
    });
    const before = contents();
    const { status, stderr } = shell(line);

    assert.equal(status, exitCode, stderr);
    assert.deepEqual(contents(), before);
  });
}

test("a script that works and then fails does replace the older trace", (t) => {
  const { run, profile } = folderOf(t, { "game.lua": `${BUSY}; error("late")` });

  assert.equal(run(["game.lua"]).status, 1);
  assert.ok(profile("game.nettrace").functions.has("busy (game.lua:1)"));
});

test("a WASI module replaces the older trace only once it has recorded", withWasi, (t) => {
  const { run, contents, profile } = folderOf(t, {});
  const older = contents();

  assert.equal(run(["-o", "game.nettrace", "--callspec", "X:bad", program]).status, 2);
  assert.deepEqual(contents(), older);
  assert.equal(run(["-o", "game.nettrace", program, "work=30"]).status, 0);
  assert.deepEqual(Object.keys(contents()), ["game.nettrace"]);
  assert.ok(!profile("game.nettrace").functions.has("update (game.lua:12)"));
});

test("a link is written through, and a file keeps its mode", (t) => {
  const { shell, folder, read } = folderOf(t, { "real.folded": "old", "main.lua": BUSY });
  shell(`chmod 640 real.folded game.nettrace; ln -s real.folded link; ln -s new dangling; umask 022
    sp ${FOLDED} -o link; sp ${FOLDED} -o dangling; sp run -o game.nettrace main.lua`);
  const statusOf = (name) => fs.lstatSync(join(folder, name));

  assert.ok(statusOf("link").isSymbolicLink() && statusOf("dangling").isSymbolicLink());
  assert.match(String(read("real.folded")), /^<main>/);
  assert.deepEqual(read("new"), read("real.folded"));
  assert.deepEqual(
    ["real.folded", "game.nettrace", "new"].map((name) => statusOf(name).mode & 0o777),
    [0o640, 0o640, 0o644],
  );
});

test("a file is written even if its folder is not ours, but not if it is read-only", (t) => {
  const { folder, read } = folderOf(t, { "open.folded": "old", "locked.folded": "old" });
  const modes = {
    "open.folded": 0o666,
    "locked.folded": 0o444,
    "game.nettrace": 0o444,
    ".": 0o555,
  };
  Object.entries(modes).forEach(([name, mode]) => fs.chmodSync(join(folder, name), mode));
  // Modes do not bind root, so the writer becomes an ordinary user once its code is loaded.
  const writeTo = (name) => {
    const source = `
      import { OutputFile } from "${new URL("../../../dist/cli/shared/output-file.js", import.meta.url)}";
      import { EXPORT } from "${new URL("../../../dist/cli/shared/output-rules.js", import.meta.url)}";
      if (process.getuid() === 0) process.setuid(65534);
      new OutputFile("${name}", EXPORT).finishWith(["new"]);`;
    spawnSync(process.execPath, ["--input-type=module", "-e", source], { cwd: folder });
    return String(read(name));
  };
  const written = ["open.folded", "locked.folded"].map(writeTo);
  fs.chmodSync(folder, 0o700);

  assert.deepEqual(written, ["new", "old"]);
});

test("devices, FIFOs and descriptors are written to, and stay what they are", (t) => {
  const { shell, read, profile } = folderOf(t, { "main.lua": BUSY, log: "f(x)\n" });
  const folded = shell(`sp ${FOLDED}`).stdout;

  assert.equal(shell(`sp ${FOLDED} -o /dev/stdout`).stdout, folded);
  assert.equal(shell(`sp ${FOLDED} -o /dev/stdout >> log`).status, 0);
  assert.equal(String(read("log")), `f(x)\n${folded}`);
  assert.equal(shell("sp run -o /dev/null main.lua && test -c /dev/null").status, 0);
  const piped = "mkfifo pipe; cat pipe > copy & sp run -o pipe main.lua; wait; test -p pipe";
  assert.equal(shell(piped).status, 0);
  assert.equal(profile("copy").truncated, false);
});

for (const [line, exitCode] of [
  ["--help", 0],
  ["--version", 0],
  ["convert --help", 0],
  ["pgo help create", 0],
  ["pgo", 2],
  ["--unknown", 2],
  ["report game.nettrace --top 1000", 0],
  ["diff game.nettrace game.nettrace", 0],
  [FOLDED, 0],
  [`${FOLDED} -o /dev/stdout`, 0],
  ["run main.js", 0],
]) {
  test(`${line} ends with ${exitCode} when nobody reads`, async (t) => {
    const { folder } = folderOf(t, { "game.nettrace": wideTrace(500).stop(), "main.js": "" });
    const child = spawn(process.execPath, [CLI, ...line.split(" ")], { cwd: folder });
    child.stdout.destroy();
    child.stderr.destroy();

    assert.deepEqual(await once(child, "exit"), [exitCode, null]);
  });
}

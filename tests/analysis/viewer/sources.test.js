import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hashSource } from "../../../dist/trace/model/source-hash.js";
import { project } from "../../support/cli.js";
import { assertOneLineError, CLI } from "../../trace/support/command.js";
import { TraceBuilder } from "../../trace/support/trace-builder.js";

/**
 * Files that each hold their own path, and a way to convert a trace that names some chunks. The
 * command runs in app/, and the trace is in traces/. A chunk may be `[name, the text that ran]`.
 */
function filesAround(t, paths) {
  const { folder } = project(t, Object.fromEntries(paths.map((path) => [path, `TEXT:${path};`])));
  mkdirSync(join(folder, "traces"), { recursive: true });

  const convertWith = (chunks, ...options) => {
    const trace = new TraceBuilder().status();
    for (const [chunk, text] of chunks.map((each) => [each].flat())) {
      const sourceHash = text && hashSource(Buffer.from(text));
      trace.spend(1, [trace.script("f", chunk, 1, { sourceHash })()]);
    }
    writeFileSync(join(folder, "traces/t.nettrace"), trace.stop());
    const args = [CLI, "convert", "../traces/t.nettrace", "--format", "html", ...options];
    const cwd = join(folder, "app");
    return spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: Infinity });
  };
  const convert = (chunks, ...options) => convertWith(chunks, "--sources", ...options);
  const included = (chunks, ...options) => {
    const { status, stdout, stderr } = convert(chunks, ...options);
    assert.equal(status, 0, stderr);
    return [...stdout.matchAll(/TEXT:(.*?);/g)].map(([, path]) => path);
  };
  return { folder, convertWith, convert, included };
}

test("scripts below the current folder and the trace's are included, and named", (t) => {
  const paths = ["app/a.lua", "app/src/b.js", "traces/c.lua", "app/d.mjs"];
  const { folder, convert, included } = filesAround(t, paths);
  const chunks = ["./a.lua", "src/b.js", "c.lua", join(folder, "app/d.mjs"), "gone.lua"];

  assert.deepEqual(included(chunks), paths);
  assert.match(convert(chunks).stderr, /holds the source of \.\/a\.lua, src\/b\.js, c\.lua/);
  assert.deepEqual(included(chunks, "--no-sources"), []);
});

test("a trace cannot name its way to other files", (t) => {
  const others = ["secret.lua", "app-keys/k.lua", "app/.env", "app/.keys/k.js", "app/keys.json"];
  const { folder, included } = filesAround(t, ["app/a.lua", "app/passwd", ...others]);
  symlinkSync("../secret.lua", join(folder, "app/link.lua"));
  symlinkSync("keys.json", join(folder, "app/keys.lua"));
  symlinkSync("..", join(folder, "app/up"));
  mkdirSync(join(folder, "app/folder.lua"));
  const chunks = [
    ...others.flatMap((path) => [`../${path}`, join(folder, path)]),
    ...["passwd", "link.lua", "keys.lua", "up/secret.lua", "folder.lua", "", "a.lua"],
  ];

  assert.deepEqual(included(chunks), ["app/a.lua"]);
  assert.deepEqual(included(chunks, "--source-root", "."), ["app/a.lua"]);
});

test("--source-root replaces the defaults, and matches the paths of another machine", (t) => {
  const paths = ["lib/src/a.lua", "lib/b.js", "more/c.lua", "lib/a.lua", "app/d.lua"];
  const { included } = filesAround(t, paths);
  const chunks = ["/build/src/a.lua", "https://game.invalid/b.js", "C:\\game\\c.lua", "d.lua"];

  const roots = ["--source-root", "../lib", "--source-root", "../more"];
  assert.deepEqual(included(chunks, ...roots), paths.slice(0, 3));
});

test("--source-extension admits another language", (t) => {
  const { included } = filesAround(t, ["app/a.calc", "app/b.txt"]);

  assert.deepEqual(included(["a.calc", "b.txt"], "--source-extension", "calc"), ["app/a.calc"]);
});

test("a file over the limit is left out", (t) => {
  const { folder, included } = filesAround(t, ["app/a.lua"]);
  writeFileSync(join(folder, "app/big.lua"), "TEXT:big;".padEnd(2 * 1024 * 1024 + 1));

  assert.deepEqual(included(["big.lua", "a.lua"]), ["app/a.lua"]);
});

test("a source root that is no folder gets a one-line error", (t) => {
  const { convert } = filesAround(t, ["app/a.lua"]);

  assertOneLineError(convert(["a.lua"], "--source-root", "none"), /sources in none: no such/);
  assertOneLineError(convert(["a.lua"], "--source-root", "a.lua"), /a.lua: it is not a folder/);
  assertOneLineError(convert(["a.lua"], "--source-root", ".", "--no-sources"), /cannot be used/);
});

test("convert takes no sources unless it is asked to", (t) => {
  const { convertWith } = filesAround(t, ["app/a.lua"]);

  for (const options of [[], ["--no-sources"], ["--source-root", "."]]) {
    const { status, stdout } = convertWith(["a.lua"], ...options);
    assert.deepEqual([status, stdout.includes("TEXT:")], [0, false], String(options));
  }
});

test("an extension may be in any case", (t) => {
  const paths = ["app/B.LUA", "app/c.Mjs", "app/d.calc"];
  const { included } = filesAround(t, paths);

  assert.deepEqual(included(["B.LUA", "c.Mjs", "d.calc"], "--source-extension", "CALC"), paths);
});

test("the file that ran is found past another of its name", (t) => {
  const paths = ["app/a.lua", "traces/a.lua"];
  const { included } = filesAround(t, paths);

  for (const path of paths) {
    assert.deepEqual(included([["a.lua", `TEXT:${path};`]]), [path]);
  }
});

test("a file that has changed is left out, and named", (t) => {
  const { convert } = filesAround(t, ["app/a.lua"]);
  const { status, stdout, stderr } = convert([["a.lua", "before the edit"]]);

  assert.deepEqual([status, stdout.includes("TEXT:")], [0, false]);
  assert.match(stderr, /^samplepoint: warning: .*has changed.*: a\.lua\n$/);
});

test("a checkout with a BOM and other line ends still matches", (t) => {
  const { folder, included } = filesAround(t, ["app/a.lua"]);
  writeFileSync(join(folder, "app/a.lua"), "\ufeffTEXT:windows;\r\nend\r\n");

  assert.deepEqual(included([["a.lua", "TEXT:windows;\nend\n"]]), ["windows"]);
});

test("each text that a chunk has had gets its own file", (t) => {
  const paths = ["app/a.lua", "traces/a.lua"];
  const { included } = filesAround(t, paths);
  const versions = ["lost", ...paths].map((path) => ["a.lua", `TEXT:${path};`]);

  assert.deepEqual(included(versions), paths);
});

test("with no hash, the file beside the trace is taken, as unchecked", (t) => {
  const { convert, included } = filesAround(t, ["app/a.lua", "traces/a.lua"]);

  assert.deepEqual(included(["a.lua"]), ["traces/a.lua"]);
  assert.match(convert(["a.lua"]).stderr, /unchecked.*: a\.lua/);
});

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { findTraceFiles } from "../../../dist/trace/index.js";
import { scratchFolder } from "../support/scratch.js";

function folderOf(t, names) {
  const folder = scratchFolder(t);
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), "");
  }
  const find = (...paths) =>
    findTraceFiles(paths.map((path) => join(folder, path))).map((path) => relative(folder, path));
  return { folder, find };
}

test("a folder stands for its traces at any depth, numbers in order", (t) => {
  const traces = ["2.nettrace", "10.NETTRACE.GZ", "monday/1.nettrace.gz"];
  const { find } = folderOf(t, [...traces, "notes.txt", "sum.pb.gz", "._2.nettrace"]);
  assert.deepEqual(find("."), traces);
});

test("a file stands for itself, whatever its name and even if it is missing", (t) => {
  assert.deepEqual(folderOf(t, ["a.bin"]).find("a.bin", "missing"), ["a.bin", "missing"]);
});

test("a folder adds no trace that is listed already, by any name", (t) => {
  const { folder, find } = folderOf(t, ["a.nettrace", "old/b.nettrace"]);
  symlinkSync("a.nettrace", join(folder, "latest.nettrace"));
  symlinkSync("..", join(folder, "old/up"));
  assert.deepEqual(find(".", "old", "old/b.nettrace"), ["a.nettrace", "old/b.nettrace"]);
});

test("a folder without traces is refused", (t) => {
  assert.throws(() => folderOf(t, ["notes.txt"]).find("."), /no .nettrace or .nettrace.gz file in/);
});

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { assertOneLineError, CLI, folderWithTrace, TRACE } from "../trace/support/command.js";
import { gameTrace, wideTrace } from "../trace/support/trace-builder.js";

const TO_FOLDED = ["convert", TRACE, "--format", "folded"];
const GAME = gameTrace().stop();
const GAME_FOLDED =
  "<main> (game.lua:0);update (game.lua:12);string.gsub 60000\n" +
  "<main> (game.lua:0);update (game.lua:12) 25000\n" +
  "[idle] 15000\n";

test("folded stacks go to standard output by default", (t) => {
  const { status, stdout, stderr } = folderWithTrace(t, GAME).samplepoint(...TO_FOLDED);

  assert.deepEqual([status, stdout, stderr], [0, GAME_FOLDED, ""]);
});

test("-o replaces a file and prints nothing", (t) => {
  const { folder, samplepoint } = folderWithTrace(t, GAME);
  writeFileSync(join(folder, "out"), "old\n".repeat(1000));

  const { status, stdout } = samplepoint(...TO_FOLDED, "-o", "out");
  assert.deepEqual([status, stdout], [0, ""]);
  assert.equal(readFileSync(join(folder, "out"), "utf8"), GAME_FOLDED);
});

test("warnings go to standard error and stay out of the stacks", (t) => {
  const bytes = gameTrace().lose(1).stop().subarray(0, -1);
  const { status, stdout, stderr } = folderWithTrace(t, bytes).samplepoint(...TO_FOLDED);

  assert.deepEqual([status, stdout], [0, GAME_FOLDED]);
  assert.match(stderr, /is truncated.*\n.*1 event was lost/);
});

test("a missing or unknown format gets an error that names the supported ones", (t) => {
  const { samplepoint } = folderWithTrace(t, GAME);

  assertOneLineError(samplepoint("convert", TRACE), /--format.*folded/);
  assertOneLineError(samplepoint("convert", TRACE, "--format", "svg"), /svg.*folded/);
});

test("the input is never overwritten, under any of its names", (t) => {
  const { folder, samplepoint } = folderWithTrace(t, GAME);
  linkSync(join(folder, TRACE), join(folder, "link"));

  for (const output of [TRACE, `./${TRACE}`, "link"]) {
    assertOneLineError(samplepoint(...TO_FOLDED, "-o", output), /the trace being converted/);
  }
  assert.deepEqual(readFileSync(join(folder, TRACE)), GAME);
});

test("an unreadable trace leaves an existing output alone", (t) => {
  const { folder, samplepoint } = folderWithTrace(t, "not a trace");
  writeFileSync(join(folder, "out"), "old");

  assertOneLineError(samplepoint(...TO_FOLDED, "-o", "out"), /not a \.nettrace file/);
  assert.equal(readFileSync(join(folder, "out"), "utf8"), "old");
});

test("an unwritable output gets a one-line error", (t) => {
  const { samplepoint } = folderWithTrace(t, GAME);

  assertOneLineError(samplepoint(...TO_FOLDED, "-o", "no/out"), /write no\/out: no such file/);
  assertOneLineError(samplepoint(...TO_FOLDED, "-o", "."), /write \.: it is a directory/);
});

test("large output comes whole through a pipe", (t) => {
  const { stdout } = folderWithTrace(t, wideTrace(4000).stop()).samplepoint(...TO_FOLDED);

  assert.equal(stdout.match(/ 1000\n/g).length, 4000);
});

test("a reader that closes the pipe early ends the command quietly", async (t) => {
  const { folder } = folderWithTrace(t, wideTrace(4000).stop());
  const child = spawn(process.execPath, [CLI, ...TO_FOLDED], { cwd: folder });
  child.stdout.once("data", () => child.stdout.destroy());

  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  assert.deepEqual([status, stderr], [0, ""]);
});
